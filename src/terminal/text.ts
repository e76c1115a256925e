// Text for a terminal. Whatever comes from mail or a file name passes through `safe`, so that it cannot move the
// cursor, change colours or reorder a line.
import { stripVTControlCharacters, styleText } from "node:util";
import { oneLine } from "../catalogue/evidence.js";
import type { Verdict } from "../detect/verdict.js";

type Style = "bold" | "dim" | "red" | "yellow" | "green";

const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = { clean: "green", suspicious: "yellow", phishing: "red" };
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const MIN_TEXT_COLUMNS = 20;
const coloured = process.stdout.isTTY && process.stdout.hasColors();

export function safe(text: string, maxCharacters = Number.POSITIVE_INFINITY): string {
  const line = oneLine(text);
  return line.length > maxCharacters ? `${oneLine(line.slice(0, maxCharacters - 1))}…` : line;
}

/** Plain when the output is no terminal, or NO_COLOR is set. */
export function styled(style: Style, text: string): string {
  return coloured ? styleText(style, text) : text;
}

export function inVerdictColour(verdict: Verdict, text: string): string {
  return styled(VERDICT_STYLES[verdict], text);
}

/**
 * On a terminal, breaks plain text between words to fit to the right of `column`, where it is to start.
 * A long word, such as a host name, stays whole, and so do lines that go to a file or a pipe.
 */
export function wrapped(text: string, column: number, columns = process.stdout.columns): string {
  if (!columns) return text;
  const room = Math.max(MIN_TEXT_COLUMNS, columns - column);
  const lines = text.match(new RegExp(`[^ ].{0,${room - 1}}(?= |$)|[^ ]+`, "gu")) ?? [];
  return lines.join(`\n${" ".repeat(column)}`);
}

/** "1 message", "1,200 messages". */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** `share` is from 0 to 1. The bar is padded to `width` columns. */
export function bar(share: number, width: number): string {
  const eighths = Math.round(Math.min(1, Math.max(0, share)) * width * 8);
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths % 8]).padEnd(width);
}

/** Aligned columns under a heading, ending in a line break. Pass cells from mail through `safe` first. */
export function table(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  const all = [heading.map((cell) => styled("bold", cell)), ...rows];
  const widths = heading.map((_, column) => all.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0));
  const padded = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  return all.map((row) => `${row.map(padded).join("  ").trimEnd()}\n`).join("");
}

/** One line of JSON Lines. JSON.stringify leaves C1 controls and direction marks as they are, and terminals obey them. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`;
}

function widthOf(cell = ""): number {
  return [...stripVTControlCharacters(cell)].length;
}
