// Text from mail, made fit for a column or a search on any database.
import { type RawBuilder, type SqlBool, sql } from "kysely";

/** RFC 5322 2.1.1. It also keeps an indexed value under PostgreSQL's limit. */
const MAX_COLUMN_CHARS = 998;
const MAX_KEY_CHARS = 320;

/** PostgreSQL refuses NUL in text. */
export const columnText = (text: string): string => text.slice(0, MAX_COLUMN_CHARS).replaceAll("\0", "\uFFFD");

/** For a value that is indexed and compared whole. */
export const keyText = (text: string): string => columnText(text.slice(0, MAX_KEY_CHARS)).toLowerCase();

/** Letter case is folded here, as databases disagree on how to. */
export const searchText = (...parts: readonly string[]): string => parts.map(columnText).join("\n").toLowerCase();

export function contains(column: string, text: string): RawBuilder<SqlBool> {
  const pattern = `%${searchText(text).replace(/[%_!]/g, "!$&")}%`;
  return sql<SqlBool>`${sql.ref(column)} like ${pattern} escape '!'`;
}

const MAX_SEARCH_WORDS = 12;

export const searchWords = (query = ""): string[] => query.split(/\s+/).filter(Boolean).slice(0, MAX_SEARCH_WORDS);
