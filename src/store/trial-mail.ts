// Reads the mail that is kept in monitor-only mode, as it would have been tagged or held. It was delivered, so it is no
// part of the quarantine, and no user sees it. The log writes it, and holds its label.
import { sql } from "kysely";
import type { Assessment } from "../detect/assessment.js";
import type { Action } from "../policy/outcome.js";
import { deleteInBatches } from "./batches.js";
import { firstIdAt } from "./ids.js";
import { type Database, fromJson, type Label } from "./tables.js";

/** Freeing a message takes time in proportion to its size. */
const EXPIRED_AT_A_TIME = 20;

export class TrialMail {
  constructor(private readonly db: Database) {}

  /** Undefined if the message was not kept. */
  async assessmentOf(id: string): Promise<Assessment | undefined> {
    const row = await this.db.selectFrom("trial_mail").select("assessment").where("id", "=", id).executeTakeFirst();
    return row && fromJson(row.assessment);
  }

  async raw(id: string): Promise<Buffer | undefined> {
    return (
      (await this.db.selectFrom("trial_mail").select("raw").where("id", "=", id).executeTakeFirst())?.raw ?? undefined
    );
  }

  async count(action: Action, since: number): Promise<number> {
    const rows = this.db.selectFrom("trial_mail").where("action", "=", action).where("id", ">=", firstIdAt(since));
    return Number((await rows.select((row) => row.fn.countAll().as("count")).executeTakeFirstOrThrow()).count);
  }

  async labelled(label: Label, since: number = 0): Promise<string[]> {
    const isKept = sql<boolean>`exists (select 1 from trial_mail where trial_mail.id = log.id)`;
    const rows = this.db.selectFrom("log").select("id").where("label", "=", label).where("id", ">=", firstIdAt(since));
    return (await rows.where(isKept).execute()).map(({ id }) => id);
  }

  async expire(before: number, signal?: AbortSignal): Promise<void> {
    const old = this.db.selectFrom("trial_mail").select("id").where("id", "<", firstIdAt(before));
    const deleteSome = async (rows: number): Promise<number> => {
      const deletion = this.db.deleteFrom("trial_mail").where("id", "in", old.limit(rows));
      return Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows);
    };
    await deleteInBatches(deleteSome, signal, EXPIRED_AT_A_TIME);
  }
}

/** It is kept like held mail, but not past its entry. */
export const trialKeptMs = ({ held, log }: { held: number; log: number }): number => Math.min(held, log);
