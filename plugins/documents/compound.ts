// Reads compound files (MS-CFB): Outlook's .msg, the old Office formats, and the objects that documents embed.
// The libraries follow a file's chains wherever they lead, also in a circle, so they run in a thread.
import { type InspectedFile, type Report, Thread } from "../../src/plugins/api.js";
import { reportRisky, WORKING_FILE_WEIGHT } from "../risky-files/file-names.js";
import type { Found } from "./compound-thread.js";
import { reportMapiMessage } from "./mapi.js";
import { costOf, readStrings, readWords } from "./words.js";

/** In milliseconds. */
const BASE_COST = 10;
const thread = new Thread<Uint8Array, Found>("#plugins/documents/compound-thread.js");
const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

export function readCompound({ filename, content }: InspectedFile, report: Report): void {
  report.later(BASE_COST + 2 * costOf(content()), (later) =>
    thread.run(content(), later, (found) => {
      if (found.kind === "mail") reportMapiMessage(filename, found.message, later);
      else if (found.kind === "text") readWords(found.text, later);
      else if (found.kind === "stream") readStrings(bufferOf(found.bytes), later, found.hasProse);
      else if (found.kind === "file") later.file(`${filename}/${found.name}`, bufferOf(found.bytes));
      else if (found.kind === "macros") reportRisky(later, filename, WORKING_FILE_WEIGHT);
      else later.unread("password");
    }),
  );
}
