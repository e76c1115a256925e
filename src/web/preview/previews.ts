// Has previews drawn in a child process, one at a time and within limits of time and memory, so that no held message
// can stall the mail that flows through this one. The child starts when it is needed and ends when it is idle.
import { type ChildProcess, fork } from "node:child_process";
import { installedPath } from "../../installation.js";
import { MINUTE_MS, SECOND_MS } from "../../time.js";
import type { PreviewOrder } from "./preview-page.js";

const DEADLINE_MS = 10 * SECOND_MS;
const IDLE_MS = MINUTE_MS;
/** The child would keep the memory that a larger message took. */
const RESTART_AFTER_BYTES = 2 ** 21;
/** The optimising compiler and a large young heap cost 15 MB, and gain nothing over a few previews. */
const FRUGAL = ["--no-opt", "--max-semi-space-size=1"];
const HEAP_MB = 192;
const MAX_WAITING = 20;

export class Previews {
  #child: ChildProcess | undefined;
  #idle: NodeJS.Timeout | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(private readonly deadlineMs = DEADLINE_MS) {}

  /** Undefined if the message is past a limit. `order` is called at its turn, so one message is in memory at a time. */
  async draw(order: () => Promise<PreviewOrder>): Promise<string | undefined> {
    if (this.#waiting >= MAX_WAITING) return undefined;
    this.#waiting += 1;
    const drawn = this.#last.then(async () => this.#ask(await order()));
    this.#last = drawn.catch(() => undefined);
    return drawn.finally(() => {
      this.#waiting -= 1;
    });
  }

  /** Starts the child ahead of a preview that is likely to be asked for. */
  warm(): ChildProcess {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    if (this.#child?.connected) return this.#child;
    this.#child = fork(installedPath("dist/src/web/preview/preview-process.js"), {
      execArgv: [`--max-old-space-size=${HEAP_MB}`, ...FRUGAL],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      // It parses what strangers wrote, and has no use for the secrets in the environment.
      env: {},
    });
    return this.#child.on("error", () => this.close());
  }

  #ask(order: PreviewOrder): Promise<string | undefined> {
    const child = this.warm();
    return new Promise((resolve) => {
      const answer = (page?: string): void => {
        clearTimeout(deadline);
        child.off("message", answer).off("exit", giveUp);
        if (page === undefined || order.raw.length > RESTART_AFTER_BYTES) this.close();
        resolve(page);
      };
      const giveUp = (): void => answer();
      const deadline = setTimeout(giveUp, this.deadlineMs);
      child.on("message", answer).on("exit", giveUp).send(order);
    });
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }
}
