// Tells what a file is from its first bytes, and from its name and declared type only where the bytes do not say.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signatures are binary
import type { Attachment } from "../mail/message.js";

/** "zip" includes today's Office files, "office" is the older ones, RTF and OneNote, and "sealed" is signed or encrypted. */
export type FileKind =
  | "image"
  | "pdf"
  | "html"
  | "svg"
  | "calendar"
  | "zip"
  | "archive"
  | "office"
  | "mail"
  | "sealed"
  | "text"
  | "program"
  | "other";

const SIGNATURES: readonly (readonly [FileKind, RegExp])[] = [
  [
    "image",
    /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|\0{3}.ftypavi[fs]|BM.{4}\0{4}|II\*\0|MM\0\*|P5\n\d+ \d+\n)/s,
  ],
  ["zip", /^PK\x03\x04/],
  // A Windows program, and a Windows shortcut.
  ["program", /^(?:MZ.{0,60}\0\0|L\0\0\0\x01\x14\x02\0)/s],
  ["pdf", /^\s*%PDF-/],
  // 7z, RAR, gzip, xz, bzip2, Zstandard, cabinet, ACE and tar.
  [
    "archive",
    /^(?:7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08|\xfd7zXZ|BZh\d1AY|\(\xb5\/\xfd|MSCF\0|.{7}\*\*ACE|.{257}ustar[\0 ])/s,
  ],
  // ARJ, LHA, WIM, LZMA and compress.
  ["archive", /^(?:`\xea.\0|..-lh[\dd]-|MSWIM\0|\]\0\0.[\0-\x08]|\x1f\x9d\x90)/s],
  // Compound files, which Outlook's .msg is too, RTF and OneNote.
  ["office", /^(?:\xd0\xcf\x11\xe0|\{\\rt|\xe4\x52\x5c\x7b\x8c\xd8)/],
  // winmail.dat.
  ["mail", /^\x78\x9f\x3e\x22/],
  // PKCS #7 as bytes, and PGP.
  ["sealed", /^(?:0.{1,5}\x06\t\x2a\x86\x48\x86\xf7\r\x01(?:\x07[\x02\x03]|\t\x10\x01)|\s*-----BEGIN PGP MESSAGE)/s],
];
const SIGNATURE_BYTES = 1100;
/** These begin with anything, and what opens them goes by the name. */
const DISK_IMAGE = /\.(?:iso|img|udf|vhdx?|dmg|fat|ntfs)[.\s]{0,20}$/i;
/** Programs that unpack look for the start of an archive behind whatever comes first. */
const ARCHIVE = /\.(?:zipx?|7z|rar|r00|001|tar|t?[gx]z|t?bz2?|z|zst|lzma|cab|arj|lzh|lha|wim|ace)[.\s]{0,20}$/i;
const LATE_SIGNATURES = ["PK\x03\x04", "Rar!\x1a", "7z\xbc\xaf", "MSCF\0", "\x01CD001", "\0BEA01"];
const MAIL_HEADER =
  /^(?:from[: ]|(?:received|return-path|delivered-to|mime-version|message-id|subject|date|content-type):)/i;

export function kindOf(file: Attachment): FileKind {
  const { filename, contentType, head } = file;
  // The name decides what opens a file, and a browser finds its markup after any amount of junk.
  if (/\.(?:[sxd]?html?|xht|hta)[.\s]{0,20}$/i.test(filename)) return "html";
  const start = head().toString("latin1", 0, SIGNATURE_BYTES);
  const signed = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  const isSvg = /\.svgz?$/i.test(filename) || contentType === "image/svg+xml";
  if (signed !== "program" && isArchiveByName(file, signed)) return "archive";
  if (signed && !(isSvg && start.startsWith("\x1f\x8b"))) return signed;
  if (isSvg) return "svg";
  if (/^(?:text\/html|application\/xhtml\+xml)$/.test(contentType)) return "html";
  // Readers accept a PDF header anywhere in the first kilobyte.
  if (start.includes("%PDF-") && !/\.(?:eml|mht|mhtml)$/i.test(filename)) return "pdf";
  return kindOfText(file, start.replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, "").trimStart());
}

function isArchiveByName({ filename, content }: Attachment, signed: FileKind | undefined): boolean {
  if (!DISK_IMAGE.test(filename))
    return (
      signed !== "zip" &&
      ARCHIVE.test(filename) &&
      LATE_SIGNATURES.some((mark) => content().includes(mark, 0, "latin1"))
    );
  // Some programs call any picture .img. ISO 9660 and UDF leave the first 32 KB free, also for a picture.
  return signed !== "image" || /^(?:CD001|BEA01)$/.test(content().toString("latin1", 0x8001, 0x8006));
}

function kindOfText({ filename, contentType }: Attachment, text: string): FileKind {
  if (/^BEGIN:VCALENDAR/i.test(text) || contentType === "text/calendar" || /\.[iv]cs$/i.test(filename))
    return "calendar";
  const root = text.startsWith("<") ? /<(svg|html|body|script|meta|!doctype html)[\s>]/i.exec(text)?.[1] : undefined;
  if (root !== undefined) return root.toLowerCase() === "svg" ? "svg" : "html";
  if (/\.(?:eml|mht|mhtml)$/i.test(filename)) return "mail";
  if (/\.(?:p7m|pgp|gpg)$/i.test(filename)) return "sealed";
  if (/\.(?:txt|url|webloc|website)$/i.test(filename)) return "text";
  // What is left is a file out of an archive that says nothing about itself, or some format of no concern.
  if (contentType !== "" || /\.\w+$/.test(filename.slice(-20))) return "other";
  if (MAIL_HEADER.test(text)) return "mail";
  return /[\x01-\x08\x0e-\x1a]/.test(text) ? "other" : "text";
}
