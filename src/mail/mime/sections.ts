// Cuts the body of a multipart at its delimiter lines (RFC 2046 5.1.1), and notes what other programs may cut otherwise.
import { enforceLimit } from "../limits.js";

const [LF, CR] = [0x0a, 0x0d];
const DELIMITER = /^--([^\r\n]{1,1000})\r{0,9}\n/gm;
const PART_HEADERS = /^(?:(?!--).+\r?\n){0,50}?[ \t]*content-/i;
const MAX_HEADER_CHARS = 4000;

/** The boundaries of one message. */
export class Boundaries {
  /** Without a final "--", with which one's delimiter is another's last. */
  readonly #stems = new Set<string>();
  #areTangled = false;

  /** A missing final delimiter is forgiven. */
  *sections(body: Buffer, boundary: string): Generator<Buffer> {
    if (boundary === "") return;
    const known = this.#stems.size;
    this.#areTangled ||= this.#stems.add(stemOf(boundary)).size === known;
    const delimiter = Buffer.from(`--${boundary}`);
    let start: number | undefined;
    for (let at = body.indexOf(delimiter); at >= 0; at = body.indexOf(delimiter, at)) {
      const lineStart = at;
      at = body.indexOf(LF, at) + 1 || body.length;
      this.#areTangled ||= body[lineStart - 1] === CR;
      if (lineStart > 0 && body[lineStart - 1] !== LF) continue;
      const rest = body.toString("latin1", lineStart + delimiter.length, at).trim();
      if (rest !== "" && rest !== "--") continue;
      if (start !== undefined) yield upTo(body, start, lineStart);
      if (rest === "--") {
        this.#areTangled ||= body.includes(delimiter, at);
        return;
      }
      start = at;
    }
    if (start !== undefined) yield body.subarray(start);
  }

  /**
   * Where a boundary is used twice, or a delimiter follows the final one or a lone CR, programs disagree on the tree.
   * These are then all the stretches that any may take for a part: those after any delimiter of any boundary.
   */
  *tangledSections(raw: Buffer): Generator<Buffer> {
    if (!this.#areTangled) return;
    const text = raw.toString("latin1");
    let start: number | undefined;
    let cuts = 0;
    for (const { 0: line, 1: written = "", index } of text.matchAll(DELIMITER)) {
      const rest = written.trimEnd();
      const next = index + line.length;
      // The boundary may be declared in a part that only another program sees.
      const headsPart = PART_HEADERS.test(text.slice(next, next + MAX_HEADER_CHARS));
      if (!headsPart && !this.#stems.has(stemOf(rest))) continue;
      // Each part has at most one delimiter before it and one after.
      enforceLimit("MIME parts", ++cuts / 2);
      if (start !== undefined) yield upTo(raw, start, index);
      start = headsPart || !rest.endsWith("--") ? next : undefined;
    }
    if (start !== undefined) yield raw.subarray(start);
  }
}

function stemOf(boundary: string): string {
  let stem = boundary;
  for (let pairs = 0; pairs < 4 && stem.length > 2 && stem.endsWith("--"); pairs++) stem = stem.slice(0, -2);
  return stem;
}

/** The line end before a delimiter belongs to it. */
function upTo(body: Buffer, start: number, delimiter: number): Buffer {
  return body.subarray(start, delimiter - (body[delimiter - 2] === CR ? 2 : 1));
}
