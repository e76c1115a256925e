// Makes a line of any text into a header value that decodes to that same line, and can start no other header.
import libmime from "libmime";

/** RFC 2047 2: the most for a line with an encoded word, the header's name included. */
export const MAX_LINE_CHARS = 76;
/** Printable ASCII that can be folded, with nothing in it that a client would decode. */
const NEEDS_ENCODING = /[^ -~]|=\?|\S{400}/;

export function headerText(name: string, text: string): string {
  const room = MAX_LINE_CHARS - `${name}: `.length;
  if (!NEEDS_ENCODING.test(text)) return libmime.foldLines(text, MAX_LINE_CHARS - 4);
  // An encoded word has no space in it.
  return libmime.encodeWord(text, "Q", room).replaceAll(" ", "\r\n ");
}
