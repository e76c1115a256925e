// Makes room in the outbox for recipients' own copies, and gives each held copy the ID of its entry in the log.
// The log gains the grounds on which the preview of thresholds replays a message.
import { type Kysely, sql } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

const PAGE_ROWS = 1000;

export async function addOwnCopies(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const { index } = schemaBuilder(db, dialect);
  const nullable = (table: string, column: string) => db.schema.alterTable(table).addColumn(column, dialect.text);
  const text = (table: string, column: string) =>
    db.schema.alterTable(table).addColumn(column, dialect.text, (added) => added.notNull().defaultTo(""));

  const steps = [
    // A node that still runs the last version would take an own copy for a letter without bytes, and give it up.
    // Under a new name, its attempts fail before that.
    db.schema.alterTable("outbox").renameColumn("leased_until", "lease_ends"),
    db.schema.alterTable("outbox").addColumn("claims", "integer", (added) => added.notNull().defaultTo(1)),
    text("outbox", "batch"),
    nullable("outbox", "message"),
    nullable("outbox", "log_id"),
    nullable("outbox", "fingerprint"),
    nullable("outbox", "copy"),
    text("held_copies", "log_id"),
    nullable("held_messages", "authenticated"),
    nullable("log_details", "grounds"),
    index("outbox", "batch"),
    index("outbox", "message").where("message", "is not", null),
    index("outbox", "fingerprint").unique(),
    index("held_copies", "log_id"),
  ];
  for (const step of steps) await step.execute();
  await sql`update outbox set batch = id`.execute(db);
  // This stays where the entry has expired.
  await sql`update held_copies set log_id = message`.execute(db);
  await findLogIds(db);
}

/** Until now only the log knew which copies belong to an entry. */
async function findLogIds(db: Kysely<unknown>): Promise<void> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const page: { rows: { id: string; outcomes: string }[] } = await sql<{ id: string; outcomes: string }>`
      select id, outcomes from log_details
      where id in (select id from log where id > ${after} and action = 'quarantine' order by id limit ${PAGE_ROWS})
      order by id`.execute(db);
    for (const { id, outcomes } of page.rows) {
      for (const { heldId } of JSON.parse(outcomes) as { heldId?: string }[]) {
        if (heldId) await sql`update held_copies set log_id = ${id} where id = ${heldId}`.execute(db);
      }
    }
    after = page.rows.at(-1)?.id;
  }
}
