// Wraps files and messages in the containers that tests attach, each written from its format's specification.
import { createRequire } from "node:module";
import { crc32 } from "node:zlib";
import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { zipSync } from "fflate";

export type Files = Record<string, string | Buffer>;
export interface Letter {
  subject?: string;
  text?: string;
  html?: string;
  rtf?: string;
  files?: Files;
}

const bytesOf = (files: Files) => Object.entries(files).map(([name, data]) => [name, Buffer.from(data)] as const);
const joined = (...parts: (Buffer | string)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part, "hex") : part)));
const wide = (text: string) => Buffer.from(`${text}\0`, "utf16le");
const padded = (bytes: Buffer, unit: number) => joined(bytes, Buffer.alloc((unit - (bytes.length % unit)) % unit));
function le(size: number, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * size, size);
  return bytes;
}

export const zip = (files: Files) => Buffer.from(zipSync(Object.fromEntries(bytesOf(files))));

/** Of the kind that the name says: 7z, xz, bz2, tar or zip. */
export async function packed(name: string, files: Files, ...switches: string[]): Promise<Buffer> {
  const { FS, callMain } = await createRequire(import.meta.url)("7z-wasm")({ print() {} });
  for (const [member, bytes] of bytesOf(files)) FS.writeFile(member, bytes);
  callMain(["a", ...switches, name, ...Object.keys(files)]);
  return Buffer.from(FS.readFile(name));
}

/** RAR 4, stored. */
export function rar(files: Files): Buffer {
  const block = (type: number, flags: number, body: Buffer) => {
    const header = joined(le(1, type), le(2, flags, body.length + 7), body);
    return joined(le(2, crc32(header) & 0xffff), header);
  };
  const members = bytesOf(files).flatMap(([name, bytes]) => {
    const fields = [le(4, bytes.length, bytes.length), "02", le(4, crc32(bytes), 0), "1d30", le(2, name.length)];
    return [block(0x74, 0x8000, joined(...fields, le(4, 0x20), Buffer.from(name))), bytes];
  });
  return joined("526172211a0700", block(0x73, 0, Buffer.alloc(6)), ...members, block(0x7b, 0x4000, Buffer.alloc(0)));
}

/** ISO 9660, with one folder. */
export function iso(files: Files): Buffer {
  const both = (size: number, value: number) => joined(le(size, value), le(size, value).reverse());
  const record = (name: string, sector: number, size: number, flags: number) => {
    const fields = [
      both(4, sector),
      both(4, size),
      Buffer.alloc(7),
      le(1, flags, 0, 0),
      both(2, 1),
      le(1, name.length),
    ];
    const body = padded(joined(...fields, Buffer.from(name)), 2);
    return joined(le(1, body.length + 2, 0), body);
  };
  const sectors = bytesOf(files).map(([, bytes]) => padded(bytes, 2048));
  const startOf = (index: number) => 19 + joined(...sectors.slice(0, index)).length / 2048;
  const root = record("\0", 18, 2048, 2);
  const entries = bytesOf(files).map(([name, bytes], index) => record(name, startOf(index), bytes.length, 0));
  const volume = padded(joined("01434430303101"), 2048);
  both(4, startOf(sectors.length)).copy(volume, 80);
  joined(both(2, 1), both(2, 1), both(2, 2048)).copy(volume, 120);
  root.copy(volume, 156);
  volume[881] = 1;
  const folder = padded(joined(root, record("\x01", 18, 2048, 2), ...entries), 2048);
  return joined(Buffer.alloc(16 * 2048), volume, padded(joined("ff434430303101"), 2048), folder, ...sectors);
}

export function uuencoded(name: string, bytes: Buffer): string {
  const letter = (bits: number) => String.fromCharCode(0x20 + (bits & 0x3f || 0x40));
  let lines = "";
  for (let at = 0; at < bytes.length; at += 45) {
    const line = bytes.subarray(at, at + 45);
    const whole = padded(line, 3);
    lines += letter(line.length);
    for (let index = 0; index < whole.length; index += 3)
      lines += [18, 12, 6, 0].map((shift) => letter(whole.readUIntBE(index, 3) >> shift)).join("");
    lines += "\r\n";
  }
  return `begin 644 ${name}\r\n${lines}\`\r\nend\r\n`;
}

/** CMS SignedData without signers, cut into pieces as senders that stream write it. */
export function signed(content: string | Buffer): Buffer {
  const open = (tag: string, ...inner: (Buffer | string)[]) => joined(`${tag}80`, ...inner, "0000");
  const bytes = Buffer.from(content);
  const pieces = Array.from({ length: Math.ceil(bytes.length / 100) }, (_, index) => {
    const piece = bytes.subarray(index * 100, index * 100 + 100);
    return joined("04", le(1, piece.length), piece);
  });
  const data = open("30", "06092a864886f70d010701", open("a0", open("24", ...pieces)));
  return open("30", "06092a864886f70d010702", open("a0", open("30", "020101", "3100", data, "3100")));
}

/** MAPI properties by their tags. The RTF is "compressed" as literals only. */
function propertiesOf({ subject, text, html, rtf }: Letter): [number, Buffer][] {
  const literals = Buffer.from(rtf?.replace(/.{1,8}/gs, "\0$&") ?? "", "latin1");
  const all: [number, Buffer | "" | undefined][] = [
    [0x0037001f, subject && wide(subject)],
    [0x1000001f, text && wide(text)],
    [0x10130102, html && Buffer.from(html)],
    [0x10090102, rtf && joined(le(4, literals.length + 12, rtf.length), Buffer.from("LZFu"), le(4, 0), literals)],
  ];
  return all.filter((entry): entry is [number, Buffer] => Boolean(entry[1]));
}

export function winmail(letter: Letter): Buffer {
  const attribute = (level: number, id: number, data: Buffer) =>
    joined(le(1, level), le(4, id, data.length), data, le(2, data.reduce((sum, byte) => sum + byte, 0) & 0xffff));
  const list = (properties: [number, Buffer][]) =>
    joined(
      le(4, properties.length),
      ...properties.map(([tag, data]) => joined(le(4, tag, 1, data.length), padded(data, 4))),
    );
  const files = bytesOf(letter.files ?? {}).flatMap(([name, bytes]) => [
    attribute(2, 0x69002, Buffer.alloc(14)),
    attribute(2, 0x18010, Buffer.from("SHORT~1\0")),
    attribute(2, 0x6800f, bytes),
    attribute(2, 0x69005, list([[0x3707001f, wide(name)]])),
  ]);
  return joined("789f3e220100", attribute(1, 0x69003, list(propertiesOf(letter))), ...files);
}

interface Storage {
  [name: string]: Buffer | Storage;
}

/** A compound file, as of the old Office formats. */
export function compound(root: Storage): Buffer {
  const entries = [];
  const add = (name: string, item: Buffer | Storage, type = 1): number => {
    if (Buffer.isBuffer(item))
      return entries.push({ name, type: 2, length: item.length, binaryProvider: () => new Uint8Array(item) }) - 1;
    const index = entries.push({ name, type, length: 0 }) - 1;
    entries[index].children = Object.entries(item).map(([child, content]) => add(child, content));
    return index;
  };
  add("Root Entry", root, 5);
  return Buffer.from(burn(entries));
}

export function outlookMessage(letter: Letter): Buffer {
  const streams = (properties: [number, Buffer][]) =>
    Object.fromEntries(
      properties.map(([tag, data]) => [`__substg1.0_${tag.toString(16).toUpperCase().padStart(8, "0")}`, data]),
    );
  const files = bytesOf(letter.files ?? {}).map(([name, bytes], index) => [
    `__attach_version1.0_#0000000${index}`,
    streams([
      [0x3707001f, wide(name)],
      [0x37010102, bytes],
    ]),
  ]);
  return compound({ ...streams(propertiesOf(letter)), ...Object.fromEntries(files) });
}

/** Word 97: a header, one piece of UTF-16 text, and the table that says where that is. */
export function oldWord(text: string, flags = 0): Buffer {
  const header = Buffer.alloc(1024);
  le(2, 0xa5ec).copy(header, 0);
  le(2, flags).copy(header, 0x0a);
  le(4, text.length).copy(header, 0x4c);
  const pieces = joined("02", le(4, 16, 0, text.length), le(2, 0), le(4, header.length), le(2, 0));
  le(4, 0, pieces.length).copy(header, 0x1a2);
  return compound({ WordDocument: padded(joined(header, wide(text)), 4096), "0Table": padded(pieces, 4096) });
}

/** The object in which Office embeds any file. */
export function packagedObject(name: string, content: Buffer): Buffer {
  const path = Buffer.from(`${name}\0`);
  const native = joined("0200", path, path, "00000300", le(4, path.length), path, le(4, content.length), content);
  return compound({ "\x01Ole10Native": joined(le(4, native.length), native) });
}

export function word(text: string, more: Files = {}): Buffer {
  // Word cuts a sentence into runs wherever it was edited.
  const runs = (line: string) =>
    line.replace(/.{1,9}/g, (run) => `<w:r><w:t xml:space="preserve">${run.replaceAll("&", "&amp;")}</w:t></w:r>`);
  const body = text.split("\n").map((line) => `<w:p><w:pPr/>${runs(line)}</w:p>`);
  return zip({ "[Content_Types].xml": "", "word/document.xml": `<w:document>${body.join("")}</w:document>`, ...more });
}

/** Only the structures that hold a page's words and its files. */
export function oneNote(text: string, files: Files = {}): Buffer {
  const stored = bytesOf(files).map(([name, bytes]) =>
    joined(
      "e716e3bd65261145a4c48d4d0b7a9eac",
      le(4, bytes.length, 0, 0, 0, 0),
      padded(bytes, 8),
      le(4, 2 * name.length + 2),
      wide(name),
    ),
  );
  return joined("e4525c7b8cd8a74daeb15378d02996d3", Buffer.alloc(1008), wide(text), ...stored);
}
