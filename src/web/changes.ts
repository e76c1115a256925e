// Changes of settings and lists, from the pages and the API alike. Each leaves its trace in the audit log.
import { ListChanges, type WantedEntry } from "../live-policy/list-changes.js";
import type { Policy } from "../live-policy/live-policy.js";
import type { ListEntry, NewEntry } from "../policy/list-entry.js";
import { type Changes, checkChanges, type Scope, SITE } from "../policy/settings.js";
import type { Actor } from "../store/access/audit.js";
import { columnText } from "../store/text.js";
import { entryText } from "./admin/terms.js";
import type { WebParts } from "./site.js";

/** The recipients that a change names anew. What is stored already may stay, and can always be reset. */
function recipientsIn(policy: Policy, scope: Scope, changes: Changes): Scope[] {
  const values = checkChanges(scope, changes);
  const named = ({ exempt = [], reviewers = {} }: typeof values): Scope[] => [...exempt, ...Object.keys(reviewers)];
  const earlier = new Set(named(policy.settingsFor(SITE)));
  const sets = Object.values(values).some((value) => value !== undefined);
  return [...(sets ? [scope] : []), ...named(values).filter((recipient) => !earlier.has(recipient))];
}

export async function changeSettings(
  { policy, audit }: WebParts,
  by: Actor,
  scope: Scope,
  changes: Changes,
): Promise<void> {
  if (Object.keys(changes).length === 0) return;
  // An administrator or a reviewer at another site has preferences too.
  for (const recipient of recipientsIn(policy, scope, changes))
    if (recipient !== by.holder) policy.requireRecipient(recipient);
  await policy.set(scope, changes, by.holder);
  const told = Object.entries(changes).map(([name, value]) =>
    value === null ? `${name} reset` : `${name} = ${JSON.stringify(value)}`,
  );
  await audit.record(by, "change-settings", `${scope || "the whole site"}: ${told.join(", ")}`);
}

const named = ({ list, sender, network, for: scope }: NewEntry): string =>
  `${list} ${[sender, network].filter(Boolean).join(" from ")} for ${scope || "everyone"}`;

export interface Saved {
  readonly added: number;
  /** Those that took the place of a stored entry. */
  readonly changed: number;
}

/** `fill` hands over the entries, once the lists are as the store has them now. */
export async function saveEntries(
  { policy, store, audit }: WebParts,
  by: Actor,
  fill: (take: (entry: WantedEntry) => void) => unknown,
): Promise<Saved> {
  await policy.refreshStored();
  const changes = new ListChanges(policy);
  await fill((entry) => changes.take(entry));
  const { all } = changes;
  await store.settings.addEntries(
    all.map(({ entry: { list, sender, network, for: scope, note, authority }, replaces }) => ({
      ...{ list, sender, network, scope, authority },
      note: columnText(note),
      added_by: by.holder,
      replaces: replaces.map(({ id }) => id),
    })),
  );
  await policy.refreshStored();
  const added = all.flatMap(({ entry, replaces }) => (replaces.length === 0 ? named(entry) : []));
  const changed = all.flatMap(({ entry, replaces }) => {
    const before = replaces.map((old) => named({ ...old, for: old.scope }));
    return before.length > 0 ? `${named(entry)} in place of ${before.join(" and ")}` : [];
  });
  if (added.length > 0) await audit.record(by, "add-entries", `${added.length} new: ${added.join(", ")}`);
  if (changed.length > 0) await audit.record(by, "change-entries", `${changed.length} changed: ${changed.join(", ")}`);
  return { added: added.length, changed: changed.length };
}

export const addEntries = (site: WebParts, by: Actor, entries: readonly WantedEntry[]): Promise<Saved> =>
  saveEntries(site, by, (take) => entries.forEach(take));

/** `among` are the entries that this actor may remove. False if it is none of them. */
export async function removeEntry(
  { policy, audit }: WebParts,
  by: Actor,
  id: string,
  among: readonly ListEntry[],
): Promise<boolean> {
  const entry = among.find((candidate) => candidate.id === id);
  if (!entry) return false;
  await policy.removeEntries([id]);
  await audit.record(by, "remove-entry", entryText(entry));
  return true;
}

/** The query from which the next page tells of a removal, which somebody else may have made first. */
export const removalNotice = (removed: boolean): Record<string, string> =>
  removed ? { done: "saved" } : { done: "delete", skipped: "1" };
