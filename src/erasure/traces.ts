// Reads the whole store for a person, a page at a time so that mail keeps flowing. Showing, exporting and erasing all
// start from what it finds.
import { setImmediate as breathe } from "node:timers/promises";
import { type Kysely, type SqlBool, sql } from "kysely";
import { HashedKeys } from "../history/keys.js";
import type { Store } from "../store/store.js";
import type { Person } from "./person.js";
import { type Known, TABLE_RULES, type TableRule, type Treatment, textsWithout } from "./tables.js";

const PAGE_ROWS = 1000;
const BULKY_PAGE_ROWS = 8;

export type Row = Record<string, unknown>;
export type AnyTables = Kysely<Record<string, Row>>;

export interface Trace extends Treatment<Row> {
  readonly table: string;
  readonly rule: TableRule<Row>;
  readonly row: Row;
}

async function* pagesOf(db: AnyTables, table: string, { key, isBulky }: TableRule<Row>): AsyncGenerator<Row[]> {
  const all = db
    .selectFrom(table)
    .selectAll()
    .limit(isBulky ? BULKY_PAGE_ROWS : PAGE_ROWS);
  const ordered = key.reduce((query, column) => query.orderBy(column), all);
  const columns = sql.join(key.map((column) => sql.ref(column)));
  for (let rows = await ordered.execute(); rows.length > 0; await breathe()) {
    yield rows;
    const last = sql.join(key.map((column) => rows.at(-1)?.[column]));
    rows = await ordered.where(sql<SqlBool>`(${columns}) > (${last})`).execute();
  }
}

const isNamedIn = (person: Person, row: Row): boolean => Object.values(row).some((value) => person.isIn(value));

export async function* tracesOf(store: Store, person: Person): AsyncGenerator<Trace> {
  await store.log.flush();
  const db = store.db as unknown as AnyTables;
  const naming = new Set<string>();
  for await (const rows of pagesOf(db, "held_messages", { key: ["id"], isBulky: true })) {
    for (const { id, raw, assessment } of rows) if (person.isIn(raw) || person.isIn(assessment)) naming.add(String(id));
  }
  const hashed = new HashedKeys(await store.keys.secret("history"));
  const hashes = person.addresses.map((address) => hashed.hash(address));
  const known: Known = {
    person,
    hashes,
    naming,
    goneIds: new Set(),
    keptIds: new Set(),
    leftRecipients: new Map(),
    needed: new Set(),
  };

  for (const [table, rule] of Object.entries(TABLE_RULES) as [string, TableRule<Row> | "impersonal"][]) {
    if (rule === "impersonal") continue;
    for await (const rows of pagesOf(db, table, rule)) {
      for (const row of rows) {
        const isNamed = isNamedIn(person, row);
        const treatment: Treatment<Row> | false = rule.treat?.(row, known, isNamed) || (isNamed && { step: "edit" });
        if (!treatment) continue;
        const changes = treatment.changes ?? (treatment.step === "edit" ? textsWithout(person, row) : undefined);
        yield { kind: rule.kind, ...treatment, changes, table, rule, row };
      }
    }
  }
}
