// Finds the settings that must say what Postfix's say, and do not: its domains, networks, aliases and size limit.
// `init` writes them and `doctor` fails on them. What an administrator has added to a list stays.
import { isInline, readAliasTable } from "../config/alias-tables.js";
import type { Config } from "../config/schema.js";
import { inNetworks } from "../net/networks.js";
import type { AliasFormat } from "../policy/aliases.js";
import { domainName, network } from "../values.js";
import type { Postfix } from "./postfix.js";
import { itemsOf } from "./postfix-files.js";
import { entriesIn, sourceOf, textOf } from "./postfix-tables.js";

export interface Correction {
  readonly key: string;
  readonly value: unknown;
  /** Postfix's parameter. */
  readonly follows: string;
  /** What goes wrong without it. */
  readonly harm: string;
}

const HOSTED_DOMAINS = ["virtual_mailbox_domains", "virtual_alias_domains", "relay_domains"];

export async function correctionsFor(config: Config, postfix: Postfix): Promise<Correction[]> {
  const local = localDomainsOf(postfix);
  // In front, mail for the machine's own name would be refused unless that is among the domains.
  const machine = config.smtp?.mode === "front" ? undefined : postfix.value("myhostname");
  const isMachine = (domain: string): boolean => domain === machine || /^localhost\b/.test(domain);
  const hosted = [...local.filter((domain) => !isMachine(domain)), ...hostedDomains(postfix).known];
  const origin = domainName.safeParse(originOf(postfix)).data;
  const networks = entriesIn(postfix.value("mynetworks"))
    .groups.flat()
    .flatMap((each) => network.safeParse(each).data ?? []);
  const unknownNetworks = networks.filter((each) => !covers([...config.ownNetworks, ...config.outgoingNetworks], each));
  const tables = await readableAliases(postfix);

  const corrections: Correction[] = [];
  const extend = (
    key: "domains" | "localDomains" | "ownNetworks",
    wanted: string[],
    follows: string,
    harm: string,
  ): void => {
    const lacking = [...new Set(wanted)].filter((each) => !config[key].includes(each));
    if (lacking.length === 0) return;
    corrections.push({
      key,
      value: [...config[key], ...lacking],
      follows,
      harm: `${key} lacks ${lacking.join(", ")}, ${harm}`,
    });
  };
  extend("domains", hosted, "domains", "for which Postfix takes mail");
  extend("localDomains", local, "mydestination", "where Postfix delivers to accounts");
  extend(
    "ownNetworks",
    unknownNetworks,
    "mynetworks",
    "so what Postfix relays outward from there is taken for incoming",
  );
  if (origin && origin !== (config.origin ?? config.domains[0] ?? hosted[0])) {
    corrections.push({
      key: "origin",
      value: origin,
      follows: "myorigin",
      harm: `origin is not ${origin}, so aliases are misread`,
    });
  }
  for (const [key, follows] of ALIAS_MAPS) {
    // An inline table is a copy, which must not outlive Postfix's own.
    const value = [...new Set([...tables[key], ...config[key].filter((table) => !isInline(table))])];
    if (value.toSorted().join() === config[key].toSorted().join()) continue;
    corrections.push({
      key,
      value,
      follows,
      harm: `${key} differs from ${follows}, so held mail may not reach its owner`,
    });
  }
  const limit = Number(postfix.value("message_size_limit"));
  if (config.milter && !config.smtp && config.milter.messageSizeLimit !== (limit || Number.POSITIVE_INFINITY)) {
    const harm = `milter.messageSizeLimit is not ${limit}, so edits are made to fit another limit than Postfix's`;
    corrections.push({ key: "milter.messageSizeLimit", value: limit, follows: "message_size_limit", harm });
  }
  return corrections;
}

export function localDomainsOf(postfix: Postfix): string[] {
  return domainsIn(entriesIn(postfix.value("mydestination")).groups);
}

/** `unread` are the tables that may have more. */
export function hostedDomains(postfix: Postfix): { known: string[]; unread: string[] } {
  const { groups, unread } = entriesIn(HOSTED_DOMAINS.map((name) => postfix.value(name)).join(" "));
  return { known: domainsIn(groups), unread };
}

/** A table may also hold addresses, and then a key such as "ann.lee" is a name unless some address is at it. */
function domainsIn(groups: string[][]): string[] {
  return groups.flatMap((keys) => {
    const inUse = new Set(keys.flatMap((key) => key.toLowerCase().split("@")[1] ?? []));
    const domains = keys.flatMap((key) => (key.includes("@") ? [] : (domainName.safeParse(key).data ?? [])));
    return inUse.size > 0 ? domains.filter((domain) => inUse.has(domain)) : domains;
  });
}

/** Debian's Postfix also takes a file. */
function originOf(postfix: Postfix): string {
  const origin = postfix.value("myorigin");
  return origin.startsWith("/") ? (textOf(origin)?.trim() ?? "") : origin;
}

function covers(networks: readonly string[], inner: string): boolean {
  const [address = "", prefix] = inner.split("/");
  return inNetworks(networks.filter((outer) => Number(outer.split("/")[1]) <= Number(prefix)))(address);
}

const ALIAS_MAPS = [
  ["aliases", "virtual_alias_maps"],
  ["localAliases", "alias_maps"],
] as const;

async function readableAliases(postfix: Postfix): Promise<Record<AliasFormat, string[]>> {
  const readable: Record<AliasFormat, string[]> = { aliases: [], localAliases: [] };
  for (const [format, parameter] of ALIAS_MAPS) {
    if (format === "localAliases" && !postfix.deliversToAccounts) continue;
    const sources = itemsOf(postfix.value(parameter)).map(sourceOf);
    const tables = await Promise.all(
      sources.map((source) => source && readAliasTable(source, format).catch(() => undefined)),
    );
    // Beside a table that is unknown, a catch-all would claim the mail of everyone who is named there.
    const isWhole = tables.every(Boolean);
    readable[format] = sources.flatMap((source, at) => {
      const table = tables[at];
      return source && table && (isWhole || ![...table.keys()].some((alias) => alias.startsWith("@"))) ? source : [];
    });
  }
  return readable;
}
