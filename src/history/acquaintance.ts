// What the site's own rules may ask of its history with a sender. Mail that fails authentication gets a stranger's
// answers, as anyone can write a familiar address.
import type { Situation } from "../detect/targeted/situation.js";

export interface Acquaintance {
  readonly known: boolean;
  readonly writtenTo: boolean;
  /** Since the first mail from or to them. */
  readonly days: number;
}

export function acquaintanceOf(at: Situation): Acquaintance {
  if (at.failsAuthentication) return { known: false, writtenTo: false, days: 0 };
  const { today } = at.known;
  const { from, to } = at.known.ofParty(at.facts.sender.party);
  const days = today - Math.min(from[0] ?? today, to[0] ?? today);
  return { known: at.isAcquaintance(at.facts.sender), writtenTo: to.length > 0, days };
}
