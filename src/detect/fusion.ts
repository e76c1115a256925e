// Adds up the evidence in log-odds. The risk is exactly the intercept plus the contributions, so a reason's weight is
// what the risk would lose without it.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { ActionCode, Assessment } from "./assessment.js";
import type { LinkModel } from "./links/link-model.js";
import type { Lure } from "./lure.js";
import type { Reason } from "./reason.js";
import { ownAddressShown } from "./signals/link-text.js";
import { SIGNAL_NAMES, type SignalName } from "./signals/names.js";
import type { Case } from "./signals/signal.js";
import { signalsOf } from "./signals/signals-of.js";
import { standingReasons } from "./signals/standing.js";

const MAX_REASONS = 3;
/** In log-odds. Less is not worth a reader's attention. */
const LEAST_REASON = 0.3;
/** Below this risk nobody asks why, so there are no reasons, and no time goes into explaining links. */
const LEAST_EXPLAINED_RISK = 0.05;
/** Where no sentence shows a lure, the advice is for one only if the wording as a whole leaves no doubt. */
const SURE_LURE = { logOdds: 2, probability: 0.8 };

export interface FusionWeights {
  readonly intercept: number;
  readonly weights: Readonly<Record<SignalName, number>>;
}

export function loadFusionWeights(path: string): FusionWeights {
  const fusion: FusionWeights = JSON.parse(readFileSync(path, "utf8"));
  const names: readonly string[] = SIGNAL_NAMES;
  const stray =
    names.find((name) => !(name in fusion.weights)) ??
    Object.keys(fusion.weights).find((name) => !names.includes(name));
  if (stray) throw new Error(`${basename(path)} and this version disagree about the signal "${stray}"`);
  return fusion;
}

export function probability(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** `contributions` are weightiest first. */
export function reasonsAmong(contributions: readonly Reason[], risk: number): Reason[] {
  if (risk < LEAST_EXPLAINED_RISK) return [];
  const weighty = contributions.filter(({ weight }) => weight >= LEAST_REASON);
  // To a reader, a name that does not match the address says nothing new after a false claim to be a brand.
  const repeated = weighty.some(({ code }) => code === "sender-claims-brand") && "sender-name-mismatch";
  return weighty.filter(({ code }) => code !== repeated).slice(0, MAX_REASONS);
}

/** One contribution for each code, with the evidence of its weightiest part; weightiest first. */
export function merged(parts: readonly Reason[]): Reason[] {
  const byCode = new Map<string, Reason>();
  for (const part of parts.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight))) {
    const first = byCode.get(part.code);
    if (part.weight !== 0) byCode.set(part.code, first ? { ...first, weight: first.weight + part.weight } : part);
  }
  return [...byCode.values()].sort((a, b) => b.weight - a.weight);
}

/** What no fitted weight applies to: the sender's standing, links that pose as the site's, and the plugins' findings. */
export function reasonedPart(of: Case, findings: readonly Reason[]): Reason[] {
  return [...standingReasons(of), ...ownAddressShown(of), ...merged(findings)];
}

export function fuse(of: Case, findings: readonly Reason[], fusion: FusionWeights, links: LinkModel): Assessment {
  const weighed = signalsOf(of, links).map((signal) => ({
    signal,
    weight: signal.value * fusion.weights[signal.name],
  }));
  const reasoned = reasonedPart(of, findings);
  const risk = probability([...weighed, ...reasoned].reduce((sum, { weight }) => sum + weight, fusion.intercept));

  const traits = new Map<string, Reason | undefined>();
  const fitted = weighed.map(({ signal: { finding, target }, weight }): Reason => {
    if (target === undefined || risk < LEAST_EXPLAINED_RISK || weight < LEAST_REASON / 2) return { ...finding, weight };
    if (!traits.has(target))
      traits.set(
        target,
        links.explain(target, of.context.ownDomains).find((trait) => trait.weight > 0),
      );
    return { ...(traits.get(target) ?? finding), weight };
  });
  const contributions = merged([...fitted, ...reasoned]);
  const reasons = reasonsAmong(contributions, risk);
  const lure = reasons.length > 0 ? lureOf(of, reasons) : null;
  const action: ActionCode = lure ?? (reasons.length > 0 ? "caution" : "none");
  return {
    risk,
    lure,
    reasons,
    contributions,
    sentences: reasons.length > 0 && of.wording.logOdds > -2 ? of.wording.sentences : [],
    action,
    links: of.links.map(({ link, logOdds }) => ({ ...link, risk: probability(logOdds) })),
  };
}

/** Some evidence says what the sender is after, whatever the wording is. */
const LURE_OF_REASON: Partial<Record<Reason["code"], Lure>> = {
  "attachment-sign-in-form": "credential",
  "attachment-unpacks": "malware",
  "risky-attachment": "malware",
  "protected-name": "impersonation",
};

function lureOf({ wording }: Case, reasons: readonly Reason[]): Lure | null {
  const shown = reasons.map(({ code }) => LURE_OF_REASON[code]).find(Boolean);
  const isSure = wording.logOdds > SURE_LURE.logOdds && wording.lures[wording.lure] > SURE_LURE.probability;
  return shown ?? wording.shown?.lure ?? (isSure ? wording.lure : null);
}
