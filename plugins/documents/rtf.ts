// Reads RTF in one pass: its text and fields, or the HTML that Outlook has wrapped in it (MS-OXRTFEX).
import iconv from "iconv-lite";
import type { InspectedFile, Report } from "../../src/plugins/api.js";
import { costOf, readFields, readWords } from "./words.js";

export interface RtfReading {
  /** HTML source, if `isHtml`. */
  readonly text: string;
  readonly isHtml: boolean;
  /** Those of its fields, such as HYPERLINK. */
  readonly instructions: string;
}

interface Group {
  to: "text" | "instructions" | "nowhere";
  /** Between \htmlrtf and \htmlrtf0 stands what is not part of the HTML. */
  isRtfOnly: boolean;
  /** How many characters follow each \u for readers that do not know it. */
  fallbacks: number;
}

const TOKEN = /\\([a-z]{1,32})(-?\d{1,10})? ?|((?:\\'[\da-f]{2}){1,1000})|\\(.)|([{}])|([^\\{}\r\n]+)/gis;
const NOT_TEXT = /^(?:fonttbl|colortbl|stylesheet|info|pict|objdata|listtable|listoverridetable|mhtmltag)$/;
const LETTERS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    par: "\n",
    line: "\n",
    row: "\n",
    page: "\n",
    "\n": "\n",
    tab: " ",
    cell: " ",
    "~": " ",
    _: "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
    rquote: "’",
    lquote: "‘",
    ldblquote: "“",
    rdblquote: "”",
    endash: "–",
    emdash: "—",
  }),
);
const MAX_DEPTH = 1000;

export function readRtfFile({ content }: InspectedFile, report: Report): void {
  report.later(costOf(content()), (later) => {
    const { text, instructions } = parseRtf(content(), false);
    readWords(text, later);
    readFields(instructions, later);
  });
}

/** A word processor shows the RTF, and only Outlook the HTML in it. */
export function parseRtf(bytes: Buffer, mayBeHtml: boolean): RtfReading {
  const source = bytes.toString("latin1");
  const isHtml = mayBeHtml && source.slice(0, 300).includes("\\fromhtml");
  const read = { text: "", instructions: "" };
  const outer: Group[] = [];
  let group: Group = { to: "text", isRtfOnly: false, fallbacks: 1 };
  let [codePage, toSkip, isOptional] = ["cp1252", 0, false];
  const write = (text: string): void => {
    if (group.to !== "nowhere" && !group.isRtfOnly) read[group.to] += text;
  };
  const writeBytes = (written: Buffer): void => {
    write(iconv.decode(written.subarray(toSkip), codePage));
    toSkip = Math.max(0, toSkip - written.length);
  };

  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(source); token; token = TOKEN.exec(source)) {
    const [, word, digits, hex, symbol, brace, plain] = token;
    const number = Number(digits ?? 1);
    if (brace === "{") {
      if (outer.push(group) > MAX_DEPTH) throw new Error("the groups nest too deeply");
      group = { ...group };
    } else if (brace) group = outer.pop() ?? group;
    else if (word === "bin") TOKEN.lastIndex += Math.max(0, number);
    else if (word === "htmlrtf") group.isRtfOnly = isHtml && number !== 0;
    else if (word === "fldinst") group.to = "instructions";
    else if (word === "htmltag" && isHtml) group = { ...group, to: "text", isRtfOnly: false };
    // The words of a text box stand in an optional group.
    else if (word === "shptxt") group.to = "text";
    else if (word && (isOptional || NOT_TEXT.test(word))) group.to = "nowhere";
    else if (word === "ansicpg" && iconv.encodingExists(`cp${number}`)) codePage = `cp${number}`;
    else if (word === "uc") group.fallbacks = Math.max(0, number);
    else if (word === "u") {
      write(String.fromCharCode(number));
      toSkip = group.fallbacks;
    } else if (group.to === "nowhere") toSkip = 0;
    else if (hex) writeBytes(Buffer.from(hex.replaceAll("\\'", ""), "hex"));
    else if (plain) writeBytes(Buffer.from(plain, "latin1"));
    else write(LETTERS.get(word ?? symbol ?? "") ?? "");
    if (brace) toSkip = 0;
    if (word === "fldinst") read.instructions += " ";
    isOptional = symbol === "*";
  }
  return { text: read.text, isHtml, instructions: read.instructions };
}
