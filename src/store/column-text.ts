// Text from mail, made fit for a column on any database. Importing it loads no database library.

/** RFC 5322 2.1.1. It also keeps an indexed value under PostgreSQL's limit. */
const MAX_COLUMN_CHARS = 998;
const MAX_KEY_CHARS = 320;

/** PostgreSQL refuses NUL in text. */
export const wholeText = (text: string): string => text.replaceAll("\0", "\uFFFD");

export const columnText = (text: string): string => wholeText(text.slice(0, MAX_COLUMN_CHARS));

/** For a value that is indexed and compared whole. */
export const keyText = (text: string): string => columnText(text.slice(0, MAX_KEY_CHARS)).toLowerCase();
