// Reads OneNote sections (MS-ONESTORE) by searching them: each embedded file lies whole behind a fixed mark.
// The tree of revisions is not followed, so a file that was deleted from the page counts too.
import type { InspectedFile, Report } from "../../src/plugins/api.js";
import { reportRisky, weighName } from "../risky-files/file-names.js";
import { costOf, readStrings } from "./words.js";

/** 2.6.13: the header of a FileDataStoreObject, after which come its length and twelve unused bytes. */
const STORED_FILE = Buffer.from("e716e3bd65261145a4c48d4d0b7a9eac", "hex");
const HEADER_BYTES = 36;
/** A file's name is kept elsewhere, in UTF-16 with a final zero. */
const ENDING = /\.\0(?:[\w-]\0){2,17}\0\0/g;
const MAX_NAME_BYTES = 200;
const PICTURE = /^(?:89504e47|ffd8ff|474946|424d|01000000)/;
const MAX_PICTURES = 16;

export function readOneNote({ filename, content }: InspectedFile, report: Report): void {
  report.later(2 * costOf(content()), (later) => {
    const bytes = content();
    const [pictures, others, frame]: [Buffer[], Buffer[], Buffer[]] = [[], [], []];
    let end = 0;
    for (
      let at = bytes.indexOf(STORED_FILE);
      at >= 0 && at + HEADER_BYTES <= bytes.length;
      at = bytes.indexOf(STORED_FILE, at + HEADER_BYTES)
    ) {
      // A false header must not hide the true ones that it spans, so the search goes on inside each file.
      const file = bytes.subarray(at + HEADER_BYTES).subarray(0, bytes.readUInt32LE(at + 16));
      const isPicture = PICTURE.test(file.toString("hex", 0, 4));
      (isPicture ? pictures : others).push(file);
      if (at >= end) frame.push(bytes.subarray(end, at));
      end = Math.max(end, at + HEADER_BYTES + file.length);
    }
    const rest = Buffer.concat([...frame, bytes.subarray(end)]);
    readStrings(rest, later);
    if (others.length > 0) for (const name of namesIn(rest)) reportRisky(later, `${filename}/${name}`, weighName(name));
    if (pictures.length > MAX_PICTURES) later.unread("length");
    for (const file of [...others, ...pictures.slice(0, MAX_PICTURES)]) later.file(`${filename}/(embedded)`, file);
  });
}

function namesIn(bytes: Buffer): string[] {
  return Array.from(bytes.toString("latin1").matchAll(ENDING), ({ 0: ending, index }) => {
    const before = Math.min(index, MAX_NAME_BYTES) & ~1;
    const text = bytes.toString("utf16le", index - before, index + ending.length - 2);
    return text.split(/[\p{Cc}\\/]/u).at(-1) ?? "";
  });
}
