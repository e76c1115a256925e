// What every language must supply. A missing code, or a sentence that names evidence it lacks, fails to compile.
import type { ActionCode } from "../detect/assessment.js";
import type { Lure } from "../detect/lure.js";
import type { Verdict } from "../detect/verdict.js";

export const LANGUAGES = ["en", "de", "fr", "es", "pt"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Whole sentences for a reader who has never heard of DKIM. Each claims no more than its evidence shows. */
export type Sentences<Evidence> = Readonly<
  Record<Language, { readonly [C in keyof Evidence]: (evidence: Readonly<Evidence[C]>) => string }>
>;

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
  readonly actions: Readonly<Record<ActionCode, string>>;
  readonly lures: Readonly<Record<Lure, string>>;
  readonly verdicts: Readonly<Record<Verdict | "not-scanned", string>>;
  readonly subjectTags: Readonly<Record<RiskyVerdict, string>>;
  readonly banner: BannerWords;
}
