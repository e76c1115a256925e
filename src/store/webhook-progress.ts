// How far the webhook has got with the events. An attempt is leased, so that one node makes it, and one that dies is
// made again.
import type { Kysely } from "kysely";
import type { Database } from "./tables.js";

export interface WebhookProgress {
  readonly name: string;
  /** The place of the last event that the receiver has taken. */
  readonly sent: number;
  /** The last place of a batch that failed, so that its retry is the same batch. */
  readonly pending: number;
  /** When the next attempt may begin. */
  readonly due_at: number;
  /** These three are of the failures since the last success. */
  readonly failures: number;
  readonly failing_since: number;
  readonly cause: string;
}

type Tables = Kysely<{ webhooks: WebhookProgress }>;
const tablesOf = (db: Database): Tables => db as unknown as Tables;

export const NO_FAILURES = { pending: 0, failures: 0, failing_since: 0, cause: "" } as const;
const AT_FIRST: WebhookProgress = { name: "events", sent: 0, due_at: 0, ...NO_FAILURES };

export async function readProgress(db: Database): Promise<WebhookProgress> {
  return (await tablesOf(db).selectFrom("webhooks").selectAll().executeTakeFirst()) ?? AT_FIRST;
}

/** Undefined if another node has changed the progress since it was `seen`. */
export function changeProgress(
  db: Database,
  seen: WebhookProgress,
  changes: Partial<WebhookProgress>,
): Promise<WebhookProgress | undefined> {
  return tablesOf(db)
    .insertInto("webhooks")
    .values({ ...seen, ...changes })
    .onConflict((conflict) =>
      conflict
        .column("name")
        .doUpdateSet(changes)
        .where("webhooks.due_at", "=", seen.due_at)
        .where("webhooks.sent", "=", seen.sent),
    )
    .returningAll()
    .executeTakeFirst();
}
