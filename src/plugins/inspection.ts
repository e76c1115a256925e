// One message's pass through the plugins, within limits of CPU time, files and bytes. Every file gets a first look
// before any is read deeply. A file that is left unread for any cause is reported as such, never passed over in silence.
import { setTimeout } from "node:timers/promises";
import type { UnreadCause } from "../detect/evidence/files.js";
import { type Attachment, type Message, UnreadableMessageError } from "../mail/message.js";
import type { InspectedFile, Plugin, Report } from "./api.js";
import { NotReadError, PluginFault, TooCostly } from "./errors.js";
import { type FileKind, kindOf } from "./file-kind.js";
import { Findings, type Inspected } from "./findings.js";
import { readInnerMail } from "./inner-mail.js";
import { Meter } from "./meter.js";
import { passwordsIn } from "./passwords.js";

export type { Inspected };

export interface Inspector {
  readonly name: string;
  plugin: Plugin;
  /** Set until a bundled plugin's code is there. */
  load?: (() => Promise<void>) | undefined;
  /** A user's plugin may wait for a server, so its limit also counts on the clock. */
  readonly mayWait?: boolean;
  /** The last fault of the installation that it ran into. */
  fault?: string;
}

/** A plugin at work on a file. Files are numbered as they are found. */
export interface Place {
  readonly plugin: string;
  readonly file: number;
}

export interface FatalPlace extends Place {
  readonly cause: UnreadCause;
}

/** How the pool of scanners has a message read. */
export interface Effort {
  /** Throw TooCostly rather than keep other mail waiting. */
  readonly quick?: boolean;
  /** Where earlier tries had to be killed. That plugin leaves that file, and any later one of its kind, unread. */
  readonly fatal?: readonly FatalPlace[];
  /** Told before work that may be killed, and when it is over. */
  readonly onPlace?: (place: Place | undefined) => void;
  /** Told of work that was stopped at its limit and has not ended. */
  readonly onRunaway?: () => void;
}

export interface InspectionTerms extends Effort {
  /** Whether what has been found so far is phishing beyond doubt. */
  readonly isSettled?: (inspected: Inspected) => Promise<boolean>;
  /** Told of every file, also of those inside others. */
  readonly onFile?: ((filename: string, contentType: string) => void) | undefined;
  readonly senderHasHistory?: boolean;
  readonly senderIsAuthenticated?: boolean;
}

interface Source {
  readonly serial: number;
  readonly depth: number;
  /** Absent for the message itself. */
  readonly file?: InspectedFile;
}

interface Step {
  readonly inspector: Inspector;
  readonly source: Source;
  readonly cost: number;
  readonly unlessSettled?: boolean | undefined;
  work(report: Report): void | Promise<void>;
}

const MAX_INNER_FILES = 200;
const MAX_INNER_BYTES = 100 * 1024 * 1024;
const MAX_FILE_DEPTH = 4;
/** What payslips and statements come as. */
const PAPERS = /\.(?:pdf|docx?|xlsx?|od[ts]|csv|txt)$/i;
/** In milliseconds of CPU: what a quick scan may put off in all, and what one step may take although it did not say so. */
const [QUICK_COST, QUICK_STEP] = [40, 250];
/** Below this cost in all, every picture is searched, so that its links are listed too. */
const ASK_IF_SETTLED_FROM = 250;
const GRACE_MS = 200;
const THE_MESSAGE: Source = { serial: 0, depth: 0 };

export class Inspection {
  readonly #findings: Findings;
  readonly #unseen: (Source & { file: InspectedFile })[] = [];
  readonly #putOff: Step[] = [];
  readonly #kinds = new Map<number, FileKind>();
  #files = 0;
  #innerFiles = 0;
  #innerBytes = 0;
  #spent = 0;
  /** The costs that were named for the work done so far. */
  #expected = 0;
  readonly #settledFor = new Map<Inspector, boolean>();

  constructor(
    private readonly message: Message,
    private readonly inspectors: readonly Inspector[],
    private readonly timeLimit: number,
    private readonly terms: InspectionTerms,
  ) {
    this.#findings = new Findings(message);
  }

  async run(): Promise<Inspected> {
    for (const file of this.message.attachments) this.#queue(file, 0);
    for (const inspector of this.inspectors) {
      const { plugin } = inspector;
      if (!plugin.inspectMessage) continue;
      await this.#metered({
        inspector,
        source: THE_MESSAGE,
        cost: 0,
        work: (report) => plugin.inspectMessage?.(report),
      });
    }
    while (this.#unseen.length + this.#putOff.length > 0) {
      const source = this.#unseen.shift();
      if (source) await this.#firstLook(source);
      else await this.#cheapestPutOff();
    }
    if (this.#files > 0) this.terms.onPlace?.(undefined);
    const message = this.#findings.enlargedMessage();
    for (const { plugin } of this.inspectors) {
      if (!plugin.inspectUrl) continue;
      for (const { target } of message.links) {
        const reason = plugin.inspectUrl(target);
        if (reason) this.#findings.reason(reason);
      }
    }
    return this.#findings.inspected(message);
  }

  /** Past the time limit each file still gets it, so that slow decoys cannot shield one that is quickly judged. */
  async #firstLook(source: Source & { file: InspectedFile }): Promise<void> {
    const { file } = source;
    for (const inspector of this.inspectors) {
      const { plugin, load } = inspector;
      if (!(load || plugin.inspectFile) || plugin.kinds?.includes(file.kind) === false) continue;
      await this.#attempt({
        inspector,
        source,
        cost: 0,
        work: (report) => inspector.plugin.inspectFile?.(file, report),
      });
    }
  }

  async #cheapestPutOff(): Promise<void> {
    const step = this.#putOff.reduce((best, other) => (other.cost < best.cost ? other : best));
    this.#putOff.splice(this.#putOff.indexOf(step), 1);
    const expected = this.#expected + step.cost;
    if (step.unlessSettled && expected > ASK_IF_SETTLED_FROM && (await this.#isSettled(step.inspector))) return;
    const certain = this.#putOff.filter(({ cost, unlessSettled }) => !unlessSettled || cost <= ASK_IF_SETTLED_FROM);
    if (this.terms.quick && certain.reduce((sum, { cost }) => sum + cost, expected) > QUICK_COST) throw new TooCostly();
    this.#expected = expected;
    if (this.#spent + step.cost > this.timeLimit) this.#unread(step.source, "limit");
    else await this.#attempt(step);
  }

  /** Judging has its cost too, so it is done once for each plugin. */
  async #isSettled(inspector: Inspector): Promise<boolean> {
    const findings = this.#findings;
    const settled =
      this.#settledFor.get(inspector) ??
      (await this.terms.isSettled?.(findings.inspected(findings.enlargedMessage()))) === true;
    this.#settledFor.set(inspector, settled);
    return settled;
  }

  async #attempt(step: Step): Promise<void> {
    const place = { plugin: step.inspector.name, file: step.source.serial };
    const fatal = this.terms.fatal?.find((other) => this.#isAsFatal(step, other));
    if (fatal) return this.#unread(step.source, fatal.cause);
    try {
      // Loading is not the message's cost.
      if (step.inspector.load) await step.inspector.load();
      this.terms.onPlace?.(place);
      await this.#metered(step);
    } catch (error) {
      if (error instanceof TooCostly) throw error;
      if (error instanceof PluginFault) step.inspector.fault = error.message;
      this.#unread(step.source, causeOf(error));
    }
  }

  #isAsFatal({ inspector, source }: Step, { plugin, file }: Place): boolean {
    return inspector.name === plugin && source.serial >= file && source.file?.kind === this.#kinds.get(file);
  }

  async #metered(step: Step): Promise<void> {
    const {
      source,
      inspector: { mayWait },
    } = step;
    const left = this.timeLimit - this.#spent;
    // One file that never ends must leave time for the others.
    const isLast = this.#unseen.length + this.#putOff.length === 0;
    const limit = isLast || source === THE_MESSAGE ? left : Math.max(left / 2, step.cost);
    const isHurried = this.terms.quick === true && !mayWait && limit > QUICK_STEP;
    const meter = new Meter(isHurried ? QUICK_STEP : limit, mayWait ? left : undefined);
    const since = performance.now();
    let work: ReturnType<Step["work"]> | undefined;
    try {
      work = step.work(this.#reportFor(step, meter));
      if (work) await meter.watch(work);
    } catch (error) {
      if (meter.passed && work && !(await endsSoon(work))) this.terms.onRunaway?.();
      if (!(meter.passed && isHurried)) throw error;
    } finally {
      this.#spent += mayWait ? performance.now() - since : meter.spent;
    }
    if (meter.passed && isHurried) throw new TooCostly();
  }

  #reportFor({ inspector, source }: Step, meter: Meter): Report {
    const findings = this.#findings;
    return {
      message: this.message,
      senderHasHistory: this.terms.senderHasHistory === true,
      senderIsAuthenticated: this.terms.senderIsAuthenticated === true,
      get signal() {
        return meter.signal;
      },
      link: (link, foundIn) => findings.link(link, foundIn),
      text: (text, filename = nameOf(source)) => findings.text(source.serial, filename, text),
      file: (filename, content) => {
        this.#admit(source, content.length);
        this.#queue({ filename, contentType: "", head: () => content, content: () => content }, source.depth + 1);
      },
      listed: (filename) => this.terms.onFile?.(filename, ""),
      mail: (filename, mail) => {
        this.#admit(source, Buffer.isBuffer(mail) ? mail.length : 0);
        const { subject, text, links, attachments } = readInnerMail(mail);
        findings.text(++this.#files, filename, `${subject}\n${text}`);
        findings.links(links);
        for (const file of attachments) {
          this.#admit(source, 0);
          this.#queue({ ...file, filename: `${filename}/${file.filename}` }, source.depth + 1);
        }
      },
      unread: (cause, filename) => this.#unread(source, cause, filename),
      harmless: () => {
        if (source.file && source.depth === 0) findings.harmless(source.serial);
      },
      reason: (reason) => findings.reason(reason),
      later: (cost, work, { unlessSettled } = {}) => {
        this.#putOff.push({ inspector, source, cost, work, unlessSettled });
      },
      setUp: (loading) => meter.pausedFor(loading),
      checkTime: () => meter.check(),
    };
  }

  #admit({ depth }: Source, bytes: number): void {
    this.#innerBytes += bytes;
    const fits = ++this.#innerFiles <= MAX_INNER_FILES && this.#innerBytes <= MAX_INNER_BYTES;
    if (!fits || depth >= MAX_FILE_DEPTH) throw new NotReadError("limit");
  }

  #queue(file: Attachment, depth: number): void {
    const kind = kindOf(file);
    this.terms.onFile?.(file.filename, file.contentType);
    this.#kinds.set(++this.#files, kind);
    this.#unseen.push({ serial: this.#files, depth, file: { ...file, kind } });
  }

  #unread(source: Source, cause: UnreadCause, filename = nameOf(source)): void {
    if (cause === "damaged" && source.file?.head().length === 0) return;
    const warns = this.terms.senderHasHistory !== true && this.#mayHideHarm(source, cause, filename);
    this.#findings.unread({ filename, cause, warns });
  }

  #mayHideHarm({ file }: Source, cause: UnreadCause, filename: string): boolean {
    if (cause === "fault" || cause === "length") return false;
    // What no decoder shows, the recipient does not see either.
    if (cause === "damaged") return file?.kind !== "image" && file?.kind !== "svg";
    if (cause !== "password") return true;
    // The pdf plugin has tried the passwords that the message gives.
    return file?.kind !== "pdf" && (!PAPERS.test(filename) || passwordsIn(this.message).length > 0);
  }
}

function endsSoon(work: Promise<void>): Promise<boolean> {
  const ended = (): boolean => true;
  return Promise.race([work.then(ended, ended), setTimeout(GRACE_MS, false)]);
}

function nameOf({ file }: Source): string {
  return file ? file.filename || file.contentType : "";
}

function causeOf(error: unknown): UnreadCause {
  if (error instanceof NotReadError) return error.why;
  if (error instanceof PluginFault) return "fault";
  return error instanceof UnreadableMessageError ? "limit" : "damaged";
}
