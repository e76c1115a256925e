// Judges one web address by the worst place that it can lead to. Explaining costs far more than the score, so it
// happens only for a caller that reads the reasons.
import type { UrlAssessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import { merged, probability, reasonsAmong } from "../detect/fusion.js";
import type { LinkModel } from "../detect/links/link-model.js";
import type { Reason } from "../detect/reason.js";
import type { Plugins } from "../plugins/load-plugins.js";
import { UserError } from "../user-error.js";
import { placesOf } from "./destinations.js";

export class UrlCheck implements UrlAssessment {
  readonly target: string;
  readonly risk: number;
  readonly blocked: boolean;
  readonly #listed: readonly Reason[];
  readonly #links: LinkModel;
  readonly #ownDomains: readonly string[] | undefined;
  #contributions: Reason[] | undefined;

  constructor(
    readonly url: string,
    links: LinkModel,
    plugins: Plugins,
    { ownDomains, clickPageUrl }: ScanContext,
  ) {
    const judged = placesOf(url, clickPageUrl).map((target) => {
      const listed = plugins.inspectUrl(target);
      const logOdds = listed.reduce((sum, { weight }) => sum + weight, links.score(target, ownDomains));
      return { target, listed, logOdds };
    });
    const [worst] = judged.sort((a, b) => b.logOdds - a.logOdds);
    if (!worst) throw new UserError("That is no web address. Give one that begins with http:// or https://.");
    this.target = worst.target;
    this.risk = probability(worst.logOdds);
    this.blocked = judged.some(({ listed }) => listed.some(({ code }) => code === "blocked-link"));
    this.#listed = worst.listed;
    this.#links = links;
    this.#ownDomains = ownDomains;
  }

  get contributions(): Reason[] {
    this.#contributions ??= this.#explained("explain");
    return this.#contributions;
  }

  get reasons(): Reason[] {
    return reasonsAmong(this.#contributions ?? this.#explained("explainRoughly"), this.risk);
  }

  /** The way out of a scanner process. */
  toJSON(): UrlAssessment {
    const { url, target, risk, blocked, contributions, reasons } = this;
    return { url, target, risk, blocked, contributions, reasons };
  }

  #explained(method: "explain" | "explainRoughly"): Reason[] {
    return merged([...this.#listed, ...this.#links[method](this.target, this.#ownDomains)]);
  }
}
