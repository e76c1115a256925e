// The tables for what happens after delivery, and their expiry.
import { deleteInBatches } from "./batches.js";
import { firstIdAt } from "./ids.js";
import type { LogEntry } from "./log.js";
import type { Database, Json, Label } from "./tables.js";

/** "absent" was looked for in every folder and not found. "restored" has been released since. */
export const RETRACTION_STATES = ["queued", "retracted", "absent", "failed", "restored"] as const;
export type RetractionState = (typeof RETRACTION_STATES)[number];

export const REPORT_STATES = ["open", "phishing", "harmless", "simulation"] as const;
export type ReportState = (typeof REPORT_STATES)[number];

/** Where and how a copy lay. */
export interface Place {
  /** The name under which the IMAP server knows the account. */
  readonly login: string;
  readonly folder: string;
  readonly flags: readonly string[];
  readonly arrivedAt: number;
}

/** What a message is compared by. */
export type Specimen = Pick<LogEntry, "from" | "subject" | "links" | "attachments" | "fingerprint">;

export interface ReportedMail extends Specimen {
  /** What the reporter wrote above an attached message. */
  readonly note: string;
}

export interface AfterDeliveryTables {
  /** One for each message and mailbox. */
  retractions: {
    log_id: string;
    /** Where the aliases end. */
    account: string;
    state: RetractionState;
    label: Label | null;
    asked_by: string;
    /** How many have been taken. */
    copies: number;
    attempts: number;
    /** When to try or look again; null once the state is final. */
    due_at: number | null;
    lease_ends: number;
    reply: string;
    /** When it came into its state. */
    changed_at: number;
  };
  /** What it takes, besides the held copy, to put a message back as it was. */
  retracted_copies: {
    held_id: string;
    log_id: string;
    account: string;
    /** Of the stored bytes, which the mailboxes of one delivery share. */
    digest: string;
    /** Of the account and all the bytes; null once the same copy has been taken anew. */
    fingerprint: string | null;
    place: Json<Place>;
    /** The headers that delivery into this mailbox put on top. */
    top: Buffer;
  };
  phishing_reports: {
    id: string;
    reporter: string;
    /** The original's entry, if it was found. */
    log_id: string | null;
    /** Of the reporter and the message. */
    fingerprint: string;
    state: ReportState;
    closed_by: string | null;
    changed_at: number;
    mail: Json<ReportedMail>;
    /** The attached message, or else the whole forward. */
    raw: Buffer;
  };
  /** Entries with a newly listed link, of which the administrators have been told. */
  listed_mail: { log_id: string };
}

/** Freeing a message takes time in proportion to its size. */
const REPORT_BATCH_ROWS = 20;

/** These go with the log's entries, and a retracted copy's place goes with the held copy. */
export async function expireAfterDelivery(db: Database, before: number, signal?: AbortSignal): Promise<void> {
  const oldest = firstIdAt(before);
  const expire = (table: "retractions" | "listed_mail" | "phishing_reports", column: "id" | "log_id", rows?: number) =>
    deleteInBatches(
      async (limit) => {
        const ids = db.selectFrom(table).select(column).where(column, "<", oldest).limit(limit);
        return Number((await db.deleteFrom(table).where(column, "in", ids).executeTakeFirstOrThrow()).numDeletedRows);
      },
      signal,
      rows,
    );
  await expire("retractions", "log_id");
  await expire("listed_mail", "log_id");
  await expire("phishing_reports", "id", REPORT_BATCH_ROWS);
  await db
    .deleteFrom("retracted_copies")
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("held_copies").select("id").whereRef("id", "=", "retracted_copies.held_id"))),
    )
    .execute();
}
