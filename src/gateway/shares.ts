// Sorts the recipients who get a message by the copy that each is due. Only those whose copies would be the same, byte
// for byte, share one. Past a bound on the work, the click links no longer tell them apart; all else still does.

import { VERDICTS } from "../detect/verdict.js";
import type { Edition } from "../edit/editor.js";
import type { Policy } from "../live-policy/live-policy.js";
import { ACTIONS, type Outcome } from "../policy/outcome.js";
import { reasonsFor } from "../policy/reasons.js";
import { SITE } from "../policy/settings.js";
import type { Scan } from "../scan/scanner.js";
import type { Share } from "../store/quarantine.js";

/** As many recipients as any server must take at once (RFC 5321 4.5.3.1.8), so few senders name more. */
const MAX_COPIES = 100;
const MAX_BYTES_OF_COPIES = 200 * 2 ** 20;

interface Message {
  readonly scan: Scan;
  readonly size: number;
  readonly hasClickPage: boolean;
}

/** The mildest first. */
export function sharesOf(
  delivered: readonly Outcome[],
  { scan, size, hasClickPage }: Message,
  policy: Policy,
): Share[] {
  const shares = new Map<string, { edition: Edition; outcomes: Outcome[] }>();
  for (const outcome of delivered) {
    const { verdict, action, recipient } = outcome;
    // Clean mail has words in one rare header at most, which is no cause to split it.
    const { language } = policy.settingsFor(verdict === "clean" && delivered.length > 1 ? SITE : recipient);
    const edition = { verdict, action, language, reasons: reasonsFor(scan, outcome) };
    const key = verdict === "clean" ? verdict : JSON.stringify(edition);
    if (!shares.get(key)?.outcomes.push(outcome)) shares.set(key, { edition, outcomes: [outcome] });
  }
  const alike = [...shares.values()].sort((a, b) => strictnessOf(a.edition) - strictnessOf(b.edition));
  if (!hasClickPage) return alike;
  const own = alike.flatMap((share) => (share.edition.action === "rewrite" ? oneForEach(share) : share));
  return own.length <= Math.max(alike.length, Math.min(MAX_COPIES, MAX_BYTES_OF_COPIES / size)) ? own : alike;
}

/** Where there is no way to send a second copy, all get the strictest. */
export function asOneShare(shares: readonly Share[]): Share[] {
  const strictest = shares.at(-1);
  if (!strictest || shares.length === 1) return [...shares];
  return [
    { edition: { ...strictest.edition, reader: undefined }, outcomes: shares.flatMap((share) => share.outcomes) },
  ];
}

function oneForEach({ edition, outcomes }: Share): Share[] {
  return outcomes.map((outcome) => ({ edition: { ...edition, reader: outcome.recipient }, outcomes: [outcome] }));
}

function strictnessOf({ action, verdict }: Edition): number {
  return ACTIONS.indexOf(action) * VERDICTS.length + VERDICTS.indexOf(verdict);
}
