// Reads the stream of events, for the API and the webhook alike.
import { firstIdIn } from "../store/access/audit.js";
import type { AccessTables } from "../store/access/tables.js";
import type { EventRow } from "../store/events.js";
import type { Store } from "../store/store.js";
import { fromJson } from "../store/tables.js";
import { auditEvent, clickEvent, type EcsEvent, verdictEvent } from "./ecs.js";

export interface Placed {
  readonly place: number;
  /** Undefined if its record has expired or been erased. */
  readonly event: EcsEvent | undefined;
}

const byId = <Row extends { id: string }>(rows: readonly Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [row.id, row]));

/** Oldest first. */
export async function eventsAfter(store: Store, place: number, limit: number): Promise<Placed[]> {
  const rows = (await store.events.after(place, limit)).map((row) => ({ ...row, about: fromJson(row.about) }));
  if (rows.length === 0) return [];
  const db = store.db.withTables<AccessTables>();
  // PostgreSQL has no empty `in`.
  const idsOf = (source: EventRow["source"]): string[] => [
    "",
    ...rows.flatMap((row) => (row.source === source ? row.id : [])),
  ];
  const clicks = byId(await db.selectFrom("clicks").selectAll().where("id", "in", idsOf("clicks")).execute());
  const audits = byId(await db.selectFrom("audit").selectAll().where("id", "in", idsOf("audit")).execute());
  const earlier = rows.flatMap(({ about }) => about.logId ?? []);
  const entries = byId(await store.log.getAll([...idsOf("log"), ...earlier]));
  const named = [...audits.values()].map(({ detail }) => firstIdIn(detail));
  const reports = byId(
    await db
      .selectFrom("phishing_reports")
      .select(["id", "mail"])
      .where("id", "in", ["", ...named])
      .execute(),
  );

  return rows.map(({ place, source, id, about }) => {
    const entry = entries.get(source === "log" ? id : (about.logId ?? ""));
    const [click, audit] = [clicks.get(id), audits.get(id)];
    if (source === "log") return { place, event: entry && verdictEvent(entry, about) };
    if (source === "clicks") return { place, event: click && clickEvent(click, entry) };
    const report = audit && reports.get(firstIdIn(audit.detail));
    return { place, event: audit && auditEvent(audit, about, entry, report && fromJson(report.mail)) };
  });
}
