// Shows and removes what the store holds about one person, and says what it could not remove.
// It may be cut short at any point and run again.
import type { Services } from "../jobs/services.js";
import { type Actor, Audit } from "../store/access/audit.js";
import { inTurns } from "../store/batches.js";
import { compact } from "../store/compact.js";
import { bumpMark } from "../store/marks.js";
import { keptCopies } from "../store/sqlite.js";
import type { Database } from "../store/tables.js";
import { dropUnused } from "../store/unused-messages.js";
import { Person } from "./person.js";
import { type AnyTables, type Row, type Trace, tracesOf } from "./traces.js";

const STEPS_A_TRANSACTION = 100;

type Site = Pick<Services, "config" | "store" | "policy">;
type Step = Pick<Trace, "table" | "rule" | "step" | "changes"> & { readonly key: Row };

export interface Finding {
  readonly kind: string;
  readonly step: Trace["step"];
  count: number;
}

export interface Survey {
  readonly findings: readonly Finding[];
  /** What the administrator must see to elsewhere, a sentence each. */
  readonly notes: readonly string[];
  readonly steps: readonly Step[];
}

export const STEP_TEXTS: Readonly<Record<Trace["step"], readonly [before: string, after: string]>> = {
  delete: ["To be deleted", "Deleted"],
  edit: ["To lose the address", "Address removed"],
  keep: ["Kept", "Kept"],
};

export const personAt = ({ config, policy }: Site, written: string): Person =>
  new Person(written, policy.ownership, config.recipientDelimiter);

export const keepsSome = ({ findings }: Pick<Survey, "findings">): boolean =>
  findings.some(({ step }) => step === "keep");

function notesOn({ config, policy }: Site, person: Person, findings: readonly Finding[]): string[] {
  const copies = keptCopies(config.dataDir);
  return [
    person.owner && `The address is an alias of ${person.owner}, whose other addresses are left alone.`,
    keepsSome({ findings }) &&
      "Mail that has yet to reach others is never altered, nor are site rules. Release, delete or edit what is kept, and erase again.",
    person.isIn(JSON.stringify(config)) && "The configuration names the address. Take it out there.",
    person.addresses.some((address) => policy.directory.has(address)) &&
      "While the address is in the directory, its entry comes back at the next reading.",
    copies.length > 0 && `These copies of the store are not changed: ${copies.join(", ")}.`,
    config.store.url &&
      'PostgreSQL keeps deleted rows in its files until they are overwritten, and its schemas "before-…" are not changed.',
    "Backups, mailboxes, the system's log and your SIEM are not changed.",
  ].filter((note): note is string => Boolean(note));
}

export async function survey(site: Site, person: Person): Promise<Survey> {
  const findings = new Map<string, Finding>();
  const steps: Step[] = [];
  for await (const { kind, table, rule, step, changes, row } of tracesOf(site.store, person)) {
    const key = Object.fromEntries(rule.key.map((column) => [column, row[column]]));
    if (step === "delete" || changes) steps.push({ table, rule, step, changes, key });
    if (!kind) continue;
    const finding = findings.get(`${step} ${kind}`) ?? { kind, step, count: 0 };
    findings.set(`${step} ${kind}`, finding);
    finding.count += 1;
  }
  const found = [...findings.values()];
  return { findings: found, notes: notesOn(site, person, found), steps };
}

const deletesCopy = ({ table, step }: Step): boolean => table === "held_copies" && step === "delete";

async function carryOut(db: Database, { table, step, changes = {}, key }: Step): Promise<void> {
  const tables = db as unknown as AnyTables;
  if (step !== "delete") {
    await tables
      .updateTable(table)
      .set(changes)
      .where((row) => row.and(key))
      .execute();
  } else if (table === "held_messages") await dropUnused(db, [String(key.id)]);
  else {
    await tables
      .deleteFrom(table)
      .where((row) => row.and(key))
      .execute();
  }
}

/** The audit log notes that it was done, and not to whom. */
export async function erase({ config, store, policy }: Site, { steps }: Survey, by: Actor): Promise<void> {
  // Backwards, so that a row by which others are found outlasts them.
  for await (const batch of inTurns(steps.toReversed(), STEPS_A_TRANSACTION)) {
    // The quarantine leaves a copy that has been released since the survey, and takes the bytes with the last one.
    for (const { key } of batch.filter(deletesCopy)) await store.quarantine.delete(String(key.id));
    await store.db.transaction().execute(async (db) => {
      for (const mark of new Set(batch.flatMap(({ rule }) => rule.mark ?? []))) await bumpMark(db, mark);
      for (const step of batch) if (!deletesCopy(step)) await carryOut(db, step);
    });
  }
  await new Audit(store).record(by, "erase", `rows changed or deleted: ${steps.length}`);
  await policy.refresh();
  if (!config.store.url) await compact(config.dataDir);
}
