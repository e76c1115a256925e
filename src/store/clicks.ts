// Clicks on rewritten links, kept so that an administrator can learn who followed a link that turns out to be bad.
import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Events } from "./events.js";
import { newId, timeOf } from "./ids.js";
import type { MailboxesOf } from "./log-terms.js";
import { type Page, type PageRequest, readPage } from "./paging.js";
import { searchTerms, type Term, typedHost } from "./search-terms.js";
import type { Database, Tables } from "./tables.js";
import { columnText, contains, keyText, literally } from "./text.js";

const WINDOW_ROWS = 10_000;

export interface Click {
  /** An absolute URL. */
  readonly target: string;
  /** The message's ID in the log, which may have expired. */
  readonly logId: string;
  /** "" if the message had several. */
  readonly recipient: string;
  /** The browser's IP address. */
  readonly client: string;
  readonly risk: number;
  readonly step: Tables["clicks"]["step"];
}

const [READER, TARGET] = [sql`lower(recipient)`, sql`lower(target)`];

function meets({ field, text }: Term, mailboxesOf: MailboxesOf = () => []): RawBuilder<SqlBool> {
  const host = field === "to" || field === "phrase" ? "" : typedHost(text);
  const onHost = sql<SqlBool>`(host = ${host} or host like ${`%.${literally(host)}`} escape '!')`;
  const path = /^(?:\w+:\/\/)?[^/]+(\/.+)/.exec(text)?.[1];
  if (host && path) return sql`(${onHost} and ${contains(TARGET, path)})`;
  if (host && field === "link") return onHost;
  if (host) return sql`(${onHost} or client = ${columnText(text)} or ${contains(READER, text)})`;
  if (!text.includes("@")) return sql`(${contains(READER, text)} or ${contains(TARGET, text)})`;
  // The click names its reader as the envelope did, with any extension.
  const readers = [text, ...mailboxesOf(text)].map(keyText).map((address) => {
    const extended = literally(address).replace("@", "+%@");
    return sql`${READER} = ${address} or ${READER} like ${extended} escape '!'`;
  });
  return sql`(${sql.join(readers, sql` or `)})`;
}

export class Clicks {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  async record({ target, logId, recipient, client, risk, step }: Click): Promise<void> {
    const text = {
      target: columnText(target),
      log_id: columnText(logId),
      recipient: columnText(recipient),
      client: columnText(client),
    };
    const row = { id: newId(), host: keyText(new URL(target).hostname), ...text, risk, step };
    await this.events.alongside({ source: "clicks", id: row.id, about: { logId: row.log_id } }, (db) =>
      db.insertInto("clicks").values(row).execute(),
    );
  }

  /** Newest first. A term is a reader's address, a URL or its beginning, a domain above the link's host, or a part of any. */
  search(
    query: PageRequest & { search?: string | undefined; mailboxesOf?: MailboxesOf } = {},
  ): Promise<Page<Click & { id: string; at: number }>> {
    return readPage(query, async ({ from, before }, limit) => {
      const range = this.db.selectFrom("clicks").where("id", ">=", from).where("id", "<", before).orderBy("id", "desc");
      const edge = await range.select("id").limit(1).offset(WINDOW_ROWS).executeTakeFirst();
      let matching = range.selectAll().where("id", ">=", edge?.id ?? from);
      for (const term of searchTerms(query.search)) matching = matching.where(meets(term, query.mailboxesOf));
      const rows = await matching.limit(limit).execute();
      const matches = rows.map(({ host: _, log_id, ...click }) => ({ ...click, logId: log_id, at: timeOf(click.id) }));
      return { matches, edge: edge?.id };
    });
  }
}
