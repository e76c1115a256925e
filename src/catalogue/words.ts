// What every language must supply. A missing code, or a sentence that names evidence it lacks, fails to compile.
import type { ActionCode } from "../detect/assessment.js";
import type { Evidence, Lure, ReasonCode } from "../detect/reason.js";
import type { Verdict } from "../detect/verdict.js";

export type RiskyVerdict = Exclude<Verdict, "clean">;

export interface BannerWords {
  readonly heading: Readonly<Record<RiskyVerdict, string>>;
  /** Labels, with the colon as the language writes it. */
  readonly reasonLabel: string;
  readonly actionLabel: string;
  /** Tells the reader who is speaking. */
  readonly signature: string;
}

export interface Words {
  /** Whole sentences for a reader who has never heard of DKIM. Each claims no more than its evidence shows. */
  readonly reasons: { readonly [C in ReasonCode]: (evidence: Readonly<Evidence[C]>) => string };
  readonly actions: Readonly<Record<ActionCode, string>>;
  readonly lures: Readonly<Record<Lure, string>>;
  readonly verdicts: Readonly<Record<Verdict | "not-scanned", string>>;
  readonly subjectTags: Readonly<Record<RiskyVerdict, string>>;
  readonly banner: BannerWords;
}
