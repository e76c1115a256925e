// The warm-up changes how fast the first mail is judged, and nothing else.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ANY_PORT, Gateway } from "../support/gateway.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";

test("the invented mail reaches no plugin, log, metric, mailbox or quarantine, and changes no risk", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  const [module, seen] = [join(folder, "plugin.mjs"), join(folder, "seen")];
  writeFileSync(
    module,
    `import { appendFileSync } from "node:fs";
    export default () => ({ inspectMessage: ({ message: { subject } }) => appendFileSync(${JSON.stringify(seen)}, subject + "\\n") });`,
  );
  const ports = { milter: { listen: ANY_PORT }, monitoring: { listen: ANY_PORT } };
  const warm = await Gateway.start({ ...ports, scanners: { warmUp: true }, plugins: { modules: [{ module }] } });
  const cold = await Gateway.start();
  t.after(() => Promise.all([warm.stop(), cold.stop()]).then(() => rmSync(folder, { recursive: true })));

  const risks = [];
  for (const gateway of [warm, cold]) {
    assert.match(await gateway.send({ raw: sample("phishing", "The only one") }), /^250/);
    await gateway.logged(({ msg }) => msg === "message");
    assert.deepEqual(
      gateway.log.map(({ msg }) => msg),
      ["listening", "message"],
    );
    risks.push((await gateway.held()).map(({ risk }) => risk));
  }
  assert.equal(risks[0].length, 1);
  assert.deepEqual(risks[0], risks[1]);
  assert.equal(readFileSync(seen, "utf8"), "The only one\n");
  const metrics = await (await fetch(`http://${warm.addresses.monitoring}/metrics`)).text();
  assert.match(metrics, /^mailweir_message_seconds_count 1$/m);
  assert.deepEqual(readdirSync(join(warm.folder, "Maildir", "new")), []);
  assert.deepEqual(readdirSync(join(warm.folder, "data")), readdirSync(join(cold.folder, "data")));
});

test("a reload that is asked for during the start follows it", async (t) => {
  const gateway = await Gateway.start();
  t.after(() => gateway.stop());
  gateway.process.kill();
  await gateway.exited;
  const started = gateway.run();
  await until("the first scanner", () => gateway.scanners().length);
  gateway.process.kill("SIGHUP");
  await started;
  await gateway.logged(({ msg }) => msg === "reloaded");
  assert.match(await gateway.send({ raw: sample("clean") }), /^250/);
});
