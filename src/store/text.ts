// Text from mail, made fit for a column or a search on any database.
import { type RawBuilder, type SqlBool, sql } from "kysely";
import { columnText } from "./column-text.js";

export { columnText, keyText } from "./column-text.js";

/** Letter case is folded here, as databases disagree on how to. */
export const searchText = (...parts: readonly string[]): string => parts.map(columnText).join("\n").toLowerCase();

export function contains(column: string, text: string): RawBuilder<SqlBool> {
  const pattern = `%${searchText(text).replace(/[%_!]/g, "!$&")}%`;
  return sql<SqlBool>`${sql.ref(column)} like ${pattern} escape '!'`;
}

const MAX_SEARCH_WORDS = 12;

export const searchWords = (query = ""): string[] => query.split(/\s+/).filter(Boolean).slice(0, MAX_SEARCH_WORDS);
