// Changes of settings and lists, from the pages and the API alike. Each leaves its trace in the audit log.
import type { Policy } from "../live-policy/live-policy.js";
import type { ListEntry, NewEntry } from "../policy/list-entry.js";
import { type Changes, checkChanges, type Scope, SITE } from "../policy/settings.js";
import type { Actor } from "../store/access/audit.js";
import { entryText } from "./admin/terms.js";
import { Refusal } from "./refusal.js";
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

const named = ({ list, sender, network }: Pick<ListEntry, "list" | "sender" | "network">): string =>
  [list, sender, network].filter(Boolean).join(" ");

/** Says how many were new. */
export async function addEntries(
  { policy, audit }: WebParts,
  by: Actor,
  entries: readonly NewEntry[],
): Promise<number> {
  for (const scope of new Set(entries.map((entry) => entry.for))) policy.requireRecipient(scope);
  const added = await policy.addEntries(entries, by.holder);
  await audit.record(by, "add-entries", `${added} new: ${entries.map(named).join(", ")}`);
  return added;
}

/** `among` are the entries that this actor may remove. */
export async function removeEntry(
  { policy, audit }: WebParts,
  by: Actor,
  id: string,
  among: readonly ListEntry[],
): Promise<void> {
  const entry = among.find((candidate) => candidate.id === id);
  if (!entry) throw new Refusal("missing");
  await policy.removeEntries([id]);
  await audit.record(by, "remove-entry", entryText(entry));
}
