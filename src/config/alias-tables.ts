// The settings that name Postfix's alias tables, and the reading of them. A table is a source file, or
// Postfix's own "inline:{...}".
import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { type Aliases, type AliasFormat, type AliasTables, parseAliases } from "../policy/aliases.js";
import { UserError } from "../user-error.js";
import { filePath } from "../values.js";

const INLINE = /^inline:\{(.*)\}$/s;
const tables = z.array(z.union([z.string().regex(INLINE), filePath])).default([]);

export const aliasSettings = {
  aliases: tables.describe("Tables in the format of Postfix's virtual(5). A file is read again when it changes."),
  localAliases: tables.describe("Tables in the format of aliases(5), for localDomains."),
};

type Settings = Readonly<Record<AliasFormat, readonly string[]>>;

export const isInline = (table: string): boolean => INLINE.test(table);

/** Differs whenever a file has been changed, replaced or removed. */
export async function versionOfAliases({ aliases, localAliases }: Settings): Promise<string> {
  const versions = [...aliases, ...localAliases].map((table) =>
    stat(table).then(
      ({ ino, ctimeMs, size }) => `${ino} ${ctimeMs} ${size}`,
      () => "no file",
    ),
  );
  return (await Promise.all(versions)).join();
}

export async function readAliases(settings: Settings): Promise<AliasTables> {
  const merged = async (format: AliasFormat): Promise<Aliases> => {
    const all = await Promise.all(settings[format].map((table) => readAliasTable(table, format)));
    // The first table with an entry wins.
    return new Map(all.reverse().flatMap((table) => [...table]));
  };
  const [aliases, localAliases] = await Promise.all([merged("aliases"), merged("localAliases")]);
  return { aliases, localAliases };
}

export async function readAliasTable(table: string, format: AliasFormat): Promise<Aliases> {
  const entries = INLINE.exec(table)?.[1]?.match(/\{[^{}]*\}|[^\s,{}]+/g);
  const lines = entries?.map((entry) => entry.replace(/^\{\s*|\}$/g, "").replace(/\s*=/, " "));
  if (lines) return parseAliases(Buffer.from(lines.join("\n")), table, format);
  const bytes = await readFile(table).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UserError(`The aliases file ${table} cannot be read (${code}); check "${format}" in the configuration.`);
  });
  return parseAliases(bytes, table, format);
}
