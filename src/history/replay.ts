// Works out what stored mail teaches, by going through it in the order of its dates as the gateway would have.
// It starts from an empty history, so the same mail always gives the same records.

import type { ScanContext } from "../detect/context.js";
import type { Scan } from "../scan/scanner.js";
import { DAY_MS } from "../time.js";
import { consult, isFlagged } from "./consult.js";
import type { HashedKeys } from "./keys.js";
import type { Credence } from "./lesson.js";
import { type ReadScan, Recall } from "./recall.js";
import { mergeInto, type Records } from "./record.js";

export interface PastMessage {
  readonly day: number;
  readonly at: number;
  readonly scan: ReadScan;
  readonly context: ScanContext;
}

/** Keeps only what a replay needs, as a hundred thousand of these are in memory at once. Undefined if it was not read. */
export function pastMessage(scan: Scan, context: ScanContext, at: number): PastMessage | undefined {
  if (!scan.facts) return undefined;
  const contributions = scan.assessment.contributions.map(({ code, weight }) => ({ code, weight, evidence: {} }));
  const assessment = { ...scan.assessment, contributions, reasons: [], sentences: [], links: [] };
  // A copy, as a slice of a text would keep all of that text alive.
  const kept: ReadScan = JSON.parse(JSON.stringify({ ...scan, assessment }));
  return { day: Math.floor(at / DAY_MS), at, scan: kept, context };
}

export interface Replayed {
  readonly records: Records;
  readonly counts: Record<"sent" | "received" | "flagged" | "unproven", number>;
}

/**
 * Firms do change banks and domains, and no administrator was there to accept it. What was objected to, and then went
 * on for this many days, would have been found out if it were fraud.
 */
const SETTLED_DAYS = 28;

export function replay(messages: PastMessage[], hashed: HashedKeys): Replayed {
  messages.sort((a, b) => a.at - b.at);
  const records: Records = new Map();
  const counts = { sent: 0, received: 0, flagged: 0, unproven: 0 };
  const answered = new Set(
    messages.flatMap(
      ({ context, scan }) => (context.outgoingTo && scan.facts.kind === "letter" && scan.facts.references[0]) || [],
    ),
  );
  const firstObjected = new Map<string, number>();

  for (const { day, scan, context } of messages) {
    const known = new Recall(records, scan, hashed, day);
    const { credence, lesson } = consult(scan, context, known);
    const { authentication, outgoingTo } = context;
    const proof: Credence | undefined = authentication
      ? authentication.alignedDomain === undefined
        ? undefined
        : "authenticated"
      : answered.has(scan.messageId.trim())
        ? "answered"
        : undefined;
    // Few bills get an answer. One that follows the site's own letter to that address, and meets no objection, counts too.
    const follows = !authentication && !outgoingTo && known.ofAddress(scan.facts.sender.address).to.length > 0;
    let taken = credence === "unchecked" ? (proof ?? (follows ? "answered" : credence)) : credence;
    if ((credence === "flagged" || credence === "doubtful") && (proof || outgoingTo) && !isFlagged(scan.assessment)) {
      const { sender, replyTo, accounts } = scan.facts;
      const change = [sender.address, replyTo?.party, ...accounts.map(({ id }) => id)].join("\n");
      if (!firstObjected.has(change)) firstObjected.set(change, day);
      if (day - (firstObjected.get(change) ?? day) >= SETTLED_DAYS) {
        taken = proof ?? "unchecked";
        records.delete(hashed.doubt(sender.party));
      }
    }
    mergeInto(records, lesson(taken).records);
    const isProven = taken === "authenticated" || taken === "answered";
    counts[taken === "flagged" ? taken : outgoingTo ? "sent" : isProven ? "received" : "unproven"]++;
  }
  return { records, counts };
}
