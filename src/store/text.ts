// Text from mail, made fit for a column or a search on any database.
import { type RawBuilder, type SqlBool, sql } from "kysely";
import { columnText } from "./column-text.js";
import { searchTerms } from "./search-terms.js";

export { columnText, keyText } from "./column-text.js";

/** Letters that Unicode does not take apart. */
const PLAIN: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "’": "'",
};

/** Without letter case, accents and invisible characters. It is done here, as databases disagree on how to. */
export function folded(text: string): string {
  if (!/[^\n -~]/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\p{Cf}]/gu, "")
    .replace(/[ßæœøłđıς’]/g, (letter) => PLAIN[letter] ?? letter);
}

/** A word with an umlaut is there twice, as some type "uberweisung" and others "ueberweisung". */
export function searchText(...parts: readonly string[]): string {
  const text = parts.map(columnText).join("\n");
  if (!/[äöü]/i.test(text)) return folded(text);
  const words = text.split(/\s/).filter((word) => /[äöü]/i.test(word));
  return folded(`${text}\n${words.join("\n").replace(/[äöü]/gi, "$&e")}`);
}

/** For a pattern of `like … escape '!'`. */
export const literally = (text: string): string => text.replace(/[%_!]/g, "!$&");

export function contains(column: string | RawBuilder<unknown>, text: string): RawBuilder<SqlBool> {
  const pattern = `%${literally(folded(columnText(text)))}%`;
  return sql<SqlBool>`${typeof column === "string" ? sql.ref(column) : column} like ${pattern} escape '!'`;
}

export const searchWords = (query = ""): string[] => searchTerms(query).map(({ text }) => text);
