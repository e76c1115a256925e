// Takes forged headers out of what lies past the fields that `splitHeaderBlock` lists, without an object for each.
// Other filters put their results on top, so every Authentication-Results that stands this far down is the sender's.

const EMPTY_LINE = /(?<![^\n])\r?\n/;
const FORGERY = /(?<![^\n])(?:x-mailweir-[!-9;-~]*|authentication-results)[ \t]*:.*?(?:\n(?![ \t])|$)/gis;

/** `rest` begins at the start of a line. It comes back as the only piece if it has no forgery. */
export function withoutLateForgeries(rest: Buffer): Buffer[] {
  const [headers = ""] = rest.toString("latin1").split(EMPTY_LINE, 1);
  const kept = headers.replace(FORGERY, "");
  return kept.length === headers.length ? [rest] : [Buffer.from(kept, "latin1"), rest.subarray(headers.length)];
}
