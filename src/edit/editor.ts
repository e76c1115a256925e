// Edits a message for those who share one copy of it, and offers smaller edits to a server that finds it too large.
// This process plans only headers; a change to the subject or body is planned in a process with limits.
import type { Authenticated } from "../auth/authenticator.js";
import type { Language } from "../catalogue/words.js";
import type { Config } from "../config/schema.js";
import { authservIdOf } from "../config/sections/dns.js";
import { clickPageUrlOf } from "../config/sections/web.js";
import { MailError } from "../delivery/mail-error.js";
import type { Assessment } from "../detect/assessment.js";
import type { Reason } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";
import type { Action } from "../policy/outcome.js";
import { growthBy } from "./apply-edits.js";
import { createSealer } from "./arc-sealer.js";
import type { Edit } from "./edit.js";
import { changesContent, type EditPlan, planEdits } from "./plan-edits.js";

/** All that can differ between two recipients' copies of a message. */
export interface Edition {
  readonly verdict: Verdict;
  readonly action: Action;
  readonly language: Language;
  readonly reasons: readonly Reason[];
  /** The recipient whom its click links name. */
  readonly reader?: string | undefined;
}

export interface Original {
  readonly logId: string;
  readonly raw: Buffer;
  readonly assessment: Assessment;
  readonly authenticated: Authenticated | undefined;
  /** Our Authentication-Results stands in a trace that the caller puts on top. */
  readonly traced?: boolean;
}

/** `action` is what the edits amount to, which may be less than the edition asked for. */
export type Offer<T> = (edits: readonly Edit[], action: Action) => Promise<T>;

export interface Editor {
  /** Calls `offer` again with a smaller edit for as long as it rejects with "too large" and there is one. */
  pass<T>(original: Original, edition: Edition, offer: Offer<T>): Promise<T>;
}

export interface Rewriter {
  /** Rejects with a MailError for a fault of ours, and with any other error if the message is to blame. */
  planEdits(raw: Buffer, plan: EditPlan): Promise<Edit[]>;
}

interface EditorParts {
  readonly config: Config;
  readonly clickKey: Uint8Array;
  readonly rewriter: Rewriter;
  readonly logger: { warn(fields: object, message: string): void };
}

/** RFC 3463 3.3 and 3.4. A server without enhanced codes says only 552 (RFC 1870 6.1). */
export const isTooLarge = (error: unknown): boolean =>
  error instanceof MailError &&
  (["5.3.4", "5.2.3"].includes(error.status) || (error.code === 552 && error.status === "5.0.0"));

export async function createEditor({ config, clickKey, rewriter, logger }: EditorParts): Promise<Editor> {
  const authservId = authservIdOf(config);
  const publicUrl = clickPageUrlOf(config);
  const seal = await createSealer(config.arc);

  async function planned(raw: Buffer, plan: EditPlan): Promise<[Edit[], EditPlan]> {
    if (!changesContent(plan)) return [planEdits(raw, plan), plan];
    try {
      return [await rewriter.planEdits(raw, plan), plan];
    } catch (err) {
      if (err instanceof MailError) throw err;
      // The next attempt would fail in the same way, until the sender gave up.
      logger.warn({ err }, "A message could not be rewritten, and is only tagged");
      const tagOnly = { ...plan, action: "tag" } as const;
      return [planEdits(raw, tagOnly), tagOnly];
    }
  }

  return {
    async pass({ logId, raw, assessment, authenticated, traced }, edition, offer) {
      const { verdict, action, language, reasons, reader } = edition;
      let wanted: EditPlan | undefined = {
        logId,
        assessment: { ...assessment, reasons },
        verdict,
        action,
        language,
        authservId,
        authenticationResults: traced ? undefined : authenticated?.results,
        click: publicUrl ? { publicUrl, key: clickKey, message: logId, recipient: reader } : undefined,
      };
      let refused: { growth: number; error: unknown } | undefined;
      while (wanted) {
        const [unsealed, plan] = await planned(raw, wanted);
        const edits = seal && authenticated ? await seal(raw, unsealed, authenticated) : unsealed;
        wanted = smallerThan(plan);
        if (refused && growthBy(raw, edits) >= refused.growth) continue;
        try {
          const result = await offer(edits, plan.action);
          if (refused) logger.warn({ logId, action: plan.action }, "A message near the size limit got a smaller edit");
          return result;
        } catch (error) {
          if (!isTooLarge(error)) throw error;
          refused = { growth: growthBy(raw, edits), error };
        }
      }
      throw refused?.error;
    },
  };
}

/** The click links go first, then the banner, then the headers that say why. The tag and the verdict stay. */
function smallerThan(plan: EditPlan): EditPlan | undefined {
  if (plan.verdict === "clean" || plan.terse) return undefined;
  if (plan.action !== "rewrite") return { ...plan, terse: true };
  return plan.click ? { ...plan, click: undefined } : { ...plan, action: "tag" };
}
