// Every way in which the scanner is to find a text or a file. Each gives the MIME content of a message.
import { gzipSync } from "node:zlib";
import {
  iso,
  oldWord,
  oneNote,
  outlookMessage,
  packagedObject,
  packed,
  rar,
  signed,
  uuencoded,
  winmail,
  word,
  zip,
} from "./containers.js";
import { pdf } from "./documents.js";
import { attachment, htmlPart, multipart, part, plainPart } from "./mime.js";
import { typeset } from "./pictures.js";

type Content = string | Promise<string>;

const COVER = "Hi Ann,\r\n\r\nhere are the papers from our meeting on Tuesday. Tell me if anything is missing.\r\n";
const FOOTER = "This message is meant only for the person to whom it is addressed. Registered in England. ".repeat(3);
export const attached = (filename: string, content: Buffer | string, cover = COVER + FOOTER) =>
  multipart("mixed", plainPart(cover), attachment(filename, content));
const opaque = (content: string) =>
  part(
    "application/pkcs7-mime; name=smime.p7m",
    signed(content).toString("base64"),
    "Content-Transfer-Encoding: base64",
  );

export const FILE_WRAPPINGS: Record<string, (name: string, bytes: Buffer) => Content> = {
  "an attachment": attached,
  "opaque S/MIME": (name, bytes) => opaque(attached(name, bytes)),
  ".p7m": (name, bytes) => attached(`${name}.p7m`, signed(bytes)),
  ".p7m in base64": (name, bytes) => attached(`${name}.p7m`, signed(bytes).toString("base64")),
  "winmail.dat": (name, bytes) => attached("winmail.dat", winmail({ files: { [name]: bytes } })),
  ".msg": (name, bytes) => attached("a.msg", outlookMessage({ subject: "Papers", files: { [name]: bytes } })),
  zip: (name, bytes) => attached("a.zip", zip({ [name]: bytes })),
  "zip with bzip2": async (name, bytes) =>
    attached("a.zip", await packed("a.zip", { [name]: bytes, pad: "\x01".repeat(999) }, "-mm=bzip2")),
  "7z": async (name, bytes) => attached("a.7z", await packed("a.7z", { [`日本 ${name}`]: bytes })),
  "7z with its password in the message": async (name, bytes) =>
    attached("a.7z", await packed("a.7z", { [name]: bytes }, "-pkey42", "-mhe"), `${COVER}Password: key42`),
  RAR: (name, bytes) => attached("a.rar", rar({ [name]: bytes })),
  "RAR behind a picture": (name, bytes) =>
    attached("a.rar", Buffer.concat([Buffer.from("GIF89a"), rar({ [name]: bytes })])),
  gz: (name, bytes) => attached(`${name}.gz`, gzipSync(bytes)),
  xz: async (name, bytes) => attached(`${name}.xz`, await packed("a.xz", { a: bytes })),
  "tar.gz": async (name, bytes) => attached("a.tgz", gzipSync(await packed("a.tar", { [name]: bytes }))),
  "a disk image": (name, bytes) => attached("a.iso", iso({ [name]: bytes })),
  "a uuencoded part": (name, bytes) =>
    multipart(
      "mixed",
      plainPart(COVER),
      part(`application/octet-stream; name=${name}`, uuencoded(name, bytes), "Content-Transfer-Encoding: x-uuencode"),
    ),
  "a uuencoded block": (name, bytes) => plainPart(`${COVER}${uuencoded(name, bytes)}`),
  "an object in a Word file": (name, bytes) =>
    attached("a.docx", word("Papers", { "word/embeddings/oleObject1.bin": packagedObject(name, bytes) })),
  OneNote: (name, bytes) => attached("a.one", oneNote("Papers", { [name]: bytes })),
  "mail in an archive": (name, bytes) =>
    attached("a.zip", zip({ "a.eml": `Subject: Papers\r\n${attached(name, bytes)}` })),
};

const asHtml = (text: string) => `<p>${text.replaceAll("\n", "</p><p>")}</p>`;
const asRtf = (text: string) => `{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}${text.replaceAll("\n", "\\par ")}}`;
const officeFile = (name: string, xml: string) => zip({ "[Content_Types].xml": "", [name]: xml });

export const TEXT_WRAPPINGS: Record<string, (text: string) => Content> = {
  ...Object.fromEntries(
    Object.entries(FILE_WRAPPINGS).map(([name, wrap]) => [
      `a note in ${name}`,
      (text: string) => wrap("a.txt", Buffer.from(text)),
    ]),
  ),
  "the body of opaque S/MIME": (text) => opaque(htmlPart(asHtml(text))),
  "the text of winmail.dat": (text) => attached("winmail.dat", winmail({ text })),
  "the RTF of winmail.dat": (text) => attached("winmail.dat", winmail({ rtf: asRtf(text) })),
  "the HTML of a .msg": (text) => attached("a.msg", outlookMessage({ html: asHtml(text) })),
  "the body of mail in an archive": (text) => attached("a.rar", rar({ "a.eml": htmlPart(asHtml(text)) })),
  PDF: (text) => attached("a.pdf", pdf({ content: typeset(text) })),
  Word: (text) => attached("a.docx", word(text)),
  "Word 97": (text) => attached("a.doc", oldWord(text.replaceAll("\n", "\r"))),
  RTF: (text) => attached("a.rtf", asRtf(text)),
  PowerPoint: (text) =>
    attached("a.pptx", officeFile("ppt/slides/slide1.xml", text.replace(/.+/g, "<a:p><a:t>$&</a:t></a:p>"))),
  Excel: (text) => attached("a.xlsx", officeFile("xl/sharedStrings.xml", text.replace(/.+/g, "<si><t>$&</t></si>"))),
  OpenDocument: (text) => attached("a.odt", zip({ "content.xml": text.replace(/.+/g, "<text:p>$&</text:p>") })),
  "a OneNote page": (text) => attached("a.one", oneNote(text)),
  "an invitation": (text) => attached("a.ics", `BEGIN:VCALENDAR\r\nDESCRIPTION:${text.replaceAll("\n", "\\n")}\r\n`),
};
