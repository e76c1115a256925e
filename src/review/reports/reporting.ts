// Files and closes users' reports of phishing. A report changes no mail and no list: only a decision on it does.
import type { Config } from "../../config/schema.js";
import { clickPageUrlOf } from "../../config/sections/web.js";
import { orPostmaster } from "../../jobs/post.js";
import { lettersTo, letterTo, queueOnce, type Services } from "../../jobs/services.js";
import { domainOf } from "../../mail/address.js";
import type { Scan, Scanner } from "../../scan/scanner.js";
import { type Actor, Audit } from "../../store/access/audit.js";
import type { ReportState, Specimen } from "../../store/after-delivery.js";
import type { LogEntry } from "../../store/log.js";
import { keptTargets } from "../../store/log-rows.js";
import type { Report } from "../../store/phishing-reports.js";
import { columnText, keyText } from "../../store/text.js";
import { MINUTE_MS } from "../../time.js";
import { originalById, originalBySigns } from "./find-original.js";
import type { Forward } from "./forward.js";
import { letterOn } from "./letters.js";

/** A campaign brings many reports, and one letter is enough to bring an administrator. */
const ALERT_QUIET_MS = 10 * MINUTE_MS;

interface Reported {
  readonly raw: Buffer;
  readonly mail: Specimen;
  readonly original: LogEntry | undefined;
}

export interface Filed {
  readonly id: string;
  readonly logId: string | null;
}

const hasDomain = ({ domains, localDomains }: Config, address: string): boolean =>
  [...domains, ...localDomains].includes(domainOf(address)) || (domains.length === 0 && address.includes("@"));

/** The address to thank, for one of the site's addresses or the bare name of an account. */
export function reporterNamed({ config, policy: { ownership } }: Services, name: string): string | undefined {
  const { localDomains, origin = [], domains } = config;
  // Postfix's myorigin is often the machine's name, at which nobody has mail.
  const domain = [localDomains, origin, domains].flat().find((each) => hasDomain(config, `@${each}`));
  const mailbox = ownership.mailboxOf(name.includes("@") || !domain ? name : `${name}@${domain}`);
  if (!/^[^\s\p{C}@%!<>,"]+@[^@]+$/u.test(mailbox) || !hasDomain(config, mailbox)) return undefined;
  return keyText(ownership.userOf(mailbox) ?? mailbox);
}

export class Reporting {
  constructor(
    private readonly services: Services,
    private readonly scanner: Pick<Scanner, "scan">,
  ) {}

  /** For the message as it lies in the mailbox. */
  async takeMessage(by: Actor, reporter: string, raw: Buffer): Promise<Filed> {
    return this.#file(by, reporter, await this.#identify(reporter, raw), "");
  }

  /** Each attached message is a report. It may only have come with the mail that is forwarded, so that is sought too. */
  async takeForward(by: Actor, raw: Buffer, { attached, text, isPlain }: Forward): Promise<void> {
    const reporter = by.holder;
    const reported: Reported[] = [];
    for (const message of attached) reported.push(await this.#identify(reporter, message));
    const scan = await this.#scan(raw);
    const original = await originalBySigns(this.services, reporter, scan, text);
    const isInline = original ? !reported.some(({ mail }) => mail.subject === original.subject) : attached.length === 0;
    if (isInline) {
      const mail = original ?? { ...specimenOf(scan), from: { name: "", address: "" } };
      await this.#file(by, reporter, { raw, mail, original }, "");
    }
    for (const each of reported)
      if (each.original || !isInline) await this.#file(by, reporter, each, isPlain && !isInline ? text.trim() : "");
  }

  async #identify(reporter: string, raw: Buffer): Promise<Reported> {
    const named = await originalById(this.services, raw);
    if (named) return { raw, mail: named, original: named };
    const scan = await this.#scan(raw);
    const original = await originalBySigns(this.services, reporter, scan);
    return { raw, mail: original ?? specimenOf(scan), original };
  }

  #scan(raw: Buffer): Promise<Scan> {
    const { config } = this.services;
    return this.scanner.scan(raw, { ownDomains: config.domains, clickPageUrl: clickPageUrlOf(config) });
  }

  async #file(by: Actor, reporter: string, { raw, mail, original }: Reported, note: string): Promise<Filed> {
    const { services } = this;
    const { store, config, post } = services;
    const { from, subject, links, attachments, fingerprint } = mail;
    const [logId, state] = [original?.id ?? null, await this.#stateOf(original)];
    const kept = { from, subject, links, attachments, fingerprint, note: columnText(note) };
    const thanks = await letterTo(services, reporter, letterOn(mail, state), undefined);
    const { id, isNew } = await store.reports.add({ reporter, logId, state, mail: kept, raw }, thanks);
    if (isNew)
      await new Audit(store).record(by, "report", `${id} by ${reporter} of mail from ${from.address}: ${subject}`, {
        logId: original?.id,
        recipient: reporter,
        status: state,
      });
    if (isNew && state === "open") {
      const now = Date.now();
      const letters = await lettersTo(services, orPostmaster(config, config.admins), letterOn(mail, "waiting"));
      await queueOnce(services, { mark: "alert report", value: now, ifAtMost: now - ALERT_QUIET_MS }, letters);
    }
    post.sendAccepted([]);
    return { id, logId };
  }

  /** What is known already needs no administrator. */
  async #stateOf(original: LogEntry | undefined): Promise<ReportState> {
    if (!original) return "open";
    if (original.outcomes.some(({ rule }) => rule === "simulation")) return "simulation";
    const retractions = await this.services.store.retractions.of([original.id]);
    const isStopped = retractions.length > 0 && retractions.every(({ label, state }) => label && state !== "restored");
    return isStopped ? "phishing" : "open";
  }
}

function specimenOf({ from, subject, assessment, attachments = [], fingerprint = "" }: Scan): Specimen {
  const sender = { name: columnText(from.name), address: keyText(from.address) };
  return { from: sender, subject: columnText(subject), links: keptTargets(assessment.links), attachments, fingerprint };
}

/** Tells each reporter the result, and gives the number of reports that this closed. */
export async function closeReports(
  services: Services,
  by: Actor,
  reports: readonly Report[],
  state: "phishing" | "harmless",
): Promise<number> {
  const { store, post } = services;
  let closed = 0;
  for (const report of reports.filter((each) => each.state !== state)) {
    const { id, reporter } = report;
    const result = await letterTo(services, reporter, letterOn(report, state), undefined);
    if (!(await store.reports.close(id, state, by.holder, result))) continue;
    await new Audit(store).record(by, "close-report", `${state}: ${id} by ${reporter}`, {
      logId: report.logId ?? undefined,
      recipient: reporter,
      status: state,
    });
    closed++;
  }
  if (closed > 0) post.sendAccepted([]);
  return closed;
}
