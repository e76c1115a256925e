// Runs the installed Rspamd with its stock rules, as a milter that scans by itself, with Redis for its Bayes filter.
// Only the checks that need the network are off. Its ports are fixed, so it needs a network namespace of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../tests/support/until.js";
import { cpuMsOf } from "./usage.js";

const CONTROLLER = "http://127.0.0.1:11334";
const REDIS_PORT = "11379";
const AUTHENTICATION = ["spf", "dkim", "dmarc", "arc"];
const NETWORK_MODULES = [
  ...["asn", "dkim_signing", "fuzzy_check", "greylist", "hfilter", "history_redis"],
  ...["once_received", "ratelimit", "rbl", "replies", "reputation", "rspamd_update"],
];
const WORKERS = `count = ${availableParallelism()};`;
/** With a name server, it checks SPF, DKIM and DMARC there. */
const overrides = (nameServer: string | undefined): Record<string, string> => ({
  ...Object.fromEntries(AUTHENTICATION.map((name) => [`${name}.conf`, `enabled = ${nameServer !== undefined};`])),
  ...Object.fromEntries(NETWORK_MODULES.map((name) => [`${name}.conf`, "enabled = false;"])),
  // With Redis at hand it would train on the benchmark's own mail, which crashes Rspamd 3.4.
  "neural.conf": "enabled = false;",
  "phishing.conf": "phishtank_enabled = false;",
  "redis.conf": `servers = "127.0.0.1:${REDIS_PORT}";`,
  "options.inc": `filters = "chartable,regexp${nameServer ? ",dkim" : ""}"; dns { nameserver = ["${nameServer ?? "127.0.0.1"}"]; }`,
  "logging.inc": 'level = "error";',
  "worker-normal.inc": WORKERS,
  "worker-proxy.inc": `${WORKERS} upstream "local" { default = yes; self_scan = yes; }`,
});
/** Longer than Rspamd's pause before it compiles. */
const QUIET_MS = 5000;
const QUIET_SHARE = 0.05;

export class Rspamd {
  readonly milter = "127.0.0.1:11332";

  private constructor(private readonly processes: readonly ChildProcess[]) {}

  /** `state` keeps the compiled rules and what Bayes has learnt from one run to the next. */
  static async start(state: string, nameServer?: string): Promise<Rspamd> {
    const [settings, data] = [join(state, "conf"), join(state, "db")];
    for (const folder of [join(settings, "override.d"), data]) mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(overrides(nameServer)))
      writeFileSync(join(settings, "override.d", name), text);
    const folders = Object.entries({ LOCAL_CONFDIR: settings, DBDIR: data, RUNDIR: state, LOGDIR: state });
    const redis = spawn("redis-server", ["--port", REDIS_PORT, "--bind", "127.0.0.1", "--dir", data]);
    const processes: ChildProcess[] = [redis];
    const rspamd = new Rspamd(processes);
    try {
      let said = "";
      redis.stdout.on("data", (chunk: Buffer) => (said += chunk));
      await once(redis, "spawn");
      // Rspamd goes on without its Bayes filter if Redis is still loading it.
      await until("Redis", () => said.includes("Ready to accept"));
      const variables = folders.map((pair) => `--var=${pair.join("=")}`);
      const filter = spawn("rspamd", ["--no-fork", "--insecure", ...variables], { stdio: "ignore" });
      processes.unshift(filter);
      await once(filter, "spawn");
      await until(`Rspamd, which logs to ${state}`, () => fetch(`${CONTROLLER}/ping`).catch(() => undefined));
      await rspamd.#compiled();
      return rspamd;
    } catch (error) {
      await rspamd.stop();
      throw error;
    }
  }

  get pids(): number[] {
    return this.processes.flatMap(({ pid }) => pid ?? []);
  }

  /** Rspamd refuses a message that is too short, or that it has learnt already. */
  async learn(kind: "ham" | "spam", messages: readonly Buffer[]): Promise<void> {
    for (const raw of messages) {
      const reply = await fetch(`${CONTROLLER}/learn${kind}`, { method: "POST", body: new Uint8Array(raw) });
      await reply.text();
    }
  }

  /** How many messages the Bayes filter has learnt. */
  async learnt(): Promise<number> {
    const { statfiles } = (await (await fetch(`${CONTROLLER}/stat`)).json()) as { statfiles: { revision: number }[] };
    return statfiles.reduce((total, { revision }) => total + revision, 0);
  }

  async stop(): Promise<void> {
    const running = this.processes.filter(({ pid, exitCode }) => pid !== undefined && exitCode === null);
    await Promise.all(running.map((child) => child.kill("SIGINT") && once(child, "exit")));
  }

  /** Rspamd answers while Hyperscan still compiles its rules, and is several times slower until it has. */
  async #compiled(): Promise<void> {
    for (let used = Number.POSITIVE_INFINITY; used > QUIET_MS * QUIET_SHARE; ) {
      const before = cpuMsOf(this.pids);
      await sleep(QUIET_MS);
      used = cpuMsOf(this.pids) - before;
    }
  }
}
