// Sends a message from the store, as a release or as recipients' own copy: under our trace, with the edits that those
// recipients are due, and otherwise byte for byte.

import { authservIdOf } from "../config/sections/dns.js";
import { MailError } from "../delivery/mail-error.js";
import { applyEdits, lineEndOf } from "../edit/apply-edits.js";
import type { Edit } from "../edit/edit.js";
import { createEditor, type Edition } from "../edit/editor.js";
import { removeForged } from "../edit/forged-headers.js";
import type { Policy } from "../live-policy/live-policy.js";
import type { Envelope } from "../mail/envelope.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import type { Rule } from "../policy/outcome.js";
import type { HeldCopy } from "../store/held-mail.js";
import type { OutboxItem } from "../store/outbox.js";
import { RELEASED_HEADER } from "../store/quarantine.js";
import { fromJson } from "../store/tables.js";
import type { PostParts } from "./post.js";
import { putBack } from "./retraction/put-back.js";

/** Their mail is held only if the next hop has refused it. */
const NEVER_EDITED: readonly Rule[] = ["exempt", "headers-only", "monitor"];

interface Order {
  readonly message: string;
  readonly logId: string;
  /** Undefined for outgoing mail, which is never edited. */
  readonly edition: Edition | undefined;
  readonly marks: readonly Edit[];
}

/** `send` may be called again, with a smaller message. */
export async function sendStored(
  item: OutboxItem,
  parts: PostParts,
  send: (raw: Buffer, envelope: Envelope) => Promise<string>,
): Promise<string> {
  const { config, store, rewriter, logger } = parts;
  const reply = item.held_id && (await putBack(item.held_id, parts));
  if (reply) return reply;
  const order = await orderOf(item, parts);
  const stored = order && (await store.quarantine.original(order.message));
  if (!stored) throw new MailError(554, "5.3.0", "The message is no longer in the store");
  const { raw, envelope } = stored;
  // An mbox separator is passed over only on the first line. Below the trace, it would end the headers.
  const top = splitHeaderBlock(raw).start > 0 ? 1 : 0;
  const trace = Buffer.from(stored.trace.replaceAll("\r\n", lineEndOf(raw)));
  const sendWith = (edits: readonly Edit[]): Promise<string> =>
    send(Buffer.concat(applyEdits(raw, [...order.marks, ...edits]).toSpliced(top, 0, trace)), envelope);
  if (!order.edition) return sendWith(removeForged(raw, splitHeaderBlock(raw), authservIdOf(config)));
  const editor = await createEditor({ config, clickKey: await store.keys.secret("click"), rewriter, logger });
  return editor.pass({ ...stored, logId: order.logId, traced: true }, order.edition, sendWith);
}

async function orderOf(item: OutboxItem, { store, policy }: PostParts): Promise<Order | undefined> {
  if (item.copy && item.message) {
    return { message: item.message, logId: item.log_id ?? "", edition: fromJson(item.copy).edition, marks: [] };
  }
  const copy = item.held_id ? await store.quarantine.get(item.held_id) : undefined;
  if (!copy) return undefined;
  if (copy.rule === "outgoing") return { message: copy.message, logId: copy.logId, edition: undefined, marks: [] };
  const marks = [{ kind: "add-header", name: RELEASED_HEADER, value: copy.id } as const];
  return { message: copy.message, logId: copy.logId, edition: editionOnRelease(copy, policy), marks };
}

function editionOnRelease({ recipient, mailbox, label, verdict, rule, reasons }: HeldCopy, policy: Policy): Edition {
  const { language } = policy.settingsFor(recipient);
  // Or a rule of the mailbox would file into Junk what a person has just vouched for.
  if (label === "legitimate") return { verdict: "clean", action: "deliver", language, reasons };
  const keepsBytes = NEVER_EDITED.includes(rule) || policy.ownership.holderOf(mailbox).passedOn;
  return { verdict, action: keepsBytes ? "deliver" : "rewrite", language, reasons, reader: recipient };
}
