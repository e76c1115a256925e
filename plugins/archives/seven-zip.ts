// Has 7-Zip list and unpack an archive or a disk image, with the passwords that the message itself gives.
import { type InspectedFile, passwordsIn, type Report, Thread } from "../../src/plugins/api.js";
import { reportRisky, weighName } from "../risky-files/file-names.js";
import { MAX_MEMBER_BYTES, MAX_MEMBERS, type Member, nameOfOnlyMember, reviewMembers } from "./members.js";
import type { Job, Result } from "./seven-zip-thread.js";

const MAX_UNPACKED_BYTES = 2 * MAX_MEMBER_BYTES;
/** In milliseconds. A key is derived from a password slowly on purpose. */
const [RUN_COST, PASSWORD_COST] = [25, 80];
const UNPACKED_BYTES_PER_MS = 20_000;
/** An archive under a wrong name may hold another as it is. */
const OTHER_SIGNATURE = /^(?:PK|7z|Rar!|MSCF|.7zX|BZh)/s;

const thread = new Thread<Job, Result>("#plugins/archives/seven-zip-thread.js");

export function openWithSevenZip({ filename, content }: InspectedFile, report: Report): void {
  const passwords = passwordsIn(report.message);
  const job = {
    archive: fromSignature(filename, content()),
    ending: /\.\w+$/.exec(filename.slice(-8))?.[0] ?? "",
    passwords,
  };
  const onlyMember = nameOfOnlyMember(filename);

  const unpack = async (wanted: readonly Member[], names: readonly string[], later: Report): Promise<void> =>
    thread.run({ ...job, unpack: { names, maxBytes: MAX_UNPACKED_BYTES } }, later, (result) => {
      if (result.kind === "file") {
        const { name, bytes } = result;
        const path = `${filename}/${names.length === 0 ? onlyMember : name}`;
        later.file(path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      } else if (result.kind === "unread" && result.cause === "password") reportLocked(filename, wanted, later);
      else if (result.kind === "unread") later.unread(result.cause);
    });

  const review = (listed: readonly Member[], later: Report): void => {
    const members = listed.slice(0, MAX_MEMBERS).map((member) => ({ ...member, name: member.name || onlyMember }));
    if (listed.length > MAX_MEMBERS) later.unread("limit");
    const chosen = reviewMembers(filename, members, later);
    const wanted = chosen.filter(({ isLocked }) => !isLocked || passwords.length > 0);
    reportLocked(
      filename,
      members.filter((member) => !wanted.includes(member)),
      later,
    );
    if (wanted.length === 0) return;
    const bytes = wanted.reduce((sum, { size }) => sum + size, 0);
    const tries = wanted.some(({ isLocked }) => isLocked) ? passwords.length : 0;
    const names = listed[0]?.name === "" ? [] : wanted.map(({ name }) => name);
    later.later(RUN_COST + tries * PASSWORD_COST + bytes / UNPACKED_BYTES_PER_MS, (last) =>
      unpack(wanted, names, last),
    );
  };

  report.later(RUN_COST, (later) =>
    thread.run(job, later, (result) => {
      if (result.kind === "members") review(result.members, later);
      if (result.kind !== "unread") return;
      later.unread(result.cause);
      // A disk image that stays shut weighs as much as its name.
      reportRisky(later, filename, weighName(filename));
    }),
  );
}

function reportLocked(archive: string, members: readonly Member[], report: Report): void {
  for (const { name, isLocked } of members) if (isLocked) report.unread("password", `${archive}/${name}`);
}

/** WinRAR finds an archive behind whatever comes first, where 7-Zip gives up. */
function fromSignature(filename: string, bytes: Buffer): Buffer {
  const signature = /\.rar$/i.test(filename) ? "Rar!\x1a\x07" : /\.7z$/i.test(filename) ? "7z\xbc\xaf\x27\x1c" : "";
  const isOther = OTHER_SIGNATURE.test(bytes.toString("latin1", 0, 4));
  return isOther ? bytes : bytes.subarray(Math.max(0, bytes.indexOf(signature, 0, "latin1")));
}
