// Opens archives and disk images: weighs the names in them, and hands on the members that other plugins can read.
// Zip and gzip, which are most of them, are read on the spot, and all else by 7-Zip in a thread.
import { gunzipSync } from "node:zlib";
import { type CreatePlugin, type InspectedFile, NotReadError, type Report } from "../../src/plugins/api.js";
import { reportRisky, weighName } from "../risky-files/file-names.js";
import { MAX_MEMBER_BYTES, type Member, nameOfOnlyMember, reviewMembers } from "./members.js";
import { inflateCost, isPlainZip, listZip, unzip } from "./zip.js";

const create: CreatePlugin = () => ({
  async inspectFile(file, report) {
    const bytes = file.content();
    const opened =
      file.kind === "zip" ? openZip(file, report) : bytes[0] === 0x1f && bytes[1] === 0x8b && openGzip(file, report);
    if (opened) return;
    if (bytes.length === 0) reportRisky(report, file.filename, weighName(file.filename));
    else (await report.setUp(import("./seven-zip.js"))).openWithSevenZip(file, report);
  },
});
export default create;

/** False if it has a password, a rare method or a flaw. */
function openZip({ filename, content }: InspectedFile, report: Report): boolean {
  const members = isPlainZip(content()) && listZip(content());
  if (!members) return false;
  const wanted = reviewMembers(filename, members, report);
  if (wanted.length === 0) return true;
  report.later(inflateCost(wanted), (later) => {
    for (const [name, bytes] of unzip(content(), wanted)) later.file(`${filename}/${name}`, bytes);
  });
  return true;
}

/** RFC 1952 2.3. Some programs name what they unpack after the archive, and others as its header says. */
function openGzip({ filename, content }: InspectedFile, report: Report): boolean {
  const bytes = content();
  if (bytes.length < 18) return false;
  const flags = bytes.readUInt8(3);
  const nameAt = flags & 4 ? 12 + bytes.readUInt16LE(10) : 10;
  const stored = flags & 8 ? bytes.toString("latin1", nameAt, nameAt + 1000).split("\0", 1) : [];
  // The size at the end is no more than a claim.
  const size = Math.min(bytes.readUInt32LE(bytes.length - 4), MAX_MEMBER_BYTES);
  const names = new Set([...stored, nameOfOnlyMember(filename)]);
  const wanted = [...names].flatMap((name): Member[] => reviewMembers(filename, [{ name, size }], report));
  if (wanted.length === 0) return true;
  report.later(inflateCost(wanted), (later) => {
    const member = gunzip(bytes);
    for (const { name } of wanted) later.file(`${filename}/${name}`, member);
  });
  return true;
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_MEMBER_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? new NotReadError("limit") : error;
  }
}
