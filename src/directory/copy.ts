// Brings the store's copy of the directory up to date. A reading that has lost most of its people, aliases, groups or
// members is more likely a fault of the server or its rights than news, and leaves the copy as it is.
import type { Config } from "../config/schema.js";
import { type DirectoryEntry, isPerson } from "../policy/directory.js";
import type { DirectoryRows } from "../store/directory-rows.js";
import { UserError } from "../user-error.js";

/** In a small directory, half is soon lost. */
const LEAST_SUSPECT_LOSS = 10;

export type Census = Record<"people" | "aliases" | "groups" | "memberships", number>;

export function censusOf(entries: readonly DirectoryEntry[]): Census {
  const census = { people: 0, aliases: 0, groups: 0, memberships: 0 };
  for (const entry of entries) {
    census[isPerson(entry) ? "people" : "groups"] += 1;
    census.aliases += isPerson(entry) ? entry.aliases.length : 0;
    census.memberships += entry.groups.length;
  }
  return census;
}

export const censusText = ({ people, aliases, groups }: Census): string =>
  `people: ${people}, aliases: ${aliases}, groups: ${groups}`;

/** Why the reading must not replace the copy, if it must not. */
export function suspicionOf(before: Census, after: Census): string | undefined {
  if (after.people === 0) {
    return "The directory has nobody with an address in this site's domains; check directory.base, directory.people and the account's rights.";
  }
  const lost = (Object.keys(before) as (keyof Census)[]).find(
    (kind) => after[kind] < before[kind] / 2 && before[kind] - after[kind] >= LEAST_SUSPECT_LOSS,
  );
  return (
    lost &&
    `The directory has lost most of its ${lost} (${after[lost]} of ${before[lost]} are left). If that is right, run "mailweir directory update --force".`
  );
}

/** The LDAP library is loaded only here. */
export async function readServer(
  { directory, domains, localDomains }: Config,
  stop?: AbortSignal,
): Promise<DirectoryEntry[]> {
  if (!directory) throw new UserError('The configuration names no directory; add the section "directory".');
  const { readDirectory } = await import("./reading.js");
  return readDirectory(directory, domains.length > 0 ? [...domains, ...localDomains] : [], stop);
}

export async function updateCopy(
  config: Config,
  rows: DirectoryRows,
  { force = false, stop }: { force?: boolean | undefined; stop?: AbortSignal | undefined } = {},
): Promise<Census & { changed: number }> {
  const entries = await readServer(config, stop);
  const stored = await rows.entries();
  const census = censusOf(entries);
  const suspicion = suspicionOf(force ? census : censusOf(stored), census);
  if (suspicion) throw new UserError(suspicion);
  return { ...census, changed: await rows.replace(stored, entries) };
}
