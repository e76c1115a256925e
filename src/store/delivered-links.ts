// Goes through the log from the oldest entry on, for mail with links that reached somebody, and the clicks on them.
// Mail that was held counts for those to whom it has been released.
import { batchesOf } from "./batches.js";
import { timeOf } from "./ids.js";
import { type Database, fromJson } from "./tables.js";

const PAGE_ROWS = 1000;

export interface Delivered {
  readonly id: string;
  readonly at: number;
  readonly messageId: string;
  readonly from: string;
  readonly subject: string;
  readonly recipients: readonly string[];
  readonly links: readonly string[];
  readonly clicks: readonly { target: string; recipient: string; client: string; at: number }[];
}

export interface DeliveredPage {
  readonly messages: readonly Delivered[];
  /** How many entries were read for these, and the last of them. */
  readonly entries: number;
  readonly last: string;
}

/** Undefined at the end of the log. */
export async function deliveredAfter(db: Database, after: string): Promise<DeliveredPage | undefined> {
  const rows = await db
    .selectFrom("log")
    .innerJoin("log_details", "log_details.id", "log.id")
    .select(["log.id", "result", "message_id", "sender", "from_address", "subject", "outcomes", "links"])
    .where("log.id", ">", after)
    .where("log_details.id", ">", after)
    .orderBy("log.id")
    .limit(PAGE_ROWS)
    .execute();
  const last = rows.at(-1)?.id;
  if (last === undefined) return undefined;

  const accepted = rows.flatMap((row) =>
    row.result === "accepted" ? { ...row, outcomes: fromJson(row.outcomes) } : [],
  );
  const released = await releasedAmong(
    db,
    accepted.flatMap(({ outcomes }) => outcomes.flatMap(({ heldId }) => heldId ?? [])),
  );
  const clicks = new Map<string, Delivered["clicks"][number][]>();
  const clicked = db.selectFrom("clicks").selectAll().where("log_id", ">", after).where("log_id", "<=", last);
  for (const { id, log_id, target, recipient, client } of await clicked.where("step", "=", "continued").execute()) {
    const click = { target, recipient, client, at: timeOf(id) };
    if (!clicks.get(log_id)?.push(click)) clicks.set(log_id, [click]);
  }

  const messages = accepted.flatMap(({ id, outcomes, ...row }) => {
    const reached = outcomes.filter(({ action, heldId = "" }) => action !== "quarantine" || released.has(heldId));
    if (reached.length === 0) return [];
    return {
      id,
      at: timeOf(id),
      messageId: row.message_id,
      from: row.from_address || row.sender,
      subject: row.subject,
      recipients: reached.map(({ recipient }) => recipient),
      links: fromJson(row.links),
      clicks: clicks.get(id)?.sort((a, b) => a.at - b.at) ?? [],
    };
  });
  return { messages, entries: rows.length, last };
}

async function releasedAmong(db: Database, ids: readonly string[]): Promise<Set<string>> {
  const released = new Set<string>();
  for (const some of batchesOf(ids, PAGE_ROWS)) {
    const copies = db.selectFrom("held_copies").select("id").where("id", "in", some);
    for (const { id } of await copies.where("state", "in", ["releasing", "released"]).execute()) released.add(id);
  }
  return released;
}
