// Redraws QR codes that are no picture at all, but are set from table cells or block letters.
import { type Grey, type HtmlElement, type HtmlNode, parseColour, parseHtml } from "../../src/plugins/api.js";

/** Rows of modules or parts of modules, true for ink. */
type Grid = boolean[][];

const MIN_MODULES = 21;
/** The largest code has 177 modules, which may be two letters wide. */
const MAX_CELLS = 400;
const MAX_GRIDS = 8;
const SIDE_PX = 480;
const MARGIN_PX = 40;
/** By letter: whether its upper and its lower half are inked. */
const BLOCKS: Readonly<Record<string, readonly [boolean, boolean]>> = {
  "█": [true, true],
  "▓": [true, true],
  "■": [true, true],
  "⬛": [true, true],
  "▀": [true, false],
  "▄": [false, true],
};
const BLOCK = /[█▓■⬛▀▄]/;
const BLOCK_ENTITY = /&(?:#0*96(?:0[048]|19|32)|#x0*25(?:8[048]|93|a0)|block|[ul]hblk|blk34);/i;
/** Layouts have an empty cell or two in a row, and a code's eye alone has seven. */
const EMPTY_CELLS = /(?:<t[dh]\b[^<>]{0,500}>(?:\s|&nbsp;|&#160;){0,40}(?:<\/t[dh]>\s{0,200})?){7}<t[dh]\b/i;
const LINE_ENDS = new Set(["br", "div", "p", "tr", "pre"]);

export function mayHoldTypesetCode(source: string): boolean {
  return BLOCK.test(source) || BLOCK_ENTITY.test(source) || EMPTY_CELLS.test(source);
}

/** `source` is HTML or plain text. */
export function typesetCodes(source: string): Grey[] {
  const nodes = parseHtml(source);
  const looks = new Looks(nodes);
  return [...tableGrids(nodes, looks), ...letterGrids(nodes, looks)]
    .map(cropped)
    .filter((grid) => grid.length >= MIN_MODULES && grid.length <= MAX_CELLS && (grid[0]?.length ?? 0) >= MIN_MODULES)
    .slice(0, MAX_GRIDS)
    .map(drawn);
}

/** Tells dark from light by an element's own attributes, and by the rules that name one of its classes. */
class Looks {
  readonly #rules = new Map<string, string>();

  constructor(nodes: readonly HtmlNode[]) {
    for (const node of nodes) {
      if (node.kind !== "text" || node.parent.name !== "style") continue;
      for (const rule of node.text.split("}")) {
        const [selectors = "", body = ""] = rule.split("{").slice(-2);
        for (const selector of selectors.split(","))
          this.#rules.set(/\.?[\w-]{1,99}$/.exec(selector.trim())?.[0] ?? "", body);
      }
    }
  }

  isDark({ name, attributes }: HtmlElement, attribute: string, property: RegExp): boolean | undefined {
    const classes = attributes.get("class")?.split(/\s+/, 9) ?? [];
    const sheet = [name, ...classes.map((each) => `.${each}`)].map((selector) =>
      this.#rules.get(selector)?.slice(0, 999),
    );
    const styles = [...sheet, attributes.get("style")].join(";").toLowerCase();
    const written = [...styles.matchAll(property)].at(-1)?.[1] ?? attributes.get(attribute)?.toLowerCase();
    const colour = written && (parseColour(written.trim()) ?? parseColour(`#${written}`));
    if (!colour) return undefined;
    const [red, green, blue, alpha] = colour;
    return (255 - (red + 2 * green + blue) / 4) * alpha > 100;
  }
}

function tableGrids(nodes: readonly HtmlNode[], looks: Looks): Grid[] {
  const grids: Grid[] = [];
  const open: Grid[] = [];
  for (const node of nodes) {
    if (node.kind === "end" && node.element.name === "table") grids.push(open.pop() ?? []);
    if (node.kind !== "element") continue;
    if (node.name === "table") open.push([]);
    else if (node.name === "tr") open.at(-1)?.push([]);
    else if (node.name === "td" || node.name === "th") {
      const row = open.at(-1)?.at(-1) ?? [];
      const dark = looks.isDark(node, "bgcolor", /background(?:-color)?\s{0,9}:([^;!]*)/g) === true;
      const span = Math.max(1, Number(node.attributes.get("colspan")) || 1);
      for (let cell = 0; cell < span && row.length < MAX_CELLS; cell++) row.push(dark);
    }
  }
  return grids;
}

function letterGrids(nodes: readonly HtmlNode[], looks: Looks): Grid[] {
  const grids: Grid[] = [[]];
  let halves: [boolean[], boolean[]] = [[], []];
  let hasWords = false;
  function endLine(): void {
    if (halves[0].includes(true) || halves[1].includes(true)) grids.at(-1)?.push(...halves);
    else if (hasWords && grids.at(-1)?.length) grids.push([]);
    halves = [[], []];
    hasWords = false;
  }
  const inks = new Map<HtmlElement | undefined, boolean>([[undefined, true]]);
  for (const node of nodes) {
    if (node.kind === "element") {
      inks.set(node, looks.isDark(node, "color", /(?<![\w-])color\s{0,9}:([^;!]*)/g) ?? inks.get(node.parent) ?? true);
      if (LINE_ENDS.has(node.name)) endLine();
    }
    // White space between tags only lays out the source.
    if (node.kind !== "text" || (/^[ \t]*\r?\n[ \t\r\n]*$/.test(node.text) && node.parent.name !== "pre")) continue;
    const isInk = inks.get(node.parent) ?? true;
    for (const letter of node.text) {
      if (letter === "\n") endLine();
      else if (halves[0].length < MAX_CELLS) {
        hasWords ||= /\w/.test(letter);
        for (const half of [0, 1] as const) halves[half].push(isInk && BLOCKS[letter]?.[half] === true);
      }
    }
  }
  endLine();
  return grids;
}

function cropped(grid: Grid): Grid {
  const inked = grid.filter((row) => row.includes(true));
  const left = inked.reduce((least, row) => Math.min(least, row.indexOf(true)), MAX_CELLS);
  const right = inked.reduce((most, row) => Math.max(most, row.lastIndexOf(true)), 0);
  return inked
    .slice(0, MAX_CELLS + 1)
    .map((row) => Array.from({ length: right + 1 - left }, (_, at) => row[left + at] === true));
}

/** A code is square, whatever the shape of its cells. */
function drawn(grid: Grid): Grey {
  const side = SIDE_PX + 2 * MARGIN_PX;
  const data = new Uint8Array(side * side).fill(255);
  for (let y = 0; y < SIDE_PX; y++) {
    const row = grid[Math.floor((y * grid.length) / SIDE_PX)] ?? [];
    for (let x = 0; x < SIDE_PX; x++) {
      if (row[Math.floor((x * row.length) / SIDE_PX)]) data[(y + MARGIN_PX) * side + x + MARGIN_PX] = 0;
    }
  }
  return { width: side, height: side, data };
}
