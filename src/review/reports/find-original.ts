// Finds a reported message in the log. Our ID settles it where the report has kept the headers. Otherwise it takes
// two signs, in mail that the reporter was sent: no one sign will do, as a sender can copy each from honest mail.
import { ID_HEADER } from "../../jobs/retraction/marker.js";
import type { Services } from "../../jobs/services.js";
import { headersOf } from "../../mail/first-headers.js";
import { headerValue } from "../../mail/header-block.js";
import { areAlike } from "../../scan/fingerprint.js";
import type { Scan } from "../../scan/scanner.js";
import type { LogEntry } from "../../store/log.js";
import { hashKey, mailboxKey, nameKey, senderKey } from "../../store/log-keys.js";
import { columnText, folded } from "../../store/text.js";

const CANDIDATES = 200;
const MAX_QUOTED_ADDRESSES = 10;
const LEAST_SIGNS = 2;

type Site = Pick<Services, "store" | "policy">;

export async function originalById({ store }: Site, raw: Buffer): Promise<LogEntry | undefined> {
  const headers = headersOf(raw);
  const id = headerValue(headers, ID_HEADER);
  const entry = id && /^\w{20}$/.test(id) ? await store.log.get(id) : undefined;
  return entry?.messageId === columnText(headerValue(headers, "message-id") ?? "") ? entry : undefined;
}

/** `scan` is of the message itself, or of a forward that quotes it in `text`. */
export async function originalBySigns(
  { store, policy: { ownership } }: Site,
  reporter: string,
  scan: Scan,
  text = "",
): Promise<LogEntry | undefined> {
  const names = [scan.messageId, ...(scan.facts?.references ?? [])].filter(Boolean);
  const quoted = text.toLowerCase().match(/[\w.+=-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+/g) ?? [];
  const senders = [scan.from.address, ...quoted.slice(0, MAX_QUOTED_ADDRESSES)].filter((each) => each !== reporter);
  const hashes = scan.attachments?.map(({ sha256 }) => sha256) ?? [];
  const targets = new Set(scan.assessment.links.map(({ target }) => target));
  const subject = folded(`${scan.subject}\n${text}`);
  const signsIn = (entry: LogEntry): number =>
    [
      names.includes(entry.messageId),
      senders.includes(entry.from.address),
      entry.subject !== "" && subject.includes(folded(entry.subject)),
      areAlike(entry.fingerprint, scan.fingerprint ?? ""),
      entry.links.some((link) => targets.has(link)),
      entry.attachments.some(({ sha256 }) => hashes.includes(sha256)),
    ].filter(Boolean).length;

  // The first search finds old mail and mail to a list; the second, what a forward names nothing of.
  const searches = [
    [...names.map(nameKey), ...senders.map(senderKey), ...hashes.map(hashKey)],
    ownership.addressesOf(reporter).map(mailboxKey),
  ];
  const accounts = new Set(ownership.accountsOf(reporter));
  const wasSent = ({ result, outcomes }: LogEntry): boolean =>
    result === "accepted" &&
    outcomes.some(
      ({ mailbox, rule }) => rule !== "report" && ownership.accountsOf(mailbox).some((each) => accounts.has(each)),
    );
  let best = { entry: undefined as LogEntry | undefined, signs: LEAST_SIGNS - 1 };
  for (const keys of searches) {
    for (const entry of (await store.log.search({ keys, limit: CANDIDATES })).items) {
      const signs = signsIn(entry);
      if (signs > best.signs && wasSent(entry)) best = { entry, signs };
    }
  }
  return best.entry;
}
