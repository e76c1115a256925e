// One message's pass through the plugins, within limits of CPU time, files and bytes. Every file gets a first look
// before any is read deeply. A file that is left unread for any cause is reported as such, never passed over in silence.
import type { UnreadCause } from "../detect/evidence/files.js";
import { type Attachment, type Message, UnreadableMessageError } from "../mail/message.js";
import type { InspectedFile, Plugin, Report } from "./api.js";
import { NotReadError, PluginFault } from "./errors.js";
import { kindOf } from "./file-kind.js";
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
}

export interface InspectionTerms {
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
const THE_MESSAGE: Source = { serial: 0, depth: 0 };

export class Inspection {
  readonly #findings: Findings;
  readonly #unseen: (Source & { file: InspectedFile })[] = [];
  readonly #putOff: Step[] = [];
  #files = 0;
  #innerFiles = 0;
  #innerBytes = 0;
  #spent = 0;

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
    if (this.#spent + step.cost > this.timeLimit) this.#unread(step.source, "limit");
    else await this.#attempt(step);
  }

  async #attempt(step: Step): Promise<void> {
    try {
      // Loading is not the message's cost.
      if (step.inspector.load) await step.inspector.load();
      await this.#metered(step);
    } catch (error) {
      if (error instanceof PluginFault) this.#findings.faults.add(error.message);
      this.#unread(step.source, causeOf(error));
    }
  }

  async #metered(step: Step): Promise<void> {
    const left = this.timeLimit - this.#spent;
    // One file that never ends must leave time for the others.
    const isLast = this.#unseen.length + this.#putOff.length === 0;
    const meter = new Meter(isLast ? left : Math.max(left / 2, step.cost), step.inspector.mayWait ? left : undefined);
    const since = performance.now();
    try {
      const work = step.work(this.#reportFor(step, meter));
      if (work) await meter.watch(work);
    } finally {
      this.#spent += step.inspector.mayWait ? performance.now() - since : meter.spent;
    }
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
    this.#unseen.push({ serial: ++this.#files, depth, file: { ...file, kind: kindOf(file) } });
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

function nameOf({ file }: Source): string {
  return file ? file.filename || file.contentType : "";
}

function causeOf(error: unknown): UnreadCause {
  if (error instanceof NotReadError) return error.why;
  if (error instanceof PluginFault) return "fault";
  return error instanceof UnreadableMessageError ? "limit" : "damaged";
}
