// Reads the words, links and embedded files of office documents, notes and saved mail, and takes signed files out of
// their signatures. The reader of each format is loaded when the first such file comes by.
import { isUtf8 } from "node:buffer";
import { type CreatePlugin, decodeText, type InspectedFile, type Report } from "../../src/plugins/api.js";
import { costOf, readNote } from "./words.js";

type Reader = (file: InspectedFile, report: Report) => void;

/** More than is judged, in any charset. */
const MAX_TEXT_BYTES = 128 * 1024;

const create: CreatePlugin = () => ({
  async inspectFile(file, report) {
    if (file.head().length === 0) return;
    if (file.kind === "text") readNote(textOf(file.content()), report);
    else (await report.setUp(readerOf(file)))(file, report);
  },
});
export default create;

/** As Notepad guesses. */
function textOf(bytes: Buffer): string {
  return decodeText(bytes.subarray(0, MAX_TEXT_BYTES), isUtf8(bytes) ? "utf-8" : "windows-1252");
}

async function readerOf({ kind, head }: InspectedFile): Promise<Reader> {
  if (kind === "zip") return (await import("./office-xml.js")).readOfficeXml;
  if (kind === "sealed") return (await import("./sealed.js")).readSealed;
  const start = head().toString("hex", 0, 2);
  if (kind === "mail") return start === "789f" ? (await import("./tnef.js")).readTnef : readSavedMail;
  if (start === "d0cf") return (await import("./compound.js")).readCompound;
  return start === "e452" ? (await import("./onenote.js")).readOneNote : (await import("./rtf.js")).readRtfFile;
}

function readSavedMail({ filename, content }: InspectedFile, report: Report): void {
  // Only as an attachment of that name does the reader take a saved web page for one that opens in a browser.
  const asPage = /\.mht(?:ml)?$/i.test(filename) ? "Content-Type: message/rfc822; name=page.mht\n\n" : "";
  report.later(costOf(content()), (later) => later.mail(filename, Buffer.concat([Buffer.from(asPage), content()])));
}
