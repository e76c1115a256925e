// Times a sweep of made mail and of made addresses with one worker and with two, each judging in one process.
// Usage: node dist/bench/sweep.js [redis | postgres]. It needs idle cores: two for the workers, and a share of one more
// for the command and the queue, whose part of the processor time it prints.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "../tests/support/command.js";
import { runCli } from "../tests/support/gateway.js";
import { newDatabase, startPostgres } from "../tests/support/postgres.js";
import { startRedis } from "../tests/support/redis.js";
import { madeUrls, SERIES } from "./speed/made-mail.js";
import { cpuMsOf, cpuMsOfEndedChildren } from "./speed/usage.js";

const MESSAGES = 3600;
const URLS = 400_000;
const TARGET = 1.7;

const folder = mkdtempSync(join(tmpdir(), "mailweir-bench-"));
const [config, output] = [join(folder, "config.yaml"), join(folder, "output")];
const newsletter = SERIES.flat().find(({ name }) => name === "100 links");
const mbox = (count: number, seed: string): string =>
  Array.from({ length: count }, (_, n) => `From a@b.example 10:00\n${newsletter?.make(`${seed}${n}`)}\n`).join("");

async function startQueue() {
  if (process.argv[2] !== "postgres") {
    const redis = await startRedis();
    return { settings: { queue: { url: redis.url } }, pid: redis.pid(), stop: redis.stop };
  }
  const postgres = await startPostgres("on");
  return {
    settings: { store: { url: await newDatabase(postgres.folder) } },
    pid: postgres.pid(),
    stop: postgres.remove,
  };
}

async function sweep(kind: string, input: string): Promise<{ seconds: number; results: string }> {
  rmSync(output, { force: true });
  const started = performance.now();
  const { code, stderr } = await runCli([
    "sweep",
    kind,
    "--json",
    "--config",
    config,
    "-o",
    output,
    join(folder, input),
  ]);
  if (code !== 0 || stderr.includes("judged here")) throw new Error(stderr);
  return { seconds: (performance.now() - started) / 1000, results: readFileSync(output, "latin1") };
}

const queue = await startQueue();
const workers: Command[] = [];
try {
  console.log(`${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)} before the start`);
  writeFileSync(config, JSON.stringify({ dataDir: ".", maildir: "Maildir", ...queue.settings }));
  const urls = madeUrls(URLS + URLS / 20).split("\n");
  writeFileSync(join(folder, "mail"), mbox(MESSAGES, "m"));
  writeFileSync(join(folder, "urls"), urls.slice(0, URLS).join("\n"));
  writeFileSync(join(folder, "warm-mail"), mbox(MESSAGES / 12, "w"));
  writeFileSync(join(folder, "warm-urls"), urls.slice(URLS).join("\n"));
  // This makes the store.
  await runCli(["sweep", "urls", "--config", config, "-"]);

  const alone = new Map<string, { seconds: number; results: string }>();
  for (const count of [1, 2]) {
    workers.push(await Command.worker(config));
    const pids = workers.map((worker) => worker.process.pid ?? 0);
    for (const [kind, items] of Object.entries({ mail: MESSAGES, urls: URLS })) {
      await sweep(kind, `warm-${kind}`);
      const used = (): [number, number, number] => [cpuMsOf(pids), cpuMsOfEndedChildren(), cpuMsOf([queue.pid])];
      const before = used();
      const { seconds, results } = await sweep(kind, kind);
      const [inWorkers, inCommand, inQueue] = used().map((ms, n) => ((ms - (before[n] ?? 0)) / 1000).toFixed(1));
      const first = alone.get(kind) ?? { seconds, results };
      alone.set(kind, first);
      if (results !== first.results) throw new Error("Two workers gave other results than one");
      const gain = first.seconds / seconds;
      console.log(
        `${kind}, ${count} worker(s): ${seconds.toFixed(1)} s, ${Math.round(items / seconds)} a second;`,
        `CPU s: workers ${inWorkers}, command ${inCommand}, queue ${inQueue}`,
        count > 1 ? `; ${gain.toFixed(2)} times as fast, ${gain >= TARGET ? "meets" : "MISSES"} ${TARGET}` : "",
      );
    }
  }
} finally {
  await Promise.all(workers.map((worker) => worker.kill()));
  await queue.stop();
  rmSync(folder, { recursive: true });
}
