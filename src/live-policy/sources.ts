// Loads what the rules are made of, from the configuration and the store.

import type { Config } from "../config/schema.js";
import { NO_ALIASES } from "../policy/aliases.js";
import { type Directory, type DirectoryRole, NO_DIRECTORY } from "../policy/directory.js";
import { fileEntries, type ListEntry } from "../policy/list-entry.js";
import { Lists } from "../policy/lists.js";
import type { RuleSources } from "../policy/rules.js";
import { flatten, groupScope, type Scope, type SettingValues, SITE } from "../policy/settings.js";
import type { ReleasedSender } from "../policy/similar-mail.js";
import type { Settings, SettingsPart } from "../store/settings.js";
import { fromJson } from "../store/tables.js";

export type PolicySettings = Pick<
  Config,
  | "domains"
  | "localDomains"
  | "origin"
  | "admins"
  | "aliases"
  | "localAliases"
  | "recipientDelimiter"
  | "directory"
  | "policy"
  | "language"
  | "timeZone"
  | "reports"
>;

export function fileSources(config: PolicySettings): RuleSources {
  const { policy, language, timeZone, reports } = config;
  const groups = Object.fromEntries(Object.entries(policy.groups).map(([name, own]) => [groupScope(name), own]));
  const sections = {
    [SITE]: { ...policy, language, timeZone, reports },
    ...policy.domains,
    ...groups,
    ...policy.users,
  };
  return {
    site: { ...config, ...NO_ALIASES, directory: NO_DIRECTORY, roleHolders: new Map() },
    file: new Map(Object.entries(sections).map(([scope, section]) => [scope, flatten(section)])),
    store: new Map(),
    lists: new Lists(fileEntries(policy), config.domains),
    released: new Map(),
  };
}

export async function storedSources(
  part: Exclude<SettingsPart, "site_rules">,
  settings: Settings,
  config: PolicySettings,
): Promise<Partial<RuleSources>> {
  switch (part) {
    case "settings": {
      const store = new Map<Scope, Partial<SettingValues>>();
      for (const { scope, name, value } of await settings.values()) {
        store.set(scope, { ...store.get(scope), [name]: fromJson(value) });
      }
      return { store };
    }
    case "list_entries": {
      const stored = (await settings.read(part)).map(
        ({ added_by: _, ...entry }): ListEntry => ({ ...entry, origin: "store" }),
      );
      return { lists: new Lists([...fileEntries(config.policy), ...stored], config.domains) };
    }
    case "released_senders": {
      const released = new Map<string, ReleasedSender[]>();
      for (const row of await settings.read(part)) {
        const earlier = { ...row, hosts: fromJson(row.hosts), codes: fromJson(row.codes) };
        if (!released.get(row.sender)?.push(earlier)) released.set(row.sender, [earlier]);
      }
      return { released };
    }
  }
}

export function siteWith(directory: Directory, config: PolicySettings): Partial<RuleSources["site"]> {
  const roles = Object.entries(config.directory?.roles ?? {}) as [DirectoryRole, string[]][];
  const roleHolders = new Map(roles.map(([role, groups]) => [role, new Set(directory.holdersOfRole(groups))]));
  return { directory, roleHolders, admins: [...new Set([...config.admins, ...(roleHolders.get("admin") ?? [])])] };
}
