// Walks the folders of a compound file, and sends on what the streams that it knows hold.
import { type CFolder, Reader } from "@kenjiuno/msgreader/lib/Reader.js";
import WordExtractor from "word-extractor";
import type { SetUpThread } from "../../src/plugins/api.js";
import type { MapiMessage, Properties } from "./mapi.js";

export type Found =
  | { readonly kind: "mail"; readonly message: MapiMessage }
  | { readonly kind: "text"; readonly text: string }
  /** To be searched for links, and for sentences if nothing else reads them. */
  | { readonly kind: "stream"; readonly bytes: Uint8Array; readonly hasProse: boolean }
  | { readonly kind: "file"; readonly name: string; readonly bytes: Uint8Array }
  | { readonly kind: "macros" | "locked" };

const PROPERTY = /^__substg1\.0_([\da-f]{8})$/i;
const PROSE = /^(?:workbook|book|powerpoint document)$/;
const MAX_DEPTH = 16;

const setUp: SetUpThread<Uint8Array, Found> = async () => async (file, send) => {
  const reader = new Reader(new DataView(file.buffer, file.byteOffset, file.length));
  reader.parse();
  // Streams may claim any size, and share their sectors.
  let allowance = 2 * file.length;
  const streamsOf = (folder: CFolder, depth: number): [string, () => Buffer][] => {
    if (depth > MAX_DEPTH) throw new Error("the folders nest too deeply");
    return folder.fileNameSets().map(({ name, length, provider }) => [
      name.toLowerCase(),
      () => {
        allowance -= length;
        if (length < 0 || allowance < 0) throw new Error("the streams are larger than the file");
        return Buffer.from(provider().buffer);
      },
    ]);
  };

  const messageIn = (folder: CFolder, depth: number): MapiMessage => ({
    properties: propertiesIn(streamsOf(folder, depth)),
    attachments: folder
      .subFolders()
      .filter(({ name }) => /^__attach/i.test(name))
      .map((attachment) => {
        const inner = attachment.subFolders()[0];
        const isMail = inner?.fileNames().some((name) => PROPERTY.test(name));
        if (inner && !isMail) walk(inner, depth + 1);
        const message = inner && isMail ? messageIn(inner, depth + 1) : undefined;
        return { properties: propertiesIn(streamsOf(attachment, depth)), message };
      }),
  });

  let isWord = false;
  function walk(folder: CFolder, depth: number): void {
    for (const [name, read] of streamsOf(folder, depth)) {
      if (name === "encryptedpackage" || name === "encryptedsummary") send({ kind: "locked" });
      else if (name === "_vba_project") send({ kind: "macros" });
      else if (name === "\x01ole10native") send({ kind: "file", ...packagedFile(read()) });
      else if (name === "contents" || name === "package") send({ kind: "file", name: "", bytes: read() });
      else if (name === "worddocument" || PROSE.test(name)) {
        const bytes = read();
        const isMain = name === "worddocument" && depth === 0;
        if (isLocked(name, bytes)) send({ kind: "locked" });
        else {
          isWord ||= isMain;
          send({ kind: "stream", bytes, hasProse: !isMain });
        }
      }
    }
    for (const inner of folder.subFolders()) walk(inner, depth + 1);
  }

  const root = reader.rootFolder();
  const isMail = root.fileNames().some((name) => PROPERTY.test(name) || /^__properties/i.test(name));
  if (isMail) send({ kind: "mail", message: messageIn(root, 0) });
  // The name of the file, not its streams, decides which program opens it.
  if (!isMail || root.fileNames().some((name) => !name.startsWith("__"))) walk(root, 0);
  if (isWord) send(await wordsOf(Buffer.from(file.buffer, file.byteOffset, file.length)));
};
export default setUp;

/** MS-OXMSG 2.4. Numbers stand in one stream, in entries of 16 bytes after a header of 8, 24 or 32. */
function propertiesIn(streams: readonly [string, () => Buffer][]): Properties {
  const properties: Properties = new Map();
  for (const [name, read] of streams) {
    const tag = PROPERTY.exec(name)?.[1];
    if (tag) properties.set(Number.parseInt(tag, 16), read());
    if (!name.startsWith("__properties")) continue;
    const table = read();
    for (let at = table.length - 16; at >= 8; at -= 16)
      if (table.readUInt16LE(at) === 3)
        properties.set(table.readUInt32LE(at), Uint8Array.from(table.subarray(at + 8, at + 12)));
  }
  return properties;
}

/** MS-DOC 2.5.2: the flag fEncrypted. MS-XLS 2.4.117: a FilePass record after the first one. */
function isLocked(stream: string, bytes: Buffer): boolean {
  if (stream === "worddocument") return (bytes.readUInt16LE(0x0a) & 0x100) !== 0;
  return stream.endsWith("book") && bytes.readUInt16LE(4 + bytes.readUInt16LE(2)) === 0x2f;
}

/** A label, the path that the file came from, a temporary path with its length, and the file with its length. */
function packagedFile(native: Buffer): { name: string; bytes: Uint8Array } {
  const [label = "", path = ""] = native.toString("latin1", 6, 2000).split("\0");
  const pathAt = 6 + label.length + path.length + 2 + 4;
  const dataAt = pathAt + 4 <= native.length ? pathAt + 4 + native.readUInt32LE(pathAt) + 4 : Number.POSITIVE_INFINITY;
  // Paint and other old programs keep their own data in this stream.
  if (dataAt > native.length) return { name: "", bytes: native.subarray(4) };
  // The label can say anything. The file is opened under the name in the temporary path.
  const name =
    native
      .toString("latin1", pathAt + 4, dataAt - 5)
      .split("\\")
      .at(-1) || label;
  return { name, bytes: native.subarray(dataAt, dataAt + native.readUInt32LE(dataAt - 4)) };
}

async function wordsOf(file: Buffer): Promise<Found> {
  try {
    const document = await new WordExtractor().extract(file);
    return { kind: "text", text: [document.getBody(), document.getTextboxes(), document.getHeaders()].join("\n") };
  } catch {
    // The library knows Word 97 and later, and only as Word itself writes it.
    return { kind: "stream", bytes: file, hasProse: true };
  }
}
