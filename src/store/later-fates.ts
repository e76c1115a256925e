// What has become of logged mail since its entry was written: a held copy may have been released, and an own copy may
// wait, or be refused and held.
import { batchesOf, TURN_ROWS } from "./batches.js";
import type { LogEntry } from "./log.js";
import type { Database, HeldState, LoggedOutcome } from "./tables.js";

export async function withLaterFates(db: Database, entries: readonly LogEntry[]): Promise<LogEntry[]> {
  const ids = entries.map(({ id }) => id);
  if (ids.length === 0) return [];
  const fates = new Map<string, Partial<LoggedOutcome>>();
  const queued = db.selectFrom("outbox").select(["log_id", "recipient", "reply"]).where("state", "=", "queued");
  for (const { log_id, recipient, reply } of await queued.where("log_id", "in", ids).execute())
    fates.set(`${log_id} ${recipient}`, { waiting: reply ?? "" });
  const held = db
    .selectFrom("held_copies")
    .select(["log_id", "recipient", "id", "state"])
    .where("rule", "!=", "retracted")
    .orderBy("id");
  for (const { log_id, recipient, id, state: now } of await held.where("log_id", "in", ids).execute())
    fates.set(`${log_id} ${recipient}`, { action: "quarantine", heldId: id, now });

  // A message that comes again shares its copies, which then name the later entry.
  const shared = entries.flatMap(({ id, outcomes }) =>
    outcomes.flatMap(({ recipient, heldId }) => (heldId && !fates.has(`${id} ${recipient}`) ? heldId : [])),
  );
  const states = new Map<string | undefined, HeldState>();
  for (const some of batchesOf(shared, TURN_ROWS))
    for (const { id, state } of await held.where("id", "in", some).execute()) states.set(id, state);

  return entries.map((entry) => ({
    ...entry,
    outcomes: entry.outcomes.map((outcome) => ({
      ...outcome,
      ...(fates.get(`${entry.id} ${outcome.recipient}`) ?? (outcome.heldId && { now: states.get(outcome.heldId) })),
    })),
  }));
}
