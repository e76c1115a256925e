// What the names in an archive say, and which members are worth unpacking. The same for every format.
import type { Report } from "../../src/plugins/api.js";
import { reportRisky, WORKING_FILE_WEIGHT, weighName } from "../risky-files/file-names.js";

export interface Member {
  readonly name: string;
  /** As the archive claims. */
  readonly size: number;
  readonly isLocked?: boolean;
}

export const MAX_MEMBERS = 20_000;
export const MAX_MEMBER_BYTES = 32 * 1024 * 1024;
const MAX_UNPACKED = 16;
/** An archive with more files of other kinds than these is a project or a program's folder, where scripts are at home. */
const MAX_DELIVERY_FILES = 8;
const IN_PROJECT_WEIGHT = 1.5;
/** Alone in an archive, a script is the way that malware travels. */
const LONE_SCRIPT_WEIGHT = 7;

const PAGE = /\.(?:[sxd]?html?|xht|svgz?|mht|mhtml|url|webloc|website)$/i;
const CONTAINER =
  /\.(?:eml|msg|oft|p7m|one|zipx?|7z|rar|tar|t?[gx]z|t?bz2?|z|zst|cab|arj|lzh|lha|wim|iso|img|udf|vhdx?|fat|ntfs)$|(?:winmail\.dat|\/embeddings\/[^/]+\.bin)$/i;
const PAPER = /\.(?:pdf|ics|(?:doc|dot|xls|ppt|pps)[xm]?|od[tsp]|rtf|txt)$/i;
const PICTURE = /\.(?:png|jpe?g|gif|bmp|webp|avif|tiff?)$/i;
const NO_ENDING = /(?:^|\/)[^./]*$/;
const RECORDING = /\.(?:heic|mp[34]|mov|wav|csv)$/i;
const MAC_METADATA = /^__MACOSX\/|(?:^|\/)\.DS_Store$/;
const OFFICE_FRAME = /\.(?:xml|rels|svg)$|^mimetype$|^(?:docProps|Thumbnails)\/thumbnail\./;

/** What gzip and its kin call the one file that they hold. */
export function nameOfOnlyMember(archive: string): string {
  const name = archive.slice(archive.lastIndexOf("/") + 1);
  return name.replace(/\.(?:[gx]z|bz2?|z|zst|lzma)$/i, "").replace(/\.t(?:[gx]z|bz2?)$/i, ".tar");
}

export function isOfficeFile(members: readonly Member[]): boolean {
  return members.some(({ name }) => name === "[Content_Types].xml" || name === "content.xml");
}

/** Reports risky names and what will stay unread, and gives the members to unpack. */
export function reviewMembers(archive: string, listed: readonly Member[], report: Report): Member[] {
  // What calls itself an archive is unpacked by its reader, whatever it holds.
  const isOffice = isOfficeFile(listed) && !CONTAINER.test(archive);
  const members = listed.filter(({ name }) => !MAC_METADATA.test(name) && !(isOffice && OFFICE_FRAME.test(name)));
  const named = (...patterns: RegExp[]): Member[] =>
    members.filter(({ name }) => patterns.some((pattern) => pattern.test(name.replace(/[.\s]{1,20}$/, ""))));
  const isProject =
    !isOffice && members.length - named(PAPER, PICTURE, RECORDING, CONTAINER).length > MAX_DELIVERY_FILES;

  // Of an album, the small pictures are the cheapest to search and the likeliest to be a QR code.
  const pictures = named(PICTURE).sort((a, b) => a.size - b.size);
  const active = isProject ? [] : named(PAGE, CONTAINER);
  const passive = isProject
    ? named(PAPER).filter(({ name }) => !/\.txt$/i.test(name))
    : [...named(PAPER, NO_ENDING), ...pictures];
  const wanted: Member[] = [];
  for (const [index, member] of [...active, ...passive].entries()) {
    if (member.size <= MAX_MEMBER_BYTES && wanted.length < MAX_UNPACKED) wanted.push(member);
    // A folder of a hundred bills is no cause for a warning. A page behind sixteen others is.
    else
      report.unread(
        index < active.length || member.size > MAX_MEMBER_BYTES ? "limit" : "length",
        `${archive}/${member.name}`,
      );
  }
  if (isProject && named(PAGE, CONTAINER, PICTURE).length > 0) report.unread("length");

  for (const member of members) {
    const { name, isLocked } = member;
    report.listed(`${archive}/${name}`);
    if (isOffice && name.endsWith("/vbaProject.bin")) reportRisky(report, archive, WORKING_FILE_WEIGHT);
    const isLoneScript = members.length === 1 && /\.(?:js|jar|ps1|com)$/i.test(name);
    const weight = isLoneScript ? LONE_SCRIPT_WEIGHT : weighName(name, !isLocked && wanted.includes(member));
    const isDisguised = weight > weighName(name.slice(name.lastIndexOf(".")));
    reportRisky(report, `${archive}/${name}`, isProject && !isDisguised ? Math.min(weight, IN_PROJECT_WEIGHT) : weight);
  }
  return wanted;
}
