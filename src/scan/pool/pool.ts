// Shares requests among scanner processes. Each warms its own JIT and holds its own models, so there is one until
// mail has to wait or costly work comes. That one keeps to the quick lane, and spares take the costly one.

import type { Logger } from "pino";
import type { UrlAssessment } from "../../detect/assessment.js";
import type { ScanContext } from "../../detect/context.js";
import type { Edit } from "../../edit/edit.js";
import type { EditPlan } from "../../edit/plan-edits.js";
import { installedPath } from "../../installation.js";
import type { ListedLink } from "../../policy/blocks.js";
import type { Scan } from "../scanner.js";
import type { Result } from "./frames.js";
import { type Job, type Lane, Lanes, noScanner } from "./lanes.js";
import { editsIn, editsRequest, HUGE_MESSAGE_SIZE, type Request } from "./requests.js";
import { type ProcessLimits, ScannerEnded, ScannerProcess } from "./scanner-process.js";
import { laneBySize, type Runner, scanWithRetries } from "./tries.js";

export interface PoolSettings extends ProcessLimits {
  readonly processes: number;
  /** Node's arguments, for a program that calls `answerRequests`. */
  readonly program?: readonly string[];
}

const TICK_MS = 100;
/** Long enough that a burst, or a library that loads on first use, does not start a process. */
const GROW_AFTER_WAIT_MS: Readonly<Record<Lane, number>> = { quick: 1000, costly: 4000 };
const SHRINK_AFTER_IDLE_MS = 60_000;
const RESTART_PAUSE_MS = 1000;
/** Milliseconds of CPU. A quick scan that has not given up by then cannot, and is moved to the other lane. */
const QUICK_DEADLINE_MS = 3000;

export class ScannerPool {
  /** Processes that ended without being asked to. */
  failures = 0;
  readonly #processes = new Set<ScannerProcess>();
  readonly #lanes = new Lanes();
  readonly #faults = new Set<string>();
  readonly #runner: Runner;
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS);
  /** All huge messages go to this one while it serves, so that the others stay small. */
  #forHuge: ScannerProcess | undefined;
  #startAfter = 0;
  #closed = false;

  private constructor(
    private readonly settings: PoolSettings,
    private options: object,
    private readonly logger: Logger,
  ) {
    this.#runner = { run: (...job) => this.#enqueue(...job), onFault: (text) => this.#note([text]), logger };
  }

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
    return this.#lanes.size;
  }

  /** The faults of the installation that scanners have told of since the last call. */
  takeFaults(): string[] {
    const faults = [...this.#faults];
    this.#faults.clear();
    return faults;
  }

  /** Of the processes that take requests. */
  get pids(): number[] {
    return this.#serving().flatMap(({ pid }) => pid ?? []);
  }

  scan(raw: Buffer, context: ScanContext = {}): Promise<Scan> {
    return scanWithRetries(this.#runner, raw, context);
  }

  /** Rejects with a UserError for text that is no web address. */
  async checkUrl(url: string, context: ScanContext = {}): Promise<UrlAssessment> {
    return (await this.#run("quick", { kind: "url", url, context })).value as UrlAssessment;
  }

  async listedLinks(urls: readonly string[], context: ScanContext): Promise<ListedLink[]> {
    return (await this.#run("quick", { kind: "listed", urls, context })).value as ListedLink[];
  }

  /** Rewriting reads the whole message, so it needs the same limits as a scan. Past one, this rejects. */
  async planEdits(raw: Buffer, plan: EditPlan): Promise<Edit[]> {
    return editsIn(await this.#run(laneBySize(raw), editsRequest(plan), raw));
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
    this.#lanes.turnAway(Number.POSITIVE_INFINITY);
    for (const scanner of this.#processes) scanner.kill();
    await Promise.all([...this.#processes].map(({ ended }) => ended));
  }

  /** A process that was killed from outside or stalled says nothing about the request, which gets one more try. */
  async #run(lane: Lane, request: Request, raw?: Buffer): Promise<Result> {
    try {
      return await this.#enqueue(lane, request, raw);
    } catch (error) {
      if (!(error instanceof ScannerEnded) || error.why === "time" || error.why === "memory") throw error;
      return this.#enqueue(lane, request, raw);
    }
  }

  #enqueue(lane: Lane, request: Request, raw: Buffer | undefined): Promise<Result> {
    if (this.#closed) return Promise.reject(noScanner());
    return new Promise((resolve, reject) => {
      this.#lanes.add({ lane, request, raw, since: performance.now(), resolve, reject });
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const scanner of this.#processes) {
      const job = scanner.loaded && !scanner.busy && !scanner.retired ? this.#nextJob(scanner) : undefined;
      if (job) void this.#carryOut(job, scanner);
    }
  }

  #nextJob(scanner: ScannerProcess): Job | undefined {
    const [quick] = this.#lanes.in("quick");
    // A spare helps only with a backlog, or steady mail would keep it and its memory for ever.
    if (quick && (!scanner.spare || performance.now() - quick.since > TICK_MS)) return quick;
    // Where no spare may or can start, the one process must do all.
    if (!scanner.spare && this.settings.processes > 1 && performance.now() >= this.#startAfter) return undefined;
    const takesHuge = scanner === this.#forHuge || this.#forHuge?.retired !== false;
    return this.#lanes.in("costly").find((job) => takesHuge || !isHuge(job));
  }

  async #carryOut(job: Job, scanner: ScannerProcess): Promise<void> {
    const { request, raw } = job;
    const { deadline } = this.settings;
    const isQuickScan = request.kind === "scan" && request.quick;
    this.#lanes.remove(job);
    if (isHuge(job)) this.#forHuge = scanner;
    await scanner.ask(request, raw, isQuickScan ? Math.min(deadline, QUICK_DEADLINE_MS) : deadline).then((result) => {
      this.#note(result.faults);
      job.resolve(result);
    }, job.reject);
    if (scanner.retired) this.#dismiss(scanner);
    this.#dispatch();
  }

  async #add(options: object, spare = false): Promise<ScannerProcess> {
    const program = this.settings.program ?? [installedPath("dist/src/scan/pool/main.js")];
    const scanner = new ScannerProcess(program, this.settings);
    scanner.spare = spare;
    this.#processes.add(scanner);
    void scanner.ended.then((end) => {
      if (!this.#processes.delete(scanner) || this.#closed) return;
      this.failures++;
      this.logger.warn({ scanner: scanner.pid }, end.message);
    });
    const { faults } = await scanner.ask(options).catch((error: unknown) => {
      this.#dismiss(scanner);
      throw error;
    });
    this.#note(faults);
    scanner.loaded = true;
    this.#dispatch();
    return scanner;
  }

  #note(faults: readonly string[] = []): void {
    for (const fault of faults) this.#faults.add(fault);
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
    for (const scanner of this.#processes) {
      scanner.enforceLimits(now);
      const needless = scanner.spare && now - scanner.lastUsed > SHRINK_AFTER_IDLE_MS;
      if (!scanner.busy && (scanner.retired || needless)) this.#dismiss(scanner);
    }
    this.#lanes.turnAway(now);
    this.#dispatch();
    const alive = [...this.#processes].filter(({ retired }) => !retired);
    if (now < this.#startAfter || alive.length >= this.settings.processes || alive.some(({ loaded }) => !loaded))
      return;
    if (alive.every(({ spare }) => spare)) this.#grow(false);
    else if (this.#needsSpare(now, alive.length > 1)) this.#grow(true);
  }

  #needsSpare(now: number, hasOne: boolean): boolean {
    const [quick, costly] = [this.#lanes.in("quick"), this.#lanes.in("costly")];
    if (!hasOne && costly.length > 0) return true;
    // Huge messages get no more processes, as each would add its memory.
    return [...quick, ...costly].some((job) => !isHuge(job) && now - job.since > GROW_AFTER_WAIT_MS[job.lane]);
  }

  #grow(spare: boolean): void {
    this.#add(this.options, spare).catch((error: unknown) => {
      if (this.#closed) return;
      this.#startAfter = performance.now() + RESTART_PAUSE_MS;
      this.logger.error({ err: error }, "A scanner process could not start");
      if (this.#serving().length === 0) this.#lanes.turnAway(Number.POSITIVE_INFINITY);
    });
  }
}

function isHuge({ raw }: Job): boolean {
  return raw !== undefined && raw.length > HUGE_MESSAGE_SIZE;
}
