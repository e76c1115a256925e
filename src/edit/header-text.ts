// Makes a line of any text into a header value that decodes to that same line, and can start no other header.
import libmime from "libmime";

/** With the longest of our header names, an encoded word of this length stays near RFC 2047's 76 characters. */
const ENCODED_WORD_CHARS = 52;
const FOLD_AT_CHARS = 72;
/** Printable ASCII that can be folded, with nothing in it that a client would decode. */
const NEEDS_ENCODING = /[^ -~]|=\?|\S{400}/;

export function headerText(text: string): string {
  const encoded = NEEDS_ENCODING.test(text) ? libmime.encodeWord(text, "Q", ENCODED_WORD_CHARS) : text;
  return libmime.foldLines(encoded, FOLD_AT_CHARS);
}
