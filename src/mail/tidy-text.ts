// Brings text to one line per block with single spaces. Invisible characters inside a word stay, as they are
// evidence of disguise; those that stand alone are the filler that newsletters put after a preview line, and go.

const INVISIBLE = "\\u00ad\\u034f\\u061c\\u180e\\u200b-\\u200f\\u2060-\\u2064\\u2800\\u3164\\ufeff";
const SPACE = "\\t-\\r \\u00a0\\u2000-\\u200a\\u202f\\u3000";
const FILLER = new RegExp(`(?<![^${SPACE}])[${INVISIBLE}]+(?![^${SPACE}])`, "g");
const ANY_INVISIBLE = new RegExp(`[${INVISIBLE}]`);
// Every run of white space but a lone space or line feed. To JavaScript U+FEFF is white space; to a reader it is nothing.
const SPACING = /[^\S\ufeff]{2,}|[^\S \n\ufeff]/g;

export function tidyText(text: string): string {
  const unfilled = ANY_INVISIBLE.test(text) ? text.replace(FILLER, "") : text;
  // Otherwise each line of plain text would cost a call.
  const lines = unfilled.replace(/\r\n/g, "\n");
  return lines.replace(SPACING, (run) => (run.includes("\n") || run === "\r" ? "\n" : " ")).trim();
}

export function tidyLine(text: string): string {
  return tidyText(text).replaceAll("\n", " ");
}
