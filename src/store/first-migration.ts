// The first released format of the store; tables.ts says what the columns mean. Never change a released migration.
import { type ColumnDataType, type CreateTableBuilder, type Kysely, sql } from "kysely";
import type { StoreDialect } from "./dialect.js";

type Columns = Readonly<Record<string, ColumnDataType | readonly [ColumnDataType, "null"]>>;
type Table = CreateTableBuilder<string, string>;

export async function createTables(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const typeOf = (type: ColumnDataType) => (type === "text" ? dialect.text : type);
  const table = (name: string, key: string[], columns: Columns): Table =>
    Object.entries(columns)
      .reduce<Table>(
        (built, [column, type]) =>
          typeof type === "string"
            ? built.addColumn(column, typeOf(type), (c) => c.notNull())
            : built.addColumn(column, typeOf(type[0])),
        db.schema.createTable(name),
      )
      .addPrimaryKeyConstraint(`${name}_key`, key);
  const keyed = (name: string, key: string[], columns: Columns): Table => dialect.keyed(table(name, key, columns));
  const index = (on: string, ...columns: string[]) =>
    db.schema.createIndex(`${on}_by_${columns[0]}`).on(on).columns(columns);

  const steps = [
    keyed("log", ["id"], {
      id: "text",
      result: "text",
      verdict: ["text", "null"],
      action: ["text", "null"],
      search: "text",
      search_to: "text",
    }),
    table("log_details", ["id"], {
      id: "text",
      message_id: "text",
      queue_id: "text",
      client: "text",
      sender: "text",
      from_name: "text",
      from_address: "text",
      subject: "text",
      size: "bigint",
      risk: ["double precision", "null"],
      lure: ["text", "null"],
      reply: "text",
      reasons: "text",
      authentication: "text",
      recipients: "text",
      outcomes: "text",
      links: "text",
    }),
    keyed("log_keys", ["day", "key", "log_id"], { day: "integer", key: "text", log_id: "text" }),
    keyed("counts", ["kind", "key", "hour"], { kind: "text", key: "text", hour: "integer", count: "bigint" }),
    keyed("senders", ["address"], { address: "text", known_from: "bigint", last_seen: "bigint" }),
    index("senders", "last_seen"),

    // The bytes come last, so that reading the other columns does not walk through them.
    table("held_messages", ["id"], {
      id: "text",
      message_id: "text",
      envelope: "text",
      trace: "text",
      authentication: "text",
      assessment: "text",
      raw: "bytea",
    }),
    table("held_copies", ["id"], {
      id: "text",
      message: "text",
      state: "text",
      fingerprint: ["text", "null"],
      claims: "integer",
      recipient: "text",
      mailbox: "text",
      verdict: "text",
      rule: "text",
      risk: "double precision",
      lure: ["text", "null"],
      reason_codes: "text",
      search: "text",
      sender: "text",
      from_name: "text",
      from_address: "text",
      subject: "text",
      size: "bigint",
      reasons: "text",
      requested_at: ["bigint", "null"],
      label: ["text", "null"],
      changed_at: "bigint",
      changed_by: ["text", "null"],
      reply: ["text", "null"],
      came_from: ["text", "null"],
    }).addForeignKeyConstraint("held_copies_message", ["message"], "held_messages", ["id"]),
    index("held_copies", "fingerprint").unique(),
    index("held_copies", "message"),
    index("held_copies", "state", "id"),
    index("held_copies", "mailbox", "id", "state", "requested_at"),
    db.schema
      .createIndex("held_copies_requested")
      .on("held_copies")
      .columns(["id", "state"])
      .where(sql.ref("requested_at"), "is not", null),
    index("held_copies", "came_from").where("came_from", "is not", null),
    table("outbox", ["id"], {
      id: "text",
      state: "text",
      held_id: ["text", "null"],
      sender: "text",
      recipient: "text",
      message_id: "text",
      attempts: "integer",
      due_at: "bigint",
      leased_until: "bigint",
      reply: ["text", "null"],
      raw: ["bytea", "null"],
    }),
    index("outbox", "state", "due_at"),

    table("settings", ["scope", "name"], {
      scope: "text",
      name: "text",
      value: "text",
      changed_at: "bigint",
      changed_by: "text",
    }),
    table("list_entries", ["id"], {
      id: "text",
      list: "text",
      scope: "text",
      sender: "text",
      network: "text",
      authority: "text",
      note: "text",
      added_by: "text",
    }),
    index("list_entries", "sender", "scope", "list", "network", "authority").unique(),
    table("released_senders", ["id"], {
      id: "text",
      scope: "text",
      sender: "text",
      lure: ["text", "null"],
      authority: "text",
      hosts: "text",
      codes: "text",
    }),
    keyed("marks", ["name"], { name: "text", value: "bigint" }),
    table("signing_keys", ["purpose"], { purpose: "text", secret: "bytea", created_at: "bigint" }),
    table("clicks", ["id"], {
      id: "text",
      target: "text",
      host: "text",
      log_id: "text",
      recipient: "text",
      client: "text",
      risk: "double precision",
      step: "text",
    }),
    index("clicks", "host", "id"),
    index("clicks", "log_id"),
  ];
  for (const step of steps) await step.execute();
}
