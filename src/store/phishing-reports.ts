// The messages that users have reported as phishing. One person's report of one message is stored once, and closed once.
import { hash } from "node:crypto";
import type { ReportedMail, ReportState } from "./after-delivery.js";
import { batchesOf, TURN_ROWS } from "./batches.js";
import { newId, timeOf } from "./ids.js";
import { type OwnMail, queueOwnMail } from "./outbox.js";
import { type Page, type PageRequest, readPage } from "./paging.js";
import { type Database, fromJson, type Tables, toJson } from "./tables.js";
import { keyText } from "./text.js";

export interface Report extends ReportedMail {
  readonly id: string;
  readonly at: number;
  readonly reporter: string;
  /** The original's entry, if it was found. */
  readonly logId: string | null;
  readonly state: ReportState;
  readonly closedBy: string | null;
}

export interface NewReport extends Pick<Report, "reporter" | "logId" | "state"> {
  readonly mail: ReportedMail;
  readonly raw: Buffer;
}

const LISTED = ["id", "reporter", "log_id", "state", "closed_by", "mail"] as const;

function reportOf(row: Pick<Tables["phishing_reports"], (typeof LISTED)[number]>): Report {
  const { id, reporter, state } = row;
  return { ...fromJson(row.mail), id, at: timeOf(id), reporter, state, logId: row.log_id, closedBy: row.closed_by };
}

export class PhishingReports {
  constructor(private readonly db: Database) {}

  #rows() {
    return this.db.selectFrom("phishing_reports").select(LISTED);
  }

  /** Returns once the report and its `thanks` are on disk. A repeated one gets the first one's ID, and no thanks. */
  add({ reporter, logId, state, mail, raw }: NewReport, thanks: OwnMail): Promise<{ id: string; isNew: boolean }> {
    const fingerprint = `${reporter} ${logId ?? hash("sha256", raw, "base64url")}`;
    const row = { id: newId(), reporter, log_id: logId, fingerprint, state, closed_by: null, changed_at: Date.now() };
    return this.db.transaction().execute(async (db) => {
      const { id } = await db
        .insertInto("phishing_reports")
        .values({ ...row, mail: toJson(mail), raw })
        .onConflict((conflict) => conflict.column("fingerprint").doUpdateSet({ reporter }))
        .returning("id")
        .executeTakeFirstOrThrow();
      if (id === row.id) await queueOwnMail(db, thanks);
      return { id, isNew: id === row.id };
    });
  }

  /** False if it was closed before, and its reporter has been told. */
  close(id: string, state: ReportState, by: string, result: OwnMail): Promise<boolean> {
    return this.db.transaction().execute(async (db) => {
      const report = db.updateTable("phishing_reports").where("id", "=", id);
      // Who was told that a message is harmless must hear that it was not.
      const { numUpdatedRows } = await report
        .where("state", "in", state === "phishing" ? ["open", "harmless"] : ["open"])
        .set({ state, closed_by: by, changed_at: Date.now() })
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) await queueOwnMail(db, result);
      return numUpdatedRows > 0;
    });
  }

  async get(id: string): Promise<Report | undefined> {
    const row = await this.#rows().where("id", "=", keyText(id)).executeTakeFirst();
    return row && reportOf(row);
  }

  async raw(id: string): Promise<Buffer | undefined> {
    const report = this.db.selectFrom("phishing_reports").select("raw").where("id", "=", keyText(id));
    return (await report.executeTakeFirst())?.raw;
  }

  list({ state = "any", ...request }: PageRequest & { state?: ReportState | "any" }): Promise<Page<Report>> {
    return readPage(request, async ({ from, before }, limit) => {
      const range = this.#rows().where("id", ">=", from).where("id", "<", before).orderBy("id", "desc").limit(limit);
      const rows = await (state === "any" ? range : range.where("state", "=", state)).execute();
      return { matches: rows.map(reportOf), edge: undefined };
    });
  }

  async waiting(): Promise<number> {
    const open = this.db.selectFrom("phishing_reports").where("state", "=", "open");
    return Number((await open.select((row) => row.fn.countAll().as("count")).executeTakeFirstOrThrow()).count);
  }

  async about(logIds: readonly string[]): Promise<Report[]> {
    const reports: Report[] = [];
    for (const some of batchesOf(logIds, TURN_ROWS))
      reports.push(...(await this.#rows().where("log_id", "in", some).execute()).map(reportOf));
    return reports;
  }
}
