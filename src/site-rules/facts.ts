// The facts about one message, from its scan or from its entry in the log. Only those that a rule names are worked
// out. One that is not known is left out, so a condition that hangs on it is neither true nor false.
import { logOdds } from "../detect/as-read.js";
import type { Ask } from "../detect/ask.js";
import type { JudgedLink } from "../detect/assessment.js";
import { type Authentication, isAuthenticated } from "../detect/context.js";
import { probability } from "../detect/fusion.js";
import { siteOf } from "../detect/links/site.js";
import type { Reason } from "../detect/reason.js";
import type { JudgedScan } from "../history/history.js";
import { domainOf } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import type { AttachmentNote } from "../scan/attachments.js";
import { type NamedFile, plainText } from "../scan/contents.js";
import type { LogEntry } from "../store/log.js";
import { type FactName, MAX_HEADER_CHARS, MAX_LINKS, MAX_RECIPIENTS } from "./vocabulary.js";

const LIKELY = 0.5;
/** What the addresses of a message's links share, and the most that one gets of it. */
const [ALL_URL_CHARS, MAX_URL_CHARS] = [150_000, 2000];

export type FactValues = Partial<Record<FactName, unknown>>;
type Readers = Readonly<Record<FactName, () => unknown>>;

export interface Arrival {
  /** A file has none. */
  readonly envelope?: Envelope | undefined;
  readonly authentication?: Authentication | undefined;
  readonly size: number;
}

/** CEL tells a value's type by its class. */
function recordType(): new (fields: object) => object {
  return class {
    constructor(fields: object) {
      Object.assign(this, fields);
    }
  };
}
export const TYPES = {
  Mailbox: recordType(),
  Auth: recordType(),
  History: recordType(),
  Link: recordType(),
  Attachment: recordType(),
};

const header = (text: string): string => plainText(text.slice(0, MAX_HEADER_CHARS)).slice(0, MAX_HEADER_CHARS);

function ofArrival(
  { envelope, authentication, size }: Arrival,
  { from, subject }: { from: Mailbox; subject: string },
): Pick<Readers, "from" | "subject" | "sender" | "client" | "recipients" | "auth" | "size"> {
  const { spf = "unknown", dkim = "unknown", dmarc = "unknown" } = authentication ?? {};
  const address = from.address.slice(-MAX_HEADER_CHARS);
  return {
    from: () => new TYPES.Mailbox({ address, domain: domainOf(address), name: header(from.name) }),
    subject: () => header(subject),
    sender: () => envelope?.sender.slice(-MAX_HEADER_CHARS).toLowerCase(),
    client: () => envelope?.client?.address.toLowerCase(),
    recipients: () => envelope?.recipients.slice(0, MAX_RECIPIENTS).map((recipient) => recipient.toLowerCase()),
    auth: () => new TYPES.Auth({ spf, dkim, dmarc, aligned: isAuthenticated({ authentication }, from.address) }),
    size: () => BigInt(size),
  };
}

/** One for each host comes first, so that a thousand links to one place cannot push another out. */
function linksOf(targets: readonly string[]): object[] {
  const [firsts, others] = [new Map<string, string>(), [] as [string, string][]];
  for (const url of new Set(targets)) {
    const host = URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";
    if (firsts.has(host)) others.push([host, url]);
    else firsts.set(host, url);
  }
  const kept = [...firsts, ...others].slice(0, MAX_LINKS);
  const chars = Math.min(MAX_URL_CHARS, ALL_URL_CHARS / kept.length);
  return kept.map(
    ([host, url]) =>
      new TYPES.Link({ url: url.slice(0, chars).toLowerCase(), host: host.slice(-chars), domain: siteOf(host).domain }),
  );
}

const riskiestFirst = (links: readonly JudgedLink[]): string[] =>
  links.toSorted((a, b) => b.risk - a.risk).map(({ target }) => target);

function attachmentsOf(notes: readonly AttachmentNote[], files: readonly NamedFile[] = []): object[] {
  const names = new Set(notes.map(({ name }) => name));
  const others = files.filter(({ name }) => !names.has(name) && names.add(name));
  return [...notes, ...others].map((file) => {
    const name = plainText(file.name);
    const extension = /\.([^./ ]+)[. ]*$/.exec(name)?.[1] ?? "";
    return new TYPES.Attachment({ name, extension, type: file.type, sha256: "sha256" in file ? file.sha256 : "" });
  });
}

const codesOf = (reasons: readonly Reason[]): string[] =>
  reasons.flatMap(({ code, weight }) => (weight >= 0 && code !== "site-rule" ? code : []));

function read(readers: Readers, wanted: Iterable<FactName>): FactValues {
  const values: FactValues = {};
  for (const name of wanted) values[name] = readers[name]();
  return values;
}

export function factsOfScan(scan: JudgedScan, arrival: Arrival, wanted: Iterable<FactName>): FactValues {
  const { assessment, facts, contents, acquaintance } = scan;
  const asks = facts?.asks ?? {};
  const readers: Readers = {
    ...ofArrival(arrival, scan),
    replyTo: () => facts?.replyTo?.address.slice(-MAX_HEADER_CHARS) ?? "",
    history: () => acquaintance && new TYPES.History({ ...acquaintance, days: BigInt(acquaintance.days) }),
    text: () => contents?.text,
    links: () => linksOf(riskiestFirst(assessment.links)),
    attachments: () => attachmentsOf(scan.attachments ?? [], contents?.files),
    asks: () => (Object.keys(asks) as Ask[]).filter((ask) => (asks[ask]?.probability ?? 0) >= LIKELY),
    lure: () => assessment.lure ?? "",
    reasons: () => codesOf(assessment.contributions),
    risk: () => assessment.risk,
  };
  return read(readers, wanted);
}

export function factsOfEntry(entry: LogEntry & { risk: number }, wanted: Iterable<FactName>): FactValues {
  const findings = entry.grounds?.findings ?? [];
  const byRules = findings.reduce((sum, { code, weight }) => sum + (code === "site-rule" ? weight : 0), 0);
  const readers: Readers = {
    ...ofArrival(entry, entry),
    replyTo: () => entry.replyTo,
    history: () => undefined,
    text: () => undefined,
    links: () => linksOf(entry.links),
    attachments: () => attachmentsOf(entry.attachments),
    asks: () => Object.entries(entry.asks).flatMap(([ask, likelihood]) => (likelihood >= LIKELY ? ask : [])),
    lure: () => entry.lure ?? "",
    reasons: () => codesOf([...entry.reasons, ...findings]),
    risk: () => shifted(entry.risk, -byRules),
  };
  return read(readers, wanted);
}

/** A double cannot tell larger log-odds from certainty. */
const MAX_LOG_ODDS = 36;

export function shifted(risk: number, weight: number): number {
  return weight === 0 ? risk : probability(Math.min(MAX_LOG_ODDS, logOdds(risk)) + weight);
}
