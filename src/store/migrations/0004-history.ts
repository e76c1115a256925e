// Replaces the table of known addresses with the site's history. The old table did not say how an address became
// known, so each is kept as "earlier": no stranger, but not a firm whose name is protected.
import type { Kysely } from "kysely";
import { batchesOf } from "../batches.js";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

type Tables = {
  senders: { address: string; known_from: number; last_seen: number };
  history: { key: string; record: string; until: number };
};

export async function createHistory(any: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const { keyed, index } = schemaBuilder(any, dialect);
  await keyed("history", ["key"], { key: "text", record: "text", until: "integer" }).execute();
  await index("history", "until").execute();

  const db = any as Kysely<Tables>;
  const dayOf = (at: number): number => Math.floor(at / 86_400_000);
  for (let after: string | undefined = ""; after !== undefined; ) {
    const senders: Tables["senders"][] = await db
      .selectFrom("senders")
      .selectAll()
      .where("address", ">", after)
      .orderBy("address")
      .limit(5000)
      .execute();
    const rows = senders.map(({ address, known_from, last_seen }) => {
      const at = address.lastIndexOf("@");
      const days = [...new Set([dayOf(Math.min(known_from, last_seen)), dayOf(last_seen)])];
      const key = `a:${address
        .slice(at + 1)
        .split(".")
        .reverse()
        .join(".")}@${address.slice(0, Math.max(0, at))}`;
      return { key, record: JSON.stringify({ mail: [["earlier", days]] }), until: dayOf(last_seen) + 400 };
    });
    for (const batch of batchesOf(rows, 250))
      await db
        .insertInto("history")
        .values(batch)
        .onConflict((each) => each.doNothing())
        .execute();
    after = senders.at(-1)?.address;
  }
  await db.schema.dropTable("senders").execute();
}
