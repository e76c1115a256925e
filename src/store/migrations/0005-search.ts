// Gives log entries their attachments, requests and fingerprint, and indexes what is stored already as new mail is:
// by link host, sender's domain and lure, and by words without their accents. It counts targets anew, by the hour,
// and makes room for declined requests, labels on log entries, and the mail of a trial.
import { type Kysely, sql } from "kysely";
import { countsInsert, Tally } from "../counts.js";
import type { StoreDialect } from "../dialect.js";
import { timeOf } from "../ids.js";
import { dayOf, hostsIn, keysOf, targetKey, targetsOf } from "../log-keys.js";
import { PreparedInsert } from "../prepared-insert.js";
import { type Database, fromJson, type Tables } from "../tables.js";
import { searchText } from "../text.js";
import { schemaBuilder } from "./schema-builder.js";

const PAGE_ROWS = 1000;

export async function indexForSearch(any: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const { table, index } = schemaBuilder(any, dialect);
  const steps = [
    any.schema.alterTable("log_details").addColumn("traits", dialect.text),
    any.schema.alterTable("held_copies").addColumn("declined_at", "bigint"),
    any.schema.alterTable("log").addColumn("outgoing", "integer", (added) => added.notNull().defaultTo(0)),
    any.schema.alterTable("log").addColumn("label", dialect.text),
    index("log", "label", "id").where("label", "is not", null),
    table("trial_mail", ["id"], { id: "text", action: "text", assessment: "text", raw: ["bytea", "null"] }),
    index("trial_mail", "action", "id"),
  ];
  for (const step of steps) await step.execute();
  const db = any as Database;
  await indexLog(db);
  await indexHeldMail(db);
  for (const [table, column] of [
    ["log", "search"],
    ["log", "search_to"],
    ["audit", "search"],
  ] as const)
    await fold(db, table, column);
}

/** `read` gives the rows after an ID, in order. */
async function* pagesOf<Row extends { id: string }>(read: (after: string) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await read(""); rows.length > 0; rows = await read(rows.at(-1)?.id ?? "")) yield rows;
}

async function indexLog(db: Database): Promise<void> {
  await db.deleteFrom("log_keys").execute();
  await db.deleteFrom("counts").where("kind", "=", "target").execute();
  const counts = countsInsert(db);
  const insert = new PreparedInsert((rows: Tables["log_keys"][]) => db.insertInto("log_keys").values(rows));
  const details = db
    .selectFrom("log_details")
    .innerJoin("log", "log.id", "log_details.id")
    .selectAll("log_details")
    .select("result")
    .orderBy("log_details.id")
    .limit(PAGE_ROWS);
  for await (const rows of pagesOf((after) =>
    details.where("log_details.id", ">", after).where("log.id", ">", after).execute(),
  )) {
    const tally = new Tally();
    const keys = rows.flatMap(({ id, reply, lure, ...row }) => {
      const outcomes = fromJson(row.outcomes);
      const judged = outcomes.map(({ mailbox }) => mailbox);
      const mailboxes = judged.length > 0 ? judged : fromJson(row.recipients);
      const [names, senders] = [
        [row.message_id, row.queue_id],
        [row.from_address, row.sender],
      ];
      const own = keysOf({ names, reply, senders, mailboxes, links: fromJson(row.links), lure });
      for (const mailbox of row.result === "deferred" ? [] : targetsOf(outcomes)) {
        tally.add("target", mailbox, timeOf(id));
        own.add(targetKey(mailbox));
      }
      return [...own].map((key) => ({ day: dayOf(timeOf(id)), key, log_id: id }));
    });
    await insert.run(db, keys);
    await counts.run(db, tally.rows);
  }
}

async function indexHeldMail(db: Database): Promise<void> {
  const copies = db
    .selectFrom("held_copies")
    .innerJoin("held_messages", "held_messages.id", "held_copies.message")
    .select(["held_copies.id", "search", "assessment"])
    .orderBy("held_copies.id")
    .limit(PAGE_ROWS / 10);
  for await (const rows of pagesOf((after) => copies.where("held_copies.id", ">", after).execute())) {
    for (const { id, search, assessment } of rows) {
      const hosts = hostsIn(fromJson(assessment).links.map(({ target }) => target));
      const text = searchText(...search.split("\n"), hosts.join(" "));
      await db.updateTable("held_copies").set({ search: text }).where("id", "=", id).execute();
    }
  }
}

async function fold(db: Database, table: string, column: string): Promise<void> {
  const [from, named] = [sql.table(table), sql.ref(column)];
  const read = (after: string) =>
    sql<{
      id: string;
      text: string;
    }>`select id, ${named} as text from ${from} where id > ${after} order by id limit ${PAGE_ROWS}`.execute(db);
  for await (const rows of pagesOf(async (after) => (await read(after)).rows)) {
    for (const { id, text } of rows) {
      const plain = searchText(...text.split("\n"));
      if (plain !== text) await sql`update ${from} set ${named} = ${plain} where id = ${id}`.execute(db);
    }
  }
}
