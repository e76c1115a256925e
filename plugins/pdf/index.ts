// Reads attached PDFs with PDFium: their links, their words, the files in them, and their pictures, which go on to
// the qr and ocr plugins. No script in a PDF is run, and nothing is fetched.
import { type CreatePlugin, findTextLinks, passwordsIn, type Report, Thread, toPgm } from "../../src/plugins/api.js";
import type { PdfFinding, PdfJob } from "./reader.js";

const BYTES_PER_MS = 100_000;
const LEAST_COST_MS = 5;

const create: CreatePlugin = () => {
  const thread = new Thread<PdfJob, PdfFinding>("#plugins/pdf/reader.js");
  return {
    inspectFile({ filename, contentType, content }, report) {
      report.later(LEAST_COST_MS + content().length / BYTES_PER_MS, (report) => {
        const job = { bytes: content(), passwords: passwordsIn(report.message) };
        return thread.run(job, report, (finding) => pass(finding, filename || contentType, report));
      });
    },
  };
};
export default create;

function pass(finding: PdfFinding, filename: string, report: Report): void {
  const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
  if (finding.kind === "link") report.link({ url: finding.url }, "pdf");
  else if (finding.kind === "unread") report.unread(finding.cause);
  else if (finding.kind === "file") report.file(`${filename}/${finding.name}`, asBuffer(finding.bytes));
  else if (finding.kind === "picture") {
    const { page, picture } = finding;
    report.file(`${filename} (page ${page})`, picture instanceof Uint8Array ? asBuffer(picture) : toPgm(picture));
  } else {
    report.text(finding.text);
    for (const url of findTextLinks(finding.text)) report.link({ url }, "pdf");
  }
}
