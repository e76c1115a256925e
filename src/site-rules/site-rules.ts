// Applies the site's own rules to a scan. Each rule that matches adds its reason, and the policy acts on those.
// A site without rules never loads this folder.
import { type Assessment, notScanned } from "../detect/assessment.js";
import { isAuthenticated, type ScanContext } from "../detect/context.js";
import type { Reason } from "../detect/reason.js";
import type { Thresholds } from "../detect/verdict.js";
import { isFlagged } from "../history/consult.js";
import type { JudgedScan } from "../history/history.js";
import { isInexcusable } from "../policy/inexcusable.js";
import { ACTIONS } from "../policy/outcome.js";
import { demandedAmong, type KeptRule, reasonOf } from "../policy/site-rule.js";
import { conditionOf } from "./condition.js";
import { type Arrival, scannedArrival, shifted } from "./facts.js";
import { MAX_MATCHING_MS, matchAll } from "./matching.js";
import type { FactName } from "./vocabulary.js";

const MAX_REASONS = 3;

const strictnessOf = (reasons: readonly Reason[]): number => ACTIONS.indexOf(demandedAmong(reasons));

export class SiteRules {
  /** From the strictest. */
  readonly #rules: readonly { readonly rule: KeptRule; readonly reason: Reason }[];
  /** To be added to the context of a scan that goes to `apply`. */
  readonly context: Pick<ScanContext, "forRules">;

  /** Why each stored rule that is left out is wrong. It may have been saved by another version. */
  readonly faults = new Map<KeptRule, string>();

  /** Throws a UserError for the first rule of the file that is wrong. */
  constructor(
    rules: readonly KeptRule[],
    private readonly limitMs: number = MAX_MATCHING_MS,
  ) {
    const facts = new Set<FactName>();
    this.#rules = rules
      .flatMap((rule) => {
        try {
          for (const name of conditionOf(rule).facts) facts.add(name);
          return { rule, reason: reasonOf(rule) };
        } catch (error) {
          if (rule.id === undefined) throw error;
          this.faults.set(rule, (error as Error).message);
          return [];
        }
      })
      .sort((a, b) => strictnessOf([b.reason]) - strictnessOf([a.reason]) || b.reason.weight - a.reason.weight);
    this.context = {
      forRules: {
        text: facts.has("text"),
        links: facts.has("links"),
        attachments: facts.has("attachments"),
        history: facts.has("history"),
      },
    };
  }

  /** Mail that could not be read is held anyway, and has no facts to go by. */
  async apply(scan: JudgedScan, arrival: Arrival): Promise<JudgedScan> {
    if (!scan.facts) return scan;
    const conditions = this.#rules.map(({ rule }) => rule.when);
    const news = await matchAll(conditions, scannedArrival(scan, arrival), this.limitMs);
    // Passing it on would let a sender get round any rule by making it slow.
    if ("trying" in news) {
      const cause = `the site's rule "${this.#rules[news.trying]?.rule.name}" ran out of time`;
      return { ...scan, assessment: { ...notScanned(cause), links: scan.assessment.links }, lesson: undefined };
    }
    let matched = news.matched.flatMap((index) => this.#rules[index]?.reason ?? []);
    if (matched.length === 0) return scan;

    // A rule lowers the risk on the terms of an allow entry, as anyone can write what it looks for.
    const mayLower =
      isAuthenticated(arrival, scan.from.address) &&
      ![...scan.assessment.contributions, ...matched].some(isInexcusable);
    if (!mayLower) matched = matched.filter(({ weight }) => weight >= 0);
    const assessment = withReasons(scan.assessment, matched);
    // Mail that a rule stops must not make its sender known. A rule that only tags may cover all outside mail.
    const isStopped =
      strictnessOf(matched) >= ACTIONS.indexOf("quarantine") || (isFlagged(assessment) && !isFlagged(scan.assessment));
    return { ...scan, assessment, lesson: isStopped ? undefined : scan.lesson };
  }

  /** No policy acts on a file, so a rule's action shows in its verdict. */
  async applyToFile(scan: JudgedScan, arrival: Arrival, { suspicious }: Thresholds): Promise<JudgedScan> {
    const judged = await this.apply(scan, arrival);
    const { risk, contributions } = judged.assessment;
    if (risk >= suspicious || demandedAmong(contributions) === "deliver") return judged;
    return { ...judged, assessment: { ...judged.assessment, risk: suspicious } };
  }
}

/** The administrator's own words come first, and the detector keeps room for its main reason. */
function withReasons(assessment: Assessment, matched: readonly Reason[]): Assessment {
  const warning = matched.filter((reason) => reason.weight > 0 || strictnessOf([reason]) > 0);
  const leading = warning.slice(0, assessment.reasons.length > 0 ? MAX_REASONS - 1 : MAX_REASONS);
  const onRelease = matched.filter((reason) => reason.weight === 0 && !warning.includes(reason));
  const added = matched.reduce((sum, { weight }) => sum + weight, 0);
  return {
    ...assessment,
    risk: shifted(assessment.risk, added),
    reasons: [...leading, ...assessment.reasons, ...onRelease].slice(0, MAX_REASONS),
    contributions: [...assessment.contributions, ...matched].sort((a, b) => b.weight - a.weight),
    action: assessment.action === "none" && warning.length > 0 ? "caution" : assessment.action,
  };
}
