// The tables as queries see them. Times are epoch milliseconds, IDs come from ids.ts and carry the row's time,
// and `Json<T>` is JSON in a text column. Nothing here depends on the kind of database.

import type { Kysely } from "kysely";
import type { Authenticated } from "../auth/authenticator.js";
import type { Ask } from "../detect/ask.js";
import type { Assessment } from "../detect/assessment.js";
import type { Authentication } from "../detect/context.js";
import type { Lure } from "../detect/lure.js";
import type { Reason, ReasonCode } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";
import type { Edition } from "../edit/editor.js";
import type { Dsn } from "../mail/dsn.js";
import type { Client, Envelope } from "../mail/envelope.js";
import type { DirectoryEntry } from "../policy/directory.js";
import type { Authority, ListName } from "../policy/list-entry.js";
import type { Action, Outcome, Rule } from "../policy/outcome.js";
import type { Grounds } from "../policy/similar-mail.js";
import type { SiteRule } from "../policy/site-rule.js";
import type { AttachmentNote } from "../scan/attachments.js";
import type { AfterDeliveryTables } from "./after-delivery.js";

export type Json<T> = string & { readonly holds: T };

export const toJson = <T>(value: T): Json<T> => JSON.stringify(value) as Json<T>;
export const fromJson = <T>(text: Json<T>): T => JSON.parse(text);

/** How the SMTP transaction ended: 2xx, 4xx or 5xx. */
export type Result = "accepted" | "deferred" | "refused";
/** "releasing" waits in the outbox; "confirmed" was judged to be phishing by a person. */
export const HELD_STATES = ["held", "releasing", "released", "confirmed"] as const;
export type HeldState = (typeof HELD_STATES)[number];
export type Label = "phishing" | "legitimate";
export type LoggedOutcome = Outcome & {
  readonly heldId?: string;
  /** While the recipient's own copy is in the outbox: what the next hop last said, or "". */
  readonly waiting?: string;
  /** Of the copy in the quarantine. Only `Log.get` and `withLaterFates` tell this and `waiting`. */
  readonly now?: HeldState | undefined;
};

export interface Traits {
  readonly attachments: readonly AttachmentNote[];
  /** Of the text; "" if that is too short. */
  readonly fingerprint: string;
  /** The probability of each, from 0.1 up. */
  readonly asks: Readonly<Partial<Record<Ask, number>>>;
  /** "" unless it differs from From. */
  readonly replyTo: string;
}

export interface OwnCopy {
  readonly edition: Edition;
  readonly dsn?: Dsn | undefined;
  readonly ifRefused: Tables["held_copies"];
}

export interface Tables extends AfterDeliveryTables {
  /** Only what a search filters by, so that a search reads few pages. */
  log: {
    id: string;
    result: Result;
    verdict: Verdict | null;
    action: Action | null;
    outgoing: 0 | 1;
    /** What an administrator has found the message to be. */
    label: Label | null;
    search: string;
    /** Apart, so that a user cannot search for who else got a blind copy. */
    search_to: string;
  };
  log_details: {
    id: string;
    message_id: string;
    queue_id: string;
    client: Json<Client | null>;
    sender: string;
    from_name: string;
    from_address: string;
    subject: string;
    size: number;
    risk: number | null;
    lure: Lure | null;
    reply: string;
    reasons: Json<readonly Reason[]>;
    authentication: Json<Authentication | null>;
    recipients: Json<readonly string[]>;
    outcomes: Json<readonly LoggedOutcome[]>;
    links: Json<readonly string[]>;
    grounds: Json<Grounds> | null;
    /** Without what is empty. */
    traits: Json<Partial<Traits>> | null;
  };
  /** Led by the day, so that writes touch only today's part of the index however long the log is. */
  log_keys: { day: number; key: string; log_id: string };
  /** Mail that only monitor-only mode let pass, under its entry's ID, with the strictest action that it was spared. */
  trial_mail: { id: string; action: Action; assessment: Json<Assessment>; raw: Buffer | null };
  counts: { kind: string; key: string; hour: number; count: number };

  held_messages: {
    id: string;
    message_id: string;
    envelope: Json<Envelope>;
    trace: string;
    authentication: Json<Authentication | null>;
    assessment: Json<Assessment>;
    raw: Buffer;
    /** What an ARC seal needs. */
    authenticated: Json<Authenticated> | null;
  };
  held_copies: {
    id: string;
    message: string;
    log_id: string;
    state: HeldState;
    /** Of sender, recipient and content; null once decided, as the same mail may then be held anew. */
    fingerprint: string | null;
    /** How many SMTP transactions rely on this copy. */
    claims: number;
    recipient: string;
    mailbox: string;
    verdict: Verdict;
    rule: Rule;
    risk: number;
    lure: Lure | null;
    /** Each code between spaces. */
    reason_codes: string;
    search: string;
    sender: string;
    from_name: string;
    from_address: string;
    subject: string;
    size: number;
    reasons: Json<readonly Reason[]>;
    requested_at: number | null;
    /** When a request for release was declined. A new row leaves it out. */
    declined_at?: number | null;
    label: Label | null;
    changed_at: number;
    changed_by: string | null;
    /** What the next hop said to the last attempt at release. */
    reply: string | null;
    /** The released copy that this one says it is. Only ever used to report a loop. */
    came_from: string | null;
  };
  outbox: {
    id: string;
    /** Items that get the same bytes have the same batch, and go in one transaction. */
    batch: string;
    state: "queued" | "sent" | "failed";
    /** Set for a release, whose bytes stay in the quarantine. */
    held_id: string | null;
    sender: string;
    recipient: string;
    message_id: string;
    /** Of a letter. */
    raw: Buffer | null;
    /** These two are set for an own copy, until it has left. Its bytes are in `held_messages`. */
    message: string | null;
    copy: Json<OwnCopy> | null;
    log_id: string | null;
    /** Of an own copy whose client may not have had its 250, so that a retry finds it, even once it is sent. */
    fingerprint: string | null;
    /** How many SMTP transactions rely on it. */
    claims: number;
    attempts: number;
    /** When to try next or, once sent or failed, when that was. */
    due_at: number;
    /** Until then an attempt is under way, and no other may start. */
    lease_ends: number;
    reply: string | null;
  };

  settings: { scope: string; name: string; value: Json<unknown>; changed_at: number; changed_by: string };
  list_entries: {
    id: string;
    list: ListName;
    scope: string;
    sender: string;
    network: string;
    authority: Authority;
    note: string;
    added_by: string;
  };
  released_senders: {
    id: string;
    scope: string;
    sender: string;
    authority: Authority;
    lure: Lure | null;
    hosts: Json<readonly string[]>;
    codes: Json<readonly ReasonCode[]>;
  };
  site_rules: { id: string; rule: Json<SiteRule>; changed_by: string };
  directory: { key: string; entry: Json<DirectoryEntry> };
  /** Numbers that only rise: the revision of the settings, and up to when each report has been sent. */
  marks: { name: string; value: number };
  signing_keys: { purpose: string; secret: Buffer; created_at: number };
  clicks: {
    id: string;
    target: string;
    host: string;
    log_id: string;
    recipient: string;
    client: string;
    risk: number;
    step: "shown" | "continued" | "blocked";
  };
}

export type Database = Kysely<Tables>;
