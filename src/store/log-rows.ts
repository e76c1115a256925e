// Turns what happened to one message into the rows, search keys and counts that record it.

import type { JudgedLink } from "../detect/assessment.js";
import type { Authentication } from "../detect/context.js";
import { VERDICTS } from "../detect/verdict.js";
import type { Envelope } from "../mail/envelope.js";
import { ACTIONS, type Outcome } from "../policy/outcome.js";
import { groundsOf } from "../policy/similar-mail.js";
import type { Scan } from "../scan/scanner.js";
import { riskBucket, Tally } from "./counts.js";
import type { NewEvent } from "./events.js";
import { newId, timeOf } from "./ids.js";
import { dayOf, keysOf, targetKey, targetsOf, trialKey } from "./log-keys.js";
import type { Hold } from "./quarantine.js";
import { type LoggedOutcome, type Result, type Tables, type Traits, toJson } from "./tables.js";
import { columnText, keyText, searchText } from "./text.js";

/** Whole targets are kept up to this, riskiest first; of the rest, only where they lead. */
const WHOLE_TARGET_CHARS = 1500;
const MAX_LINK_HOSTS = 200;

export interface LogInput {
  /** From `newId`, if the message needed its ID before it was logged. */
  readonly id?: string | undefined;
  readonly envelope: Envelope;
  readonly size: number;
  /** Kept only where monitor-only mode has let the message pass. */
  readonly raw?: Buffer | undefined;
  readonly result: Result;
  /** What the next hop said, or else what we told the client. */
  readonly reply?: string | undefined;
  readonly scan?: Scan | undefined;
  readonly authentication?: Authentication | undefined;
  readonly outcomes?: readonly Outcome[] | undefined;
  readonly hold?: Hold | undefined;
  /** Mail from the site's own users. */
  readonly outgoing?: boolean | undefined;
}

function traitsOf({ attachments, fingerprint, facts }: Scan): Partial<Traits> {
  const asks = Object.entries(facts?.asks ?? {}).map(([ask, { probability }]) => [
    ask,
    Math.floor(probability * 100) / 100,
  ]);
  return {
    ...(attachments?.length && { attachments }),
    ...(fingerprint && { fingerprint }),
    ...(asks.length > 0 && { asks: Object.fromEntries(asks) }),
    ...(facts?.replyTo && { replyTo: keyText(facts.replyTo.address) }),
  };
}

export function keptTargets(links: readonly JudgedLink[]): string[] {
  const kept = new Set<string>();
  const origins = new Set<string>();
  let room = WHOLE_TARGET_CHARS;
  for (const { target } of links.toSorted((a, b) => b.risk - a.risk)) {
    // A target is a normalised URL, so a slash ends its origin.
    const origin = target.slice(0, target.indexOf("/", "https://".length) + 1) || target;
    if (target.length <= room && !kept.has(target)) {
      kept.add(target);
      room -= target.length;
    } else if (!origins.has(origin)) kept.add(columnText(origin));
    if (origins.add(origin).size >= MAX_LINK_HOSTS) break;
  }
  return [...kept];
}

function withHeldIds(outcomes: readonly Outcome[], { copies }: Hold): LoggedOutcome[] {
  const ids = new Map(copies.map((copy) => [copy.recipient, copy.id]));
  return outcomes.map((outcome) => ({ ...outcome, heldId: ids.get(outcome.recipient) }));
}

/** Entries that will be written together. Keeps nothing of a message but its rows, and trial mail. */
export class LogBatch {
  readonly log: Tables["log"][] = [];
  readonly details: Tables["log_details"][] = [];
  readonly keys: Tables["log_keys"][] = [];
  readonly tally = new Tally();
  readonly trialMail: Tables["trial_mail"][] = [];
  trialBytes = 0;

  /** Deferred mail has no verdict that lasts: it comes again. */
  events(): NewEvent[] {
    return this.log.flatMap(({ id, result, outgoing }) =>
      result === "deferred" ? [] : { source: "log", id, about: { outgoing: outgoing === 1 || undefined } },
    );
  }

  add(input: LogInput): void {
    const { envelope, scan, result, outcomes = [], id = newId() } = input;
    const at = timeOf(id);
    const from = scan?.from ?? { name: "", address: "" };
    const subject = scan?.subject ?? "";
    const verdict = VERDICTS.findLast((band) => outcomes.some((outcome) => outcome.verdict === band)) ?? null;
    const action = ACTIONS.findLast((kind) => outcomes.some((outcome) => outcome.action === kind)) ?? null;

    const grounds = scan && groundsOf(scan.assessment);

    const links = keptTargets(scan?.assessment.links ?? []);
    const files = scan?.attachments?.map(({ name }) => name).join(" ") ?? "";
    const search = searchText(subject, from.name, from.address || envelope.sender, files);
    const search_to = searchText(envelope.recipients.join(" "));
    this.log.push({ id, result, verdict, action, outgoing: input.outgoing ? 1 : 0, label: null, search, search_to });
    this.details.push({
      id,
      message_id: columnText(scan?.messageId ?? ""),
      queue_id: columnText(envelope.queueId ?? ""),
      client: toJson(envelope.client ?? null),
      sender: columnText(envelope.sender),
      from_name: columnText(from.name),
      from_address: columnText(from.address),
      subject: columnText(subject),
      size: input.size,
      risk: scan?.assessment.risk ?? null,
      lure: scan?.assessment.lure ?? null,
      reply: columnText(input.reply ?? ""),
      reasons: toJson(scan?.assessment.reasons ?? []),
      authentication: toJson(input.authentication ?? null),
      recipients: toJson(envelope.recipients),
      outcomes: toJson(input.hold ? withHeldIds(outcomes, input.hold) : outcomes),
      links: toJson(links),
      grounds: grounds ? toJson(grounds) : null,
      traits: scan ? toJson(traitsOf(scan)) : null,
    });

    const keys = keysOf({
      names: [scan?.messageId, envelope.queueId],
      reply: input.reply,
      senders: [from.address, envelope.sender],
      mailboxes: outcomes.length > 0 ? outcomes.map((outcome) => outcome.mailbox) : envelope.recipients,
      links,
      lure: scan?.assessment.lure,
      attachments: scan?.attachments,
      fingerprint: scan?.fingerprint,
    });
    const index = (key: string): unknown => this.keys.push({ day: dayOf(at), key, log_id: id });
    for (const key of keys) index(key);

    const spared = ACTIONS.findLast((kind) => outcomes.some(({ enforced }) => enforced?.action === kind));
    if (spared && scan && result === "accepted") {
      this.trialMail.push({ id, action: spared, assessment: toJson(scan.assessment), raw: input.raw ?? null });
      this.trialBytes += input.raw?.length ?? 0;
      index(trialKey(spared));
    }

    // The counts are of incoming mail. Deferred mail comes again, and is counted then.
    if (input.outgoing || !scan || !verdict || !action || result === "deferred") return;
    const { risk, lure } = scan.assessment;
    this.tally.add("verdict", verdict, at);
    this.tally.add("action", action, at);
    this.tally.add("risk", `${riskBucket(risk)}`, at);
    if (lure && verdict !== "clean") this.tally.add("lure", lure, at);
    for (const mailbox of targetsOf(outcomes)) {
      this.tally.add("target", mailbox, at);
      index(targetKey(mailbox));
    }
  }
}
