// Reads the text in pictures and scanned pages. That costs a hundred times as much as the rest of a scan, so it is done
// only where the picture is the message and the sender has no history, and only for so many letters.
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import {
  type CreatePlugin,
  findTextLinks,
  type Message,
  openPicture,
  type Picture,
  type Report,
  Thread,
  toPgm,
} from "../../src/plugins/api.js";
import type { Recognised } from "./reader.js";
import { findTextLines, type TextLines } from "./text-lines.js";

/** For one message: the part of a letter in which it comes to the point, and 0.6 to 0.9 s of CPU. */
const MAX_LETTERS = 800;
/** What finding the lines of one more picture costs, in letters. */
const LETTERS_PER_PICTURE = 100;
/** The first is for finding the layout, and for starting the thread, which has mostly ended since the last picture. */
const [MS_PER_READING, MS_PER_LETTER] = [300, 0.7];
/** Fewer make a logo, a button or a heading. */
const MIN_LETTERS = 70;
/** A picture is the message if it has this share of the letters of the body, which may be all footer. */
const MIN_SHARE_OF_BODY = 0.25;
const [MIN_WIDTH_PX, MIN_HEIGHT_PX] = [300, 100];
/** For telling which pictures show text: some ten photographs. */
const MAX_LOOK_MS = 300;
const LOOK_PIXELS = 1_300_000;
/** Tesseract errs on smaller letters, and only takes longer over larger ones. */
const BEST_LINE_PX = 22;
const MAX_READ_PIXELS = 3_000_000;
/** Of 100. Below it, the letters are a pattern or another script. */
const MIN_CONFIDENCE = 50;
/** Two slashes side by side are often read as one, or with a gap. */
const MISREAD_SCHEME = /\b(https?) ?: ?\/(?: ?\/)? ?/gi;
/** One picture goes to many recipients, and a banner comes with each mail of its sender. */
const REMEMBERED_PICTURES = 500;

/** What is left for one message. It counts in estimates, so that a slow machine reads the same words. */
interface Allowance {
  letters: number;
  lookMs: number;
}

const create: CreatePlugin = () => {
  const thread = new Thread<Uint8Array, Recognised>("#plugins/ocr/reader.js");
  const remembered = new LRUCache<string, string>({ max: REMEMBERED_PICTURES });
  const allowances = new WeakMap<Message, Allowance>();

  function allowanceOf({ message }: Report): Allowance {
    const allowance = allowances.get(message) ?? { letters: MAX_LETTERS, lookMs: MAX_LOOK_MS };
    allowances.set(message, allowance);
    return allowance;
  }

  async function read(picture: Picture, lines: TextLines, lookScale: number, report: Report): Promise<void> {
    const allowance = allowanceOf(report);
    const left = allowance.letters;
    if (lines.letters > left) report.unread("length");
    if (left < MIN_LETTERS) return;
    allowance.letters -= lines.letters + LETTERS_PER_PICTURE;
    const scale = Math.min((lookScale * BEST_LINE_PX) / lines.lineHeight, scaleFor(picture, MAX_READ_PIXELS));
    const { width, height: rows, data } = await picture.decode(scale);
    const height = Math.min(rows, Math.ceil((lines.rowsFor(left) * scale) / lookScale));
    const pgm = toPgm({ width, height, data: data.subarray(0, width * height) });
    const key = hash("sha256", pgm);
    if (!remembered.has(key)) {
      await thread.run(pgm, report, ({ text, confidence }) => {
        remembered.set(key, confidence < MIN_CONFIDENCE ? "" : text.replace(MISREAD_SCHEME, "$1://"));
      });
    }
    const text = remembered.get(key) ?? "";
    report.text(text);
    for (const url of findTextLinks(text)) report.link({ url }, "picture");
  }

  return {
    async inspectFile({ filename, content }, report) {
      if (report.senderHasHistory) return;
      const needed = Math.max(MIN_LETTERS, MIN_SHARE_OF_BODY * report.message.text.length);
      if (needed > MAX_LETTERS) return;
      const picture = await openPicture(content(), report);
      if (picture.width < MIN_WIDTH_PX || picture.height < MIN_HEIGHT_PX) return;
      const look = async (report: Report): Promise<void> => {
        const allowance = allowanceOf(report);
        if (allowance.lookMs <= 0) return report.unread("length");
        allowance.lookMs -= picture.cost;
        const scale = Math.min(1, scaleFor(picture, LOOK_PIXELS));
        const lines = findTextLines(await picture.decode(scale));
        if (lines.letters < needed) return;
        // The cheapest comes first. A lure is short, but a document makes its point on its first page.
        const page = Number(/ \(page (\d+)\)$/.exec(filename)?.[1] ?? 1);
        const letters = page > 1 ? MAX_LETTERS + page : Math.min(lines.letters, MAX_LETTERS);
        const cost = MS_PER_READING + MS_PER_LETTER * letters;
        report.later(cost, (report) => read(picture, lines, scale, report), { unlessSettled: true });
      };
      report.later(picture.cost, look, { unlessSettled: true });
    },
  };
};
export default create;

function scaleFor({ width, height }: Picture, pixels: number): number {
  return Math.sqrt(pixels / (width * height));
}
