// Reads a table in the format of Postfix's virtual(5) or aliases(5). A line that is no entry is an error that names it,
// as a skipped alias would hide held mail from its owner.
import { UserError } from "../user-error.js";
import { plainAddress } from "./address.js";

/** From `user@domain`, `user` or `@domain` to its addresses. */
export type Aliases = ReadonlyMap<string, readonly string[]>;

export interface AliasTables {
  /** virtual(5), for all mail. */
  readonly aliases: Aliases;
  /** aliases(5), by account name, for mail that then is at a local domain. */
  readonly localAliases: Aliases;
}
export type AliasFormat = keyof AliasTables;

export const NO_ALIASES: AliasTables = { aliases: new Map(), localAliases: new Map() };

const WORD = /(?:"(?:[^"\\]|\\.)*"|[^\s,"])+/g;

/** A line that starts with white space continues the one before. */
function logicalLines(text: string): { number: number; text: string }[] {
  const lines: { number: number; text: string }[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const last = lines.at(-1);
    if (/^\s*(#|$)/.test(line)) continue;
    if (last && /^\s/.test(line)) last.text += line;
    else lines.push({ number: index + 1, text: line });
  }
  return lines;
}

export function parseAliases(bytes: Uint8Array, file: string, format: AliasFormat = "aliases"): Aliases {
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) throw new UserError(`${file} is not UTF-8 text; name the source file, not the .db file.`);
  const aliases = new Map<string, string[]>();
  for (const line of logicalLines(text)) {
    const entry = format === "localAliases" ? line.text.replace(/^([^\s:]+)\s*:/, "$1 ") : line.text;
    const [key, ...targets] = entry.replace(/\s#.*/, "").match(WORD) ?? [];
    const wrong = (cause: string): UserError => new UserError(`${file}, line ${line.number}: ${cause}.`);
    if (key === undefined || targets.length === 0)
      throw wrong('write an alias and its addresses, as in "info@example.org ann@example.org"');
    if (key.endsWith(":") || key.startsWith("/"))
      throw wrong(
        "only the format of virtual(5) is read, without a colon or a pattern; name /etc/aliases in localAliases",
      );
    if (line.text.includes("\uFFFD")) throw wrong("this is not UTF-8; save the file as UTF-8");
    // postmap keeps the first of two entries.
    const alias = plainAddress(key);
    if (!aliases.has(alias))
      aliases.set(
        alias,
        targets.map((target) => plainAddress(target.replace(/^<(.*)>$/, "$1"))),
      );
  }
  return aliases;
}
