// Gives log entries their attachments, requests and fingerprint, and indexes what is stored already as new mail is:
// by link host, sender's domain and lure, and by words without their accents. A request for release can be declined.
import { type Kysely, sql } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { timeOf } from "../ids.js";
import { dayOf, hostsIn, keysOf } from "../log-keys.js";
import { PreparedInsert } from "../prepared-insert.js";
import { type Database, fromJson, type Tables } from "../tables.js";
import { searchText } from "../text.js";

const PAGE_ROWS = 1000;

export async function indexForSearch(any: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  await any.schema.alterTable("log_details").addColumn("traits", dialect.text).execute();
  await any.schema.alterTable("held_copies").addColumn("declined_at", "bigint").execute();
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
  const insert = new PreparedInsert((rows: Tables["log_keys"][]) => db.insertInto("log_keys").values(rows));
  const details = db.selectFrom("log_details").selectAll().orderBy("id").limit(PAGE_ROWS);
  for await (const rows of pagesOf((after) => details.where("id", ">", after).execute())) {
    const keys = rows.flatMap(({ id, reply, lure, ...row }) => {
      const judged = fromJson(row.outcomes).map(({ mailbox }) => mailbox);
      const mailboxes = judged.length > 0 ? judged : fromJson(row.recipients);
      const [names, senders] = [
        [row.message_id, row.queue_id],
        [row.from_address, row.sender],
      ];
      const own = keysOf({ names, reply, senders, mailboxes, links: fromJson(row.links), lure });
      return [...own].map((key) => ({ day: dayOf(timeOf(id)), key, log_id: id }));
    });
    await insert.run(db, keys);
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
