// The audit log: who did what, from where. Entries are only ever added, and dropped when they are old.
import type { Kysely } from "kysely";
import { DAY_MS } from "../../time.js";
import { wholeText } from "../column-text.js";
import type { About, Events } from "../events.js";
import { firstIdAt, newId, timeOf } from "../ids.js";
import { type Page, type PageRequest, readPage } from "../paging.js";
import type { Store } from "../store.js";
import { columnText, contains, searchText, searchWords } from "../text.js";
import type { AccessTables } from "./tables.js";

const KEPT_MS = 365 * DAY_MS;
const WINDOW_ROWS = 10_000;

export interface Actor {
  readonly holder: string;
  /** An IP address, or "" on the command line. */
  readonly client: string;
}

interface AuditEntry extends Actor {
  readonly id: string;
  readonly at: number;
  readonly action: string;
  readonly detail: string;
}

/** An import names thousands of entries, and `searchText` reads only the start of each part. */
export const auditSearchText = ({ holder, client }: Actor, action: string, detail: string): string =>
  searchText(holder, client, action, ...(detail.match(/.{1,900}(?:\s|$)|.{900}/gs) ?? []));

/** A detail about a held copy, a log entry or a report has that one's ID before any other. */
export const firstIdIn = (detail: string): string => /(?<![^ ])[01][\da-v]{19}(?=[ ,]|$)/.exec(detail)?.[0] ?? "";

export class Audit {
  private readonly db: Kysely<AccessTables>;
  private readonly events: Events;

  constructor(store: Pick<Store, "db" | "events">) {
    this.events = store.events;
    this.db = store.db.withTables<AccessTables>() as unknown as Kysely<AccessTables>;
  }

  /** `about` names the message that was acted on, for the stream of events. */
  async record({ holder, client }: Actor, action: string, detail = "", about?: About): Promise<void> {
    const text = { holder: columnText(holder), client: columnText(client), action, detail: wholeText(detail) };
    const row = { id: newId(), ...text, search: auditSearchText({ holder, client }, action, detail) };
    await this.events.alongside({ source: "audit", id: row.id, about }, (db) =>
      db.withTables<AccessTables>().insertInto("audit").values(row).execute(),
    );
  }

  search(query: PageRequest & { search?: string }): Promise<Page<AuditEntry>> {
    return readPage(query, async ({ from, before }, limit) => {
      const range = this.db.selectFrom("audit").where("id", ">=", from).where("id", "<", before).orderBy("id", "desc");
      const edge = await range.select("id").limit(1).offset(WINDOW_ROWS).executeTakeFirst();
      let matching = range.select(["id", "holder", "client", "action", "detail"]).where("id", ">=", edge?.id ?? from);
      for (const word of searchWords(query.search)) matching = matching.where(contains("search", word));
      const rows = await matching.limit(limit).execute();
      return { matches: rows.map((row) => ({ ...row, at: timeOf(row.id) })), edge: edge?.id };
    });
  }

  async deleteOld(now: number): Promise<void> {
    await this.db
      .deleteFrom("audit")
      .where("id", "<", firstIdAt(now - KEPT_MS))
      .execute();
  }
}
