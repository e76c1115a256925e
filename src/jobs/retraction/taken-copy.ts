// Makes a held copy of what was found in a mailbox. Its judgement is the log's, as the bytes now carry our own warnings.
import { probability } from "../../detect/fusion.js";
import { splitHeaderBlock } from "../../mail/header-block.js";
import { ledBy } from "../../policy/reasons.js";
import type { LogEntry } from "../../store/log.js";
import type { Retraction, Taken } from "../../store/retractions.js";
import { linkModelOf } from "../link-model.js";
import type { PostParts } from "../post.js";
import type { Copy } from "./imap-session.js";

const DELIVERY_HEADERS = ["return-path", "delivered-to", "x-original-to"];

/** Below the headers of the last step, all mailboxes have the same bytes, which are then stored once. */
function endOfDeliveryHeaders(raw: Buffer): number {
  const first = splitHeaderBlock(raw).fields.find(
    ({ name, value }) =>
      !DELIVERY_HEADERS.includes(name) && !(name === "received" && / with LMTP/.test(value.replace(/\s+/g, " "))),
  );
  return first?.start ?? 0;
}

export async function takenCopy(
  { config, policy }: Pick<PostParts, "config" | "policy">,
  entry: LogEntry,
  { account, label }: Retraction,
  { raw, place }: Copy,
): Promise<Taken> {
  const model = await linkModelOf(config);
  const links = entry.links.map((target) => {
    const risk = probability(model.score(target, config.domains));
    return { url: target, target, text: "", foundIn: "text", hidden: false, risk };
  });
  const { from, subject, messageId, lure, attachments, envelope, authentication } = entry;
  const mailbox = policy.ownership.holderOf(account).owner ?? account;
  const reasons = ledBy({ code: "retracted", evidence: { mailbox }, weight: 0 }, entry.reasons);
  const judged = { risk: entry.risk ?? 0, lure, reasons, contributions: reasons, sentences: [], links };
  const verdict = label || entry.verdict === "phishing" ? "phishing" : "suspicious";
  const cut = endOfDeliveryHeaders(raw);
  return {
    held: {
      logId: entry.id,
      envelope,
      raw: raw.subarray(cut),
      trace: "",
      scan: { from, subject, messageId, attachments, assessment: { ...judged, action: lure ?? "caution" } },
      authentication,
      outcomes: [{ recipient: mailbox, mailbox, verdict, action: "quarantine", rule: "retracted" }],
    },
    top: raw.subarray(0, cut),
    place,
  };
}
