// Shares requests among scanner processes. Each process warms its own JIT and holds its own models, so there is
// one until mail has to wait. A message that passes a limit, or that alone makes the scanner fail, comes back as
// not scanned; a fault of ours rejects.
import type { Logger } from "pino";
import { MailError } from "../../delivery/mail-error.js";
import type { UrlAssessment } from "../../detect/assessment.js";
import type { ScanContext } from "../../detect/context.js";
import type { Edit } from "../../edit/edit.js";
import type { EditPlan } from "../../edit/plan-edits.js";
import { installedPath } from "../../installation.js";
import { LARGE_MESSAGE_SIZE } from "../../mail/limits.js";
import type { Scan } from "../scanner.js";
import { unscanned } from "../unscanned.js";
import type { Result } from "./frames.js";
import { editsIn, editsRequest, HUGE_MESSAGE_SIZE, type Request, scanIn } from "./requests.js";
import { type ProcessLimits, ScannerEnded, ScannerProcess } from "./scanner-process.js";

export interface PoolSettings extends ProcessLimits {
  readonly processes: number;
  /** Node's arguments, for a program that calls `answerRequests`. */
  readonly program?: readonly string[];
}

interface Job {
  readonly request: Request;
  readonly raw: Buffer | undefined;
  readonly since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const TICK_MS = 100;
/** Long enough that a burst, or a library that loads on first use, does not start a process. */
const GROW_AFTER_WAIT_MS = 1000;
const SHRINK_AFTER_IDLE_MS = 60_000;
const RESTART_PAUSE_MS = 1000;
const MAX_WAIT_MS = 20_000;
const MAX_WAITING_JOBS = 2000;
/** It has text and a link, so it goes through both models and the plugins' hooks. */
const CONTROL_MESSAGE = Buffer.from(
  "From: check@mailweir.invalid\r\nSubject: Scanner check\r\n\r\nThe agenda is at https://mailweir.invalid/agenda\r\n",
);

export class ScannerPool {
  /** Processes that ended without being asked to. */
  failures = 0;
  readonly #processes = new Set<ScannerProcess>();
  readonly #queue = new Set<Job>();
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS);
  #largeRunning = 0;
  /** All huge messages go to this one while it serves, so that the others stay small. */
  #forHuge: ScannerProcess | undefined;
  #startAfter = 0;
  #closed = false;

  private constructor(
    private readonly settings: PoolSettings,
    private options: object,
    private readonly logger: Logger,
  ) {}

  /** `options` go to `loadScanner`. Rejects if the first process cannot load them. */
  static async start(settings: PoolSettings, options: object, logger: Logger): Promise<ScannerPool> {
    const pool = new ScannerPool(settings, options, logger);
    await pool.#add(options).catch(async (error: unknown) => {
      await pool.close();
      throw error;
    });
    return pool;
  }

  get waiting(): number {
    return this.#queue.size;
  }

  /** Of the processes that take requests. */
  get pids(): number[] {
    return this.#serving().flatMap(({ pid }) => pid ?? []);
  }

  async scan(raw: Buffer, context: ScanContext = {}): Promise<Scan> {
    const request = { kind: "scan", context } as const;
    try {
      return scanIn(await this.#run(request, raw));
    } catch (error) {
      if (error instanceof MailError) throw error;
      if (!(error instanceof ScannerEnded) || error.why === "lost") return this.#scanAfterFailure(request, raw);
      return unscanned(raw, error.why === "memory" ? "it needs too much memory" : "it takes too long to read");
    }
  }

  /**
   * If ordinary mail fails too, the fault is ours. If it passes and this message fails once more, the message is
   * to blame, and deferring it would only repeat the failure until its sender gives up.
   */
  async #scanAfterFailure(request: Request, raw: Buffer): Promise<Scan> {
    await this.#enqueue(request, CONTROL_MESSAGE);
    try {
      return scanIn(await this.#enqueue(request, raw));
    } catch (err) {
      if (err instanceof MailError) throw err;
      this.logger.error({ err }, "A message makes the scanner fail, and counts as not scanned");
      return unscanned(raw, "it makes the scanner fail");
    }
  }

  /** Rejects with a UserError for text that is no web address. */
  async checkUrl(url: string, context: ScanContext = {}): Promise<UrlAssessment> {
    return (await this.#run({ kind: "url", url, context })).value as UrlAssessment;
  }

  /** Rewriting reads the whole message, so it needs the same limits as a scan. Past one, this rejects. */
  async planEdits(raw: Buffer, plan: EditPlan): Promise<Edit[]> {
    return editsIn(await this.#run(editsRequest(plan), raw));
  }

  /** Loads models and plugins again. The old processes finish their work, and stay if the new one cannot load. */
  async replace(options: object = this.options): Promise<void> {
    const fresh = await this.#add(options);
    this.options = options;
    for (const scanner of this.#processes) if (scanner !== fresh) scanner.retired = true;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#ticker);
    this.#turnAway(Number.POSITIVE_INFINITY);
    for (const scanner of this.#processes) scanner.kill();
    await Promise.all([...this.#processes].map(({ ended }) => ended));
  }

  /** A process that was killed from outside or stalled says nothing about the message, which gets one more try. */
  async #run(request: Request, raw?: Buffer): Promise<Result> {
    try {
      return await this.#enqueue(request, raw);
    } catch (error) {
      if (!(error instanceof ScannerEnded) || error.why === "time" || error.why === "memory") throw error;
      return this.#enqueue(request, raw);
    }
  }

  #enqueue(request: Request, raw: Buffer | undefined): Promise<Result> {
    if (this.#closed || this.#queue.size >= MAX_WAITING_JOBS) return Promise.reject(noScanner());
    return new Promise((resolve, reject) => {
      this.#queue.add({ request, raw, since: performance.now(), resolve, reject });
      this.#dispatch();
    });
  }

  /** The oldest process comes first, as it is the warmest. */
  #dispatch(): void {
    for (const scanner of this.#processes) {
      const job = scanner.loaded && !scanner.busy && !scanner.retired ? this.#nextJob(scanner) : undefined;
      if (job) void this.#carryOut(job, scanner);
    }
  }

  /** Large messages come last, and leave one process to ordinary mail. */
  #nextJob(scanner?: ScannerProcess): Job | undefined {
    for (const job of this.#queue) if (!isLarge(job)) return job;
    if (this.#largeRunning >= Math.max(1, this.settings.processes - 1)) return undefined;
    const takesHuge = scanner === this.#forHuge || this.#forHuge?.retired !== false;
    for (const job of this.#queue) if (takesHuge || !isHuge(job)) return job;
    return undefined;
  }

  async #carryOut(job: Job, scanner: ScannerProcess): Promise<void> {
    this.#queue.delete(job);
    if (isLarge(job)) this.#largeRunning++;
    if (isHuge(job)) this.#forHuge = scanner;
    await scanner.ask(job.request, job.raw).then(job.resolve, job.reject);
    if (isLarge(job)) this.#largeRunning--;
    if (scanner.retired) this.#dismiss(scanner);
    this.#dispatch();
  }

  async #add(options: object): Promise<ScannerProcess> {
    const program = this.settings.program ?? [installedPath("dist/src/scan/pool/main.js")];
    const scanner = new ScannerProcess(program, this.settings);
    this.#processes.add(scanner);
    void scanner.ended.then((end) => {
      if (!this.#processes.delete(scanner) || this.#closed) return;
      this.failures++;
      this.logger.warn({ scanner: scanner.pid }, end.message);
    });
    await scanner.ask(options).catch((error: unknown) => {
      this.#dismiss(scanner);
      throw error;
    });
    scanner.loaded = true;
    this.#dispatch();
    return scanner;
  }

  #dismiss(scanner: ScannerProcess): void {
    this.#processes.delete(scanner);
    scanner.kill();
  }

  #serving(): ScannerProcess[] {
    return [...this.#processes].filter(({ loaded, retired }) => loaded && !retired);
  }

  #tick(): void {
    const now = performance.now();
    const [, ...spares] = this.#serving();
    for (const scanner of this.#processes) {
      scanner.enforceLimits(now);
      const needless = spares.includes(scanner) && now - scanner.lastUsed > SHRINK_AFTER_IDLE_MS;
      if (!scanner.busy && (scanner.retired || needless)) this.#dismiss(scanner);
    }
    this.#turnAway(now - MAX_WAIT_MS);
    if (now >= this.#startAfter && this.#needsAnother(now)) this.#grow();
  }

  #needsAnother(now: number): boolean {
    const alive = [...this.#processes].filter(({ retired }) => !retired);
    if (alive.length >= this.settings.processes || alive.some(({ loaded }) => !loaded)) return false;
    const job = this.#nextJob();
    // Large messages get no process of their own, as each would add its memory.
    if (!job || isLarge(job)) return alive.length === 0;
    return alive.length === 0 || now - job.since > (this.#largeRunning > 0 ? TICK_MS : GROW_AFTER_WAIT_MS);
  }

  #grow(): void {
    this.#add(this.options).catch((error: unknown) => {
      if (this.#closed) return;
      this.#startAfter = performance.now() + RESTART_PAUSE_MS;
      this.logger.error({ err: error }, "A scanner process could not start");
      if (this.#serving().length === 0) this.#turnAway(Number.POSITIVE_INFINITY);
    });
  }

  #turnAway(waitingSinceBefore: number): void {
    for (const job of this.#queue) {
      if (job.since >= waitingSinceBefore) return;
      this.#queue.delete(job);
      job.reject(noScanner());
    }
  }
}

function isLarge({ raw }: Job): boolean {
  return raw !== undefined && raw.length > LARGE_MESSAGE_SIZE;
}

function isHuge({ raw }: Job): boolean {
  return raw !== undefined && raw.length > HUGE_MESSAGE_SIZE;
}

function noScanner(): MailError {
  return new MailError(451, "4.3.2", "No scanner is free, try again later");
}
