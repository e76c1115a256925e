// Reports attachments that run code when opened, by name or by content.
// It is no virus scanner: it judges the kind of a file, not what the code does.
import type { CreatePlugin } from "../../src/plugins/api.js";
import { PROGRAM_WEIGHT, reportRisky, weighName } from "./file-names.js";

const create: CreatePlugin = () => ({
  inspectFile({ filename, kind, contentType }, report) {
    // A logo saved as "example.com" is a picture, whatever its name says.
    const isPicture = kind === "image" && /\.(?:com|img)$/i.test(filename);
    const byName = isPicture ? 0 : weighName(filename, kind === "archive");
    reportRisky(report, filename || contentType, Math.max(byName, kind === "program" ? PROGRAM_WEIGHT : 0));
  },
});
export default create;
