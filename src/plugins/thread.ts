// Runs a library that cannot be interrupted in a thread of its own. At the limit the thread is ended, so its work
// really stops, and its memory goes back to the system then and after a time without work.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { installedPath } from "../installation.js";
import type { Report } from "./api.js";
import { PluginFault } from "./errors.js";

/**
 * The default export of a thread's module. It is called once, and gives the function that does each job.
 * The memory of `moved` goes with the result instead of being copied, and the thread can use it no more.
 */
export type SetUpThread<Job, Result> = () => Promise<
  (job: Job, send: (result: Result, moved?: Uint8Array) => void) => void | Promise<void>
>;

export type ThreadMessage<Result> = { readonly result: Result } | "ready";

type Terms = Pick<Report, "signal" | "setUp">;

const IDLE_MS = 30_000;
/** WebAssembly never gives memory back. */
const MAX_KEPT_BYTES = 96 * 1024 * 1024;

export class Thread<Job, Result> {
  #worker: Worker | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;

  /** `module` is a file URL, or "#plugins/FOLDER/FILE.js" for a bundled plugin. */
  constructor(private readonly module: string) {}

  /** Results come as they are sent, so those from before a failure or the limit still count. */
  run(job: Job, report: Terms, onResult: (result: Result) => void): Promise<void> {
    const done = this.#turn.then(() => this.#run(job, report, onResult));
    this.#turn = done.catch(() => {});
    return done;
  }

  async #run(job: Job, report: Terms, onResult: (result: Result) => void): Promise<void> {
    const { signal } = report;
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    this.#worker ??= await report.setUp(this.#start());
    const worker = this.#worker;
    const resident = process.memoryUsage.rss();
    try {
      await new Promise<void>((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        worker.on("error", reject).on("exit", reject);
        worker.on("message", (message: ThreadMessage<Result>) => {
          try {
            if (message === "ready") resolve();
            else onResult(message.result);
          } catch (error) {
            reject(error);
          }
        });
        post(worker, job);
      });
    } catch (error) {
      await this.#end();
      throw error;
    }
    for (const event of ["message", "error", "exit"]) worker.removeAllListeners(event);
    worker.unref();
    this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
    if (process.memoryUsage.rss() - resident > MAX_KEPT_BYTES) await this.#end();
  }

  async #start(): Promise<Worker> {
    const program = installedPath("dist/src/plugins/thread-main.js");
    const worker = new Worker(program, { workerData: this.module, execArgv: [] });
    await once(worker, "message").catch((cause: unknown) => {
      throw new PluginFault(`${this.module.replace(/^#/, "")} cannot start`, cause);
    });
    return worker;
  }

  async #end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.removeAllListeners("message").terminate();
  }
}

/** Node would copy the bytes of a job twice, and with them all of the buffer that they lie in. */
function post(worker: Worker, job: unknown): void {
  const moved: ArrayBuffer[] = [];
  const withOwnBytes = (value: unknown): unknown => {
    if (value instanceof Uint8Array) {
      const copy = new Uint8Array(value);
      moved.push(copy.buffer);
      return copy;
    }
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withOwnBytes(field)]));
  };
  worker.postMessage(withOwnBytes(job), moved);
}
