// A message's bytes are stored once, for all its copies in the quarantine and the outbox, and go with the last of them.
import type { Database } from "./tables.js";

/** Deletes those of these messages that no copy needs any more. */
export async function dropUnused(db: Database, messages: readonly string[]): Promise<void> {
  if (messages.length === 0) return;
  let unused = db.deleteFrom("held_messages").where("id", "in", [...new Set(messages)]);
  for (const copies of ["held_copies", "outbox"] as const) {
    unused = unused.where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom(copies).select("message").whereRef("message", "=", "held_messages.id"))),
    );
  }
  await unused.execute();
}
