import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, type TestContext, test } from "vitest";
import { madeUrls } from "../../bench/speed/made-mail.js";
import { Command } from "../support/command.js";
import { CLI, runCli } from "../support/gateway.js";
import { newDatabase, startPostgres } from "../support/postgres.js";
import { startRedis } from "../support/redis.js";
import { largeMessage, sample } from "../support/samples.js";
import { begun, writeArchive } from "../support/sweeps.js";
import { until } from "../support/until.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-sweep-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Holds a worker at the link to gate.example while a file exists, and says so. No fault then comes too late. */
const GATE = `
import { existsSync } from "node:fs";
export default ({ file }) => ({
  inspectUrl(target) {
    if (!target.includes("gate.example") || !existsSync(file)) return;
    console.error("at the gate");
    const parent = process.ppid;
    while (existsSync(file) && process.ppid === parent) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  },
});`;

function setUp(t: TestContext, name: string, settings: object) {
  const [config, gate, input, output] = ["yaml", "gate", "in", "out"].map((end) => join(folder, `${name}.${end}`));
  writeFileSync(join(folder, "gate.mjs"), GATE);
  const plugins = { timeLimit: "10m", modules: [{ module: "gate.mjs", options: { file: gate } }] };
  writeFileSync(config, JSON.stringify({ maildir: "Maildir", domains: ["example.org"], plugins, ...settings }));
  const commands: Command[] = [];
  t.onTestFinished(() => Promise.all(commands.map((command) => command.kill())));
  const own = (command: Command) => commands[commands.push(command) - 1];
  return { config, gate, input, output, own, worker: async () => own(await Command.worker(config)) };
}

const atGate = (workers: Command[]) =>
  until("a worker at the gate", () => workers.find(({ said }) => said.includes("at the gate")));

describe("sweeps", { concurrent: true }, () => {
  test("on PostgreSQL, mail gets scan's results although a worker is killed and the server restarts", async (t) => {
    const postgres = await startPostgres();
    const { config, gate, input, output, own, worker } = setUp(t, "mail", {
      store: { url: await newDatabase(postgres.folder) },
    });
    t.onTestFinished(() => postgres.remove());
    writeArchive(input, 420);
    const gated = join(folder, "gated.eml");
    writeFileSync(gated, `${sample("clean")}\r\nhttps://gate.example/\r\n`);
    // Too large for the queue.
    const large = join(folder, "large.eml");
    writeFileSync(large, largeMessage(13_000_000));
    const args = ["--json", "--config", config, input, gated, large, input];
    const expected = (await runCli(["scan", ...args])).stdout;
    assert.equal(expected.split("\n").length, 843);

    writeFileSync(gate, "");
    const workers = await Promise.all([worker(), worker()]);
    const sweep = own(new Command("sweep", "mail", "--output", output, ...args));
    await (await atGate(workers)).kill();
    await postgres.stop();
    await until("the sweep to notice", () => sweep.said.includes("waiting for the queue"));
    rmSync(gate);
    await postgres.start();
    assert.equal(await sweep.exited, 0, sweep.said);
    assert.doesNotMatch(sweep.said, /judged here/);
    assert.equal(readFileSync(output, "utf8"), expected);
  });

  test("on Redis, a list gets check-url's results although the sweep is killed and Redis loses all", async (t) => {
    const redis = await startRedis();
    t.onTestFinished(() => redis.stop());
    const { config, gate, input, output, own, worker } = setUp(t, "urls", { queue: { url: redis.url } });
    await runCli(["sweep", "urls", "--config", config, "-"]);
    const urls = madeUrls(12_000).split("\n").toSpliced(7000, 0, "gate.example", "no address").join("\n");
    writeFileSync(input, urls);
    const options = { input: urls, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
    const expected = spawnSync(process.execPath, [CLI, "check-url", "--config", config, "-"], options).stdout;

    writeFileSync(gate, "");
    const start = () => own(new Command("sweep", "urls", "--config", config, "--output", output, input));
    const first = start();
    await until("advice", () => first.said.includes("waiting for a worker"));
    const only = await worker();
    await Promise.all([atGate([only]), begun(output)]);
    await first.kill();
    assert.ok(statSync(output).size < expected.length);

    const batches = () => redis.keys("*-sweep:*-*-*-*-????????????").length;
    const left = batches();
    const second = start();
    await until("the sweep to go on", () => second.said.includes("going on after"));
    await until("its batches to be sent", () => batches() > left);
    await redis.stop();
    rmSync(gate);
    await redis.start();
    assert.equal(await second.exited, 0, second.said);
    assert.doesNotMatch(second.said, /judged here/);
    assert.equal(readFileSync(output, "utf8"), expected);
    await redis.stop();
    only.process.kill("SIGTERM");
    assert.equal(await only.exited, 0, only.said);
  });
});
