// Adds users' reports of phishing, and the retraction of delivered mail. after-delivery.ts says what the columns mean.
import type { Kysely } from "kysely";
import type { StoreDialect } from "../dialect.js";
import { schemaBuilder } from "./schema-builder.js";

export async function addAfterDelivery(db: Kysely<unknown>, dialect: StoreDialect): Promise<void> {
  const { table, keyed, index } = schemaBuilder(db, dialect);
  const steps = [
    table("retractions", ["log_id", "account"], {
      log_id: "text",
      account: "text",
      state: "text",
      label: ["text", "null"],
      asked_by: "text",
      copies: "integer",
      attempts: "integer",
      due_at: ["bigint", "null"],
      lease_ends: "bigint",
      reply: "text",
      changed_at: "bigint",
    }),
    index("retractions", "due_at").where("due_at", "is not", null),
    index("retractions", "account", "due_at"),
    table("retracted_copies", ["held_id"], {
      held_id: "text",
      log_id: "text",
      account: "text",
      digest: "text",
      fingerprint: ["text", "null"],
      place: "text",
      top: "bytea",
    }),
    index("retracted_copies", "fingerprint").unique(),
    index("retracted_copies", "digest"),
    table("phishing_reports", ["id"], {
      id: "text",
      reporter: "text",
      log_id: ["text", "null"],
      fingerprint: "text",
      state: "text",
      closed_by: ["text", "null"],
      changed_at: "bigint",
      mail: "text",
      raw: "bytea",
    }),
    index("phishing_reports", "fingerprint").unique(),
    index("phishing_reports", "state", "id"),
    index("phishing_reports", "log_id"),
    keyed("listed_mail", ["log_id"], { log_id: "text" }),
  ];
  for (const step of steps) await step.execute();
}
