// Clicks on rewritten links, kept so that an administrator can learn who followed a link that turns out to be bad.
import { newId, timeOf } from "./ids.js";
import type { Database, Tables } from "./tables.js";
import { columnText, keyText } from "./text.js";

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

export class Clicks {
  constructor(private readonly db: Database) {}

  async record({ target, logId, recipient, client, risk, step }: Click): Promise<void> {
    const text = {
      target: columnText(target),
      log_id: columnText(logId),
      recipient: columnText(recipient),
      client: columnText(client),
    };
    await this.db
      .insertInto("clicks")
      .values({ id: newId(), host: keyText(new URL(target).hostname), ...text, risk, step })
      .execute();
  }

  /** Newest first, on one host or on any. */
  async recent(limit: number, host?: string): Promise<(Click & { at: number })[]> {
    const newest = this.db.selectFrom("clicks").selectAll().orderBy("id", "desc").limit(limit);
    const rows = await (host === undefined ? newest : newest.where("host", "=", keyText(host))).execute();
    return rows.map(({ id, host: _, log_id, ...click }) => ({ ...click, logId: log_id, at: timeOf(id) }));
  }
}
