// One scanner process, with one request at a time. It is killed when a request passes its CPU time or the memory cap,
// and its end says whether the message was to blame.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Place } from "../../plugins/inspection.js";
import { UserError } from "../../user-error.js";
import { type Answer, CHANNEL, PLACE_MARK, type Result, readFrames, writeFrame } from "./frames.js";
import { usageOf } from "./usage.js";

export interface ProcessLimits {
  /** Milliseconds of CPU. */
  readonly deadline: number;
  /** Bytes. */
  readonly memory: number;
}

/** The process ended during a request. */
export class ScannerEnded extends Error {
  override readonly name = "ScannerEnded";

  constructor(
    /** "stall" is a process that was stopped or starved, and "lost" any end that we did not cause. */
    readonly why: "time" | "memory" | "stall" | "lost",
    detail: string,
    /** The file that it was reading, if it told. */
    readonly place?: Place,
  ) {
    super(`A scanner process ended (${why}): ${detail}`);
  }
}

/** A request that is younger is not looked at, so ordinary mail costs no system calls. */
const WATCH_AFTER_MS = 100;
const LOAD_DEADLINE_MS = 120_000;
/** A process that ran for less of the time was stopped. */
const MIN_RUNNING_SHARE = 0.02;
/** On the clock. No client waits longer. */
const MAX_REQUEST_MS = 300_000;
const KEPT_OUTPUT_CHARS = 8192;
const PLACE_LINE = new RegExp(`^${PLACE_MARK}(null|\\{"plugin":".*","file":\\d+\\})$`, "gm");

interface Pending {
  readonly since: number;
  readonly maxCpuMs: number;
  cpuMsAtFirstLook?: number | undefined;
  resolve(result: Result): void;
  reject(error: Error): void;
}

export class ScannerProcess {
  loaded = false;
  /** It is there for costly work, helps with a backlog, and leaves when it has been idle. */
  spare = false;
  /** It gets no more requests: it is ending, is being replaced, or has grown too large. */
  retired = false;
  lastUsed = performance.now();
  readonly ended: Promise<ScannerEnded>;
  readonly #child: ChildProcess;
  readonly #socket: Socket | undefined;
  #pending: Pending | undefined;
  #killedFor: ScannerEnded["why"] | undefined;
  #output = "";

  constructor(
    program: readonly string[],
    private readonly limits: ProcessLimits,
  ) {
    const heap = `--max-old-space-size=${Math.ceil(limits.memory / 2 ** 20)}`;
    // With an arena for each thread, glibc keeps some 30 MB that the decoding of pictures has freed.
    const env = { MALLOC_ARENA_MAX: "1", ...process.env };
    // Standard output is the log, which a plugin's console.log would spoil.
    this.#child = spawn(process.execPath, [heap, ...program], {
      env,
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    });
    // Node gives no streams when the system has no file descriptors left.
    this.#socket = this.#child.stdio?.[CHANNEL] as Socket | undefined;
    this.#child.stderr?.on("data", (chunk: Buffer) => {
      this.#output = (this.#output + chunk.toString()).slice(-KEPT_OUTPUT_CHARS);
    });
    if (this.#socket) readFrames<Answer>(this.#socket, (answer, bytes) => this.#answer(answer, bytes));
    this.#socket?.on("error", () => this.kill()).on("close", () => this.kill());
    this.ended = new Promise((resolve) => {
      this.#child.on("error", (error) => resolve(this.#end(error.message)));
      this.#child.once("close", (code, signal) => resolve(this.#end(signal ?? `exit code ${code}`)));
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get busy(): boolean {
    return this.#pending !== undefined;
  }

  /** The first request is the scanner's options. */
  ask(request: unknown, bytes?: Buffer, maxCpuMs: number = this.limits.deadline): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#pending = { since: performance.now(), maxCpuMs, resolve, reject };
      if (this.#socket) writeFrame(this.#socket, request, bytes);
    });
  }

  /** To be called several times a second. */
  enforceLimits(now: number): void {
    const pending = this.#pending;
    if (!pending || now - pending.since < WATCH_AFTER_MS) return;
    const elapsed = now - pending.since;
    if (!this.loaded) {
      if (elapsed > LOAD_DEADLINE_MS) this.kill("stall");
      return;
    }
    const usage = usageOf(this.pid);
    pending.cpuMsAtFirstLook ??= usage?.cpuMs;
    // Where the system does not tell, the clock must do.
    const cpuMs = usage ? usage.cpuMs - (pending.cpuMsAtFirstLook ?? 0) : elapsed;
    const isStopped = elapsed > this.limits.deadline && cpuMs < elapsed * MIN_RUNNING_SHARE;
    if (usage && usage.residentBytes > this.limits.memory) this.kill("memory");
    else if (cpuMs > pending.maxCpuMs) this.kill("time");
    else if (isStopped || elapsed > MAX_REQUEST_MS) this.kill("stall");
  }

  kill(why?: ScannerEnded["why"]): void {
    this.retired = true;
    this.#killedFor ??= why;
    this.#child.kill("SIGKILL");
  }

  #answer(answer: Answer, bytes: Buffer): void {
    const pending = this.#pending;
    this.#pending = undefined;
    this.lastUsed = performance.now();
    // What one message left behind must not count against the next.
    const watched = pending?.cpuMsAtFirstLook !== undefined;
    if (watched && (usageOf(this.pid)?.residentBytes ?? 0) > this.limits.memory / 2) this.retired = true;
    if ("value" in answer && answer.runaway) this.retired = true;
    if ("value" in answer) pending?.resolve({ ...answer, bytes });
    else pending?.reject(answer.userError ? new UserError(answer.error) : new Error(answer.error));
  }

  #end(how: string): ScannerEnded {
    const why = this.#killedFor ?? (this.#output.includes("heap out of memory") ? "memory" : "lost");
    const lastError = this.#output.match(/^.*Error\b.*$/gm)?.pop();
    const [, place = "null"] = [...this.#output.matchAll(PLACE_LINE)].at(-1) ?? [];
    const ended = new ScannerEnded(why, lastError ? `${how}, after ${lastError}` : how, JSON.parse(place) ?? undefined);
    this.retired = true;
    this.#pending?.reject(ended);
    this.#pending = undefined;
    return ended;
  }
}
