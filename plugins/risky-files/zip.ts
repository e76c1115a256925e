// Looks into zip archives, and Office files, which are zip archives too. Only small members are ever unpacked.
import { unzipSync } from "fflate";
import { type InspectedFile, parseHtml, type Report } from "../../src/plugins/api.js";
import { MAX_DOCUMENT_TEXT_BYTES, readDocumentLinks } from "./document-links.js";
import { WORKING_FILE_WEIGHT, weighName } from "./file-names.js";

/** An archive with more files is a project or a program's folder, where scripts are at home. */
const MAX_DELIVERY_FILES = 8;
const IN_PROJECT_WEIGHT = 1.5;
/** Alone in an archive, a script is the way that malware travels. */
const LONE_SCRIPT_WEIGHT = 7;
const MAX_MEMBERS = 20_000;
const MAX_MEMBER_BYTES = 8 * 1024 * 1024;
const MAX_RELATIONSHIP_FILES = 200;
const MAX_RELATIONSHIP_BYTES = 256 * 1024;
const MAX_WRAPPED_PICTURES = 4;
const OFFICE_PICTURE = /\/media\/[^/]+\.(?:png|jpe?g|gif|bmp)$/i;
const DOCUMENT_TEXT = /^(?:word\/document|content)\.xml$/;
const MAC_METADATA = "__MACOSX/";
const WORTH_UNPACKING = /\.(?:[sx]?html?|svg|pdf|zip|ics|url|docx|xlsx|pptx|odt|rtf)$/i;

export function inspectZip({ filename, content }: InspectedFile, report: Report): void {
  const archive = content();
  const members = listMembers(archive);
  const risky = (name: string, weight: number): void => {
    if (weight > 0) report.reason({ code: "risky-attachment", evidence: { filename: name }, weight });
  };
  const isOffice = members.includes("[Content_Types].xml");
  if (isOffice && members.some((name) => name.endsWith("/vbaProject.bin"))) risky(filename, WORKING_FILE_WEIGHT);
  const isProject = members.length > MAX_DELIVERY_FILES;
  for (const name of members) {
    const weight = members.length === 1 && /\.(?:js|jar|ps1|com)$/i.test(name) ? LONE_SCRIPT_WEIGHT : weighName(name);
    const disguised = weight > weighName(name.slice(name.lastIndexOf(".")));
    risky(`${filename}/${name}`, isProject && !disguised ? Math.min(weight, IN_PROJECT_WEIGHT) : weight);
  }
  // APPNOTE 4.4.4: bit 0 of the first member's flags. Names can be read without the password, and content cannot.
  if (archive.readUInt16LE(6) & 1) throw new Error("the archive has a password");
  report.checkTime();
  if (isOffice) readOfficeLinks(archive, report);
  for (const [, text] of unpack(archive, DOCUMENT_TEXT, 1, MAX_DOCUMENT_TEXT_BYTES)) readDocumentLinks(text, report);
  // A document with a picture or two may be a QR code in a wrapper; one with many is a real document.
  const wanted = isOffice ? OFFICE_PICTURE : WORTH_UNPACKING;
  const candidates = members.filter((name) => wanted.test(name)).length;
  if (isOffice ? candidates > MAX_WRAPPED_PICTURES : isProject) return;
  const inner = unpack(archive, wanted, MAX_DELIVERY_FILES, MAX_MEMBER_BYTES);
  for (const [name, bytes] of inner) report.file(`${filename}/${name}`, bytes);
  if (inner.length < candidates) throw new Error("a member of the archive is too large");
}

function listMembers(archive: Buffer): string[] {
  const names: string[] = [];
  let seen = 0;
  unzipSync(archive, {
    filter: ({ name }) => {
      if (++seen > MAX_MEMBERS) throw new Error("too many files in the archive");
      if (!name.endsWith("/") && !name.startsWith(MAC_METADATA)) names.push(name);
      return false;
    },
  });
  return names;
}

function unpack(archive: Buffer, wanted: RegExp, maxFiles: number, maxBytes: number): [string, Buffer][] {
  let taken = 0;
  // fflate writes no more than the size that a member declares.
  const files = unzipSync(archive, {
    filter: ({ name, size, originalSize }) =>
      wanted.test(name) &&
      !name.startsWith(MAC_METADATA) &&
      size <= maxBytes &&
      originalSize <= maxBytes &&
      taken++ < maxFiles,
  });
  return Object.entries(files).map(([name, bytes]) => [
    name,
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
  ]);
}

/** ECMA-376 part 2: whatever a document links to or loads stands in its .rels files, marked as external. */
function readOfficeLinks(archive: Buffer, report: Report): void {
  for (const [, xml] of unpack(archive, /\.rels$/, MAX_RELATIONSHIP_FILES, MAX_RELATIONSHIP_BYTES)) {
    for (const node of parseHtml(xml.toString())) {
      if (node.kind !== "element" || node.attributes.get("targetmode") !== "External") continue;
      report.link({ url: node.attributes.get("target") ?? "" }, "document");
    }
  }
}
