// Runs a built `mailweir` command that lasts, such as a worker or a sweep, and lets a test watch and kill it.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "./gateway.js";
import { until } from "./until.js";

export class Command {
  readonly process: ChildProcess;
  /** Resolves with the exit code. */
  readonly exited: Promise<number | null>;
  /** Standard output and standard error. */
  said = "";

  constructor(...args: string[]) {
    this.process = spawn(process.execPath, [CLI, ...args], { stdio: ["ignore", "pipe", "pipe"] });
    this.exited = once(this.process, "close").then(([code]) => code);
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (chunk) => {
        this.said += chunk;
      });
    }
  }

  /** With one process for sweeps, and connected to both of its queues. */
  static async worker(configFile: string): Promise<Command> {
    const worker = new Command("worker", "--processes", "1", "--config", configFile);
    await until("a worker to connect", () => {
      if (worker.process.exitCode !== null) throw new Error(`The worker did not start: ${worker.said}`);
      return worker.said.split("the queue is connected").length > 2;
    });
    return worker;
  }

  async kill(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.exited;
  }
}
