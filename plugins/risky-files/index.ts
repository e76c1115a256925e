// Reports attachments that run code when opened, by name or by content, also inside zip archives.
// It is no virus scanner: it judges the kind of a file, not what the code does.
import { type CreatePlugin, decodeText, findTextLinks } from "../../src/plugins/api.js";
import { readDocumentLinks } from "./document-links.js";
import { PROGRAM_WEIGHT, weighName } from "./file-names.js";

/** A longer text file is a log or a listing, whose addresses nobody is asked to open. */
const MAX_NOTE_BYTES = 8192;

const create: CreatePlugin = () => ({
  async inspectFile(file, report) {
    const { filename, kind, contentType } = file;
    // A logo saved as "example.com" is a picture, whatever its name says.
    const byName = kind === "image" && /\.(?:com|img)$/i.test(filename) ? 0 : weighName(filename);
    const weight = Math.max(byName, kind === "program" ? PROGRAM_WEIGHT : 0);
    if (weight > 0)
      report.reason({ code: "risky-attachment", evidence: { filename: filename || contentType }, weight });
    if (/\.(?:url|webloc|website|txt)$/i.test(filename) && file.content().length <= MAX_NOTE_BYTES) {
      const links = findTextLinks(decodeText(file.content()));
      for (const url of links) if (!url.includes("/DTDs/")) report.link({ url }, "attachment");
    }
    if (kind === "other" && file.head().toString("latin1", 0, 4) === "{\\rt") readDocumentLinks(file.content(), report);
    if (kind === "zip") (await import("./zip.js")).inspectZip(file, report);
  },
});
export default create;
