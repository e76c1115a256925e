// Says what has become of each copy of a logged message, and so in which mailboxes it may lie: those where its
// recipients' aliases end.
import type { Ownership } from "../../policy/ownership.js";
import type { RetractionState } from "../../store/after-delivery.js";
import { inTurns } from "../../store/batches.js";
import type { LogEntry } from "../../store/log.js";
import type { Retraction, Target } from "../../store/retractions.js";
import type { Store } from "../../store/store.js";
import type { LoggedOutcome, Tables } from "../../store/tables.js";
import { markerOf } from "./marker.js";

/** "beyond" went to another site or a program, or bears nothing by which it could be found. */
export type Fate = RetractionState | "delivered" | "held" | "deleted" | "refused" | "beyond";
/** Those that need attention come first. */
export const FATE_NAMES: Readonly<Record<Fate, string>> = {
  failed: "Could not be taken back",
  delivered: "Delivered",
  queued: "Being taken back",
  restored: "Put back",
  beyond: "Out of reach",
  retracted: "Taken back",
  absent: "Not in the mailbox",
  held: "Held",
  deleted: "No longer held",
  refused: "Not accepted",
};
export const FATES = Object.keys(FATE_NAMES) as Fate[];
type Held = Pick<Tables["held_copies"], "id" | "log_id" | "recipient" | "state" | "rule" | "requested_at">;

export interface Whereabouts {
  readonly entry: LogEntry;
  readonly outcome: LoggedOutcome;
  /** The mailbox, or the recipient of a copy that reached none. */
  readonly account: string;
  readonly fate: Fate;
  /** Set while the quarantine has it. */
  readonly held?: Held | undefined;
  readonly retraction?: Retraction | undefined;
}

const MAY_BE_THERE: readonly Fate[] = ["delivered", "queued", "failed", "restored"];
export const mayBeInMailbox = ({ fate }: Whereabouts): boolean => MAY_BE_THERE.includes(fate);
/** Also one where it has been looked for before, as its user may have put it back. */
export const reachedMailbox = (copy: Whereabouts): boolean =>
  copy.fate === "delivered" || copy.retraction !== undefined;
export const targetOf = ({ entry, account }: Whereabouts): Target => ({ log_id: entry.id, account });

export const countsOf = (copies: readonly Whereabouts[]): (readonly [Fate, number])[] =>
  FATES.map((fate) => [fate, copies.filter((copy) => copy.fate === fate).length] as const).filter(
    ([, count]) => count > 0,
  );
export const fatesText = (copies: readonly Whereabouts[]): string =>
  countsOf(copies)
    .map(([fate, count]) => `${FATE_NAMES[fate]}: ${count}.`)
    .join(" ");

/** As the API and the command line give it. */
export function copyJson({ entry, account, fate, held, retraction }: Whereabouts): {
  logId: string;
  mailbox: string;
  state: Fate;
  heldId: string | undefined;
  reply: string | undefined;
} {
  return { logId: entry.id, mailbox: account, state: fate, heldId: held?.id, reply: retraction?.reply || undefined };
}

export async function whereaboutsOf(
  { db, retractions, outbox }: Store,
  ownership: Ownership,
  entries: readonly LogEntry[],
): Promise<Whereabouts[]> {
  const all: Whereabouts[][] = [];
  for await (const some of inTurns(entries)) {
    const ids = some.map(({ id }) => id);
    const copies = db.selectFrom("held_copies").select(["id", "log_id", "recipient", "state", "rule", "requested_at"]);
    const rows = await copies.where("log_id", "in", ids).orderBy("id").execute();
    const held = new Map(rows.map((row) => [`${row.log_id} ${row.rule === "retracted"} ${row.recipient}`, row]));
    const asked = new Map((await retractions.of(ids)).map((row) => [`${row.log_id} ${row.account}`, row]));
    const gone = some.flatMap(({ id, outcomes }) =>
      outcomes.flatMap(({ recipient, heldId }) => (heldId && !held.has(`${id} false ${recipient}`) ? heldId : [])),
    );
    const released = await outbox.released(gone, Math.min(...some.map(({ at }) => at)));
    for (const entry of some) {
      const copiesFor = (outcome: LoggedOutcome): Whereabouts[] => {
        const copy = held.get(`${entry.id} false ${outcome.recipient}`);
        const only = (fate: Fate): Whereabouts[] => [{ entry, outcome, account: outcome.mailbox, fate }];
        if (entry.result !== "accepted") return only("refused");
        if (copy && isKept(copy)) return [{ entry, outcome, account: outcome.mailbox, fate: "held", held: copy }];
        if (!copy && outcome.action === "quarantine" && !released.has(outcome.heldId)) return only("deleted");
        const accounts = isMarked ? ownership.accountsOf(outcome.mailbox) : [];
        if (accounts.length === 0) return only("beyond");
        return accounts.map((account) => {
          const retraction = asked.get(`${entry.id} ${account}`);
          const taken = held.get(`${entry.id} true ${ownership.holderOf(account).owner ?? account}`);
          const fate = retraction?.state ?? "delivered";
          return { entry, outcome, account, fate, retraction, held: taken && isKept(taken) ? taken : undefined };
        });
      };
      const isMarked = markerOf(entry) !== undefined;
      const own = entry.outcomes.filter(({ rule }) => rule !== "report").flatMap(copiesFor);
      // Two aliases may end in one mailbox.
      all.push([...new Map(own.map((copy) => [`${copy.account} ${copy.fate} ${copy.held?.id}`, copy])).values()]);
    }
  }
  return all.flat();
}

const isKept = ({ state }: Held): boolean => state === "held" || state === "confirmed";
