// Looks into Postfix's lists and lookup tables, as far as their source is in main.cf or in a file.
// What is in SQL, LDAP or a pattern stays unknown, and the caller is told so.
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isInline } from "../config/alias-tables.js";
import { itemsOf } from "./postfix-files.js";

const FROM_A_FILE = /^(?:proxy:)?(?:hash|btree|lmdb|cdb|s?dbm|texthash|cidr):(\/.*)/;
/** The service's unit hides these. */
const HIDDEN = /^\/(?:home|root)\//;

/** As the configuration names it. Undefined unless the service can read it too, whoever asks. */
export function sourceOf(table: string): string | undefined {
  if (isInline(table)) return table;
  const file = FROM_A_FILE.exec(table)?.[1];
  return file && !HIDDEN.test(file) && isOpenToAll(file, 0o004) ? file : undefined;
}

function isOpenToAll(path: string, permission: number): boolean {
  try {
    return (statSync(path).mode & permission) !== 0 && (path === "/" || isOpenToAll(dirname(path), 0o001));
  } catch {
    return false;
  }
}

export interface Entries {
  /** Each word of the list and of the files in it, and the keys of each table. */
  readonly groups: string[][];
  readonly unread: string[];
}

/** Of a list such as mynetworks or relay_domains. An entry with "!" only takes away, and is passed over. */
export function entriesIn(list: string): Entries {
  const entries: Entries = { groups: [], unread: [] };
  for (const item of itemsOf(list).filter((each) => !each.startsWith("!"))) {
    const keys = keysOf(item);
    if (keys) entries.groups.push(keys);
    else entries.unread.push(item);
  }
  return entries;
}

function keysOf(item: string): string[] | undefined {
  if (item.startsWith("/")) return textOf(item)?.match(/[^\s,]+/g) ?? undefined;
  if (!/^[a-z]+:/.test(item)) return [item];
  if (isInline(item))
    return itemsOf(item.slice("inline:{".length, -1)).map((entry) => entry.replace(/^\{\s*|\s*=.*/g, ""));
  const text = textOf(FROM_A_FILE.exec(item)?.[1]);
  return text === undefined ? undefined : (text.match(/^\S+/gm) ?? []);
}

/** Without comments. */
export function textOf(file: string | undefined): string | undefined {
  try {
    return file && readFileSync(file, "utf8").replace(/^\s*#.*/gm, "");
  } catch {
    return undefined;
  }
}
