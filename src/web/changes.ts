// Changes of settings and lists, from the pages and the API alike. Each leaves its trace in the audit log.
import type { ListEntry, ListName, WrittenEntry } from "../policy/list-entry.js";
import type { Changes, Scope } from "../policy/settings.js";
import type { Actor } from "../store/access/audit.js";
import { Refusal } from "./refusal.js";
import type { WebParts } from "./site.js";

export async function changeSettings(
  { policy, audit }: WebParts,
  by: Actor,
  scope: Scope,
  changes: Changes,
): Promise<void> {
  if (Object.keys(changes).length === 0) return;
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
  entries: readonly (WrittenEntry & { list: ListName })[],
): Promise<number> {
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
  await audit.record(by, "remove-entry", `${named(entry)}, for ${entry.scope || "the whole site"}`);
}
