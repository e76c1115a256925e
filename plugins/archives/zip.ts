// Lists and unpacks zip archives, and Office files, which are zip archives too. No member grows past the size that it claims.
import { unzipSync } from "fflate";
import { MAX_MEMBERS, type Member } from "./members.js";

const CENTRAL_HEADER = Buffer.from("PK\x01\x02");
const [STORED, DEFLATED] = [0, 8];
const INFLATED_BYTES_PER_MS = 100_000;

/** APPNOTE 4.4.4: bit 0 of a member's flags says that it is encrypted, which fflate does not look at. */
export function isPlainZip(archive: Buffer): boolean {
  // The signature may also stand in data by chance, but hardly with a known method behind it.
  for (
    let at = archive.indexOf(CENTRAL_HEADER);
    at >= 0 && at + 12 < archive.length;
    at = archive.indexOf(CENTRAL_HEADER, at + 4)
  )
    if (archive.readUInt8(at + 8) & 1 && archive.readUInt16LE(at + 10) < 100) return false;
  return true;
}

/** Undefined if it is flawed, has too many members, or packs one in a rare way. */
export function listZip(archive: Buffer): Member[] | undefined {
  const members: Member[] = [];
  let seen = 0;
  try {
    unzipSync(archive, {
      filter: ({ name, size, originalSize, compression }) => {
        if (++seen > MAX_MEMBERS || (compression !== STORED && compression !== DEFLATED)) throw new Error("not plain");
        if (!name.endsWith("/")) members.push({ name, size: Math.max(size, originalSize) });
        return false;
      },
    });
  } catch {
    return undefined;
  }
  // Programs differ in which of two members with one name they give.
  return new Set(members.map(({ name }) => name)).size === members.length ? members : undefined;
}

/** In the order of `members`. */
export function unzip(archive: Buffer, members: readonly Member[]): [string, Buffer][] {
  const names = new Set(members.map(({ name }) => name));
  const files = unzipSync(archive, { filter: ({ name }) => names.has(name) });
  return [...names].map((name) => {
    const { buffer, byteOffset, length } = files[name] as Uint8Array;
    return [name, Buffer.from(buffer, byteOffset, length)];
  });
}

export function inflateCost(members: readonly Member[]): number {
  return members.reduce((sum, { size }) => sum + size, 0) / INFLATED_BYTES_PER_MS;
}
