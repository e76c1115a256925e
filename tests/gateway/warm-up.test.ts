// The warm-up changes how fast the first mail is judged, and nothing else.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Gateway } from "../support/gateway.js";
import { sample } from "../support/samples.js";

test("the invented mail reaches no plugin, log or quarantine, and changes no risk", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  const [module, seen] = [join(folder, "plugin.mjs"), join(folder, "seen")];
  writeFileSync(
    module,
    `import { appendFileSync } from "node:fs";
    export default () => ({ inspectMessage: ({ message: { subject } }) => appendFileSync(${JSON.stringify(seen)}, subject + "\\n") });`,
  );
  const warm = await Gateway.start({ scanners: { warmUp: true }, plugins: { modules: [{ module }] } });
  const cold = await Gateway.start();
  t.after(() => Promise.all([warm.stop(), cold.stop()]).then(() => rmSync(folder, { recursive: true })));

  const risks = [];
  for (const gateway of [warm, cold]) {
    assert.match(await gateway.send({ raw: sample("phishing", "The only one") }), /^250/);
    await gateway.logged(({ msg }) => msg === "message");
    assert.equal(gateway.log.filter(({ msg }) => msg === "message").length, 1);
    risks.push((await gateway.held()).map(({ risk }) => risk));
  }
  assert.equal(risks[0].length, 1);
  assert.deepEqual(risks[0], risks[1]);
  assert.equal(readFileSync(seen, "utf8"), "The only one\n");
});
