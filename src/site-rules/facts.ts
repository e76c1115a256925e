// The facts about one message, from its scan or from its entry in the log. Only those that a rule names are worked
// out. One that is not known is left out, so a condition that hangs on it is neither true nor false.
import { logOdds } from "../detect/as-read.js";
import type { Ask } from "../detect/ask.js";
import type { Assessment } from "../detect/assessment.js";
import { type Authentication, isAuthenticated } from "../detect/context.js";
import { probability } from "../detect/fusion.js";
import { siteOf } from "../detect/links/site.js";
import type { Reason } from "../detect/reason.js";
import type { Acquaintance } from "../history/acquaintance.js";
import type { JudgedScan } from "../history/history.js";
import { domainOf } from "../mail/address.js";
import type { Envelope } from "../mail/envelope.js";
import type { Mailbox } from "../mail/message.js";
import type { Contents, NamedFile } from "../scan/contents.js";
import type { LogEntry } from "../store/log.js";
import { plainText } from "./plain-text.js";
import type { FactName } from "./vocabulary.js";

const LIKELY = 0.5;

export type FactValues = Partial<Record<FactName, unknown>>;
type Readers = Readonly<Record<FactName, () => unknown>>;

export interface Arrival {
  /** A file has neither. */
  readonly envelope?: Envelope | undefined;
  /** What `Ownership.reachedBy` gives. */
  readonly reached?: readonly string[] | undefined;
  readonly authentication?: Authentication | undefined;
  readonly size: number;
}

/** All that rules can ask of a message, and no more, as it is copied to their thread. */
export interface ScannedArrival extends Arrival, Pick<Assessment, "risk" | "lure"> {
  readonly from: Mailbox;
  readonly subject: string;
  readonly replyTo: string;
  readonly asks: readonly string[];
  readonly codes: readonly string[];
  readonly contents: Contents;
  readonly acquaintance: Acquaintance | undefined;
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

function ofArrival(
  { envelope, reached, authentication, size }: Arrival,
  { from, subject }: { from: Mailbox; subject: string },
): Pick<Readers, "from" | "subject" | "sender" | "client" | "recipients" | "auth" | "size"> {
  const { spf = "unknown", dkim = "unknown", dmarc = "unknown" } = authentication ?? {};
  const { address } = from;
  return {
    from: () => new TYPES.Mailbox({ address, domain: domainOf(address), name: plainText(from.name).trim() }),
    subject: () => plainText(subject).trim(),
    sender: () => envelope?.sender.toLowerCase(),
    client: () => envelope?.client?.address.toLowerCase(),
    recipients: () => reached,
    auth: () => new TYPES.Auth({ spf, dkim, dmarc, aligned: isAuthenticated({ authentication }, from.address) }),
    size: () => BigInt(size),
  };
}

function linkOf(url: string): object {
  const host = URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";
  return new TYPES.Link({ url: url.toLowerCase(), host, domain: siteOf(host).domain });
}

function attachmentOf({ name: written, type, sha256 = "" }: NamedFile): object {
  const name = plainText(written);
  const extension = /\.([^./ ]+)[. ]*$/.exec(name)?.[1] ?? "";
  return new TYPES.Attachment({ name, extension, type, sha256 });
}

const codesOf = (reasons: readonly Reason[]): string[] =>
  reasons.flatMap(({ code, weight }) => (weight >= 0 && code !== "site-rule" ? code : []));

function read(readers: Readers, wanted: Iterable<FactName>): FactValues {
  const values: FactValues = {};
  for (const name of wanted) values[name] = readers[name]();
  return values;
}

export function scannedArrival(scan: JudgedScan, { envelope, reached, authentication, size }: Arrival): ScannedArrival {
  const { from, subject, facts, acquaintance, contents = { text: "", links: [], files: [] } } = scan;
  const { risk, lure, contributions } = scan.assessment;
  const asks = facts?.asks ?? {};
  return {
    ...{ envelope, reached, authentication, size, from, subject, risk, lure, contents, acquaintance },
    replyTo: facts?.replyTo?.address ?? "",
    asks: (Object.keys(asks) as Ask[]).filter((ask) => (asks[ask]?.probability ?? 0) >= LIKELY),
    codes: codesOf(contributions),
  };
}

export function factsOfScan(mail: ScannedArrival, wanted: Iterable<FactName>): FactValues {
  const { contents, acquaintance } = mail;
  const readers: Readers = {
    ...ofArrival(mail, mail),
    replyTo: () => mail.replyTo,
    history: () => acquaintance && new TYPES.History({ ...acquaintance, days: BigInt(acquaintance.days) }),
    text: () => plainText(contents.text).trim(),
    links: () => contents.links.map(linkOf),
    attachments: () => contents.files.map(attachmentOf),
    asks: () => mail.asks,
    lure: () => mail.lure ?? "",
    reasons: () => mail.codes,
    risk: () => mail.risk,
  };
  return read(readers, wanted);
}

export function factsOfEntry(entry: LogEntry & Arrival & { risk: number }, wanted: Iterable<FactName>): FactValues {
  const findings = entry.grounds?.findings ?? [];
  const byRules = findings.reduce((sum, { code, weight }) => sum + (code === "site-rule" ? weight : 0), 0);
  const readers: Readers = {
    ...ofArrival(entry, entry),
    replyTo: () => entry.replyTo,
    history: () => undefined,
    text: () => undefined,
    links: () => entry.links.map(linkOf),
    attachments: () => entry.attachments.map(attachmentOf),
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
