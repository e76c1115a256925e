// The trained table of known sites: how popular each is, and what kind of service it offers.
// It holds 56-bit hashes and no names, sorted, so it is searched as it comes from its file.

/** Bit flags. A host has those of every name that it ends in. */
export const SERVICE = {
  /** Anyone can have a subdomain. */
  subdomains: 8,
  /** Anyone can publish a page, form or file on it. */
  content: 16,
  shortener: 32,
  tracker: 64,
  freeMail: 128,
} as const;
export type Service = keyof typeof SERVICE;

export const POPULARITY_BITS = 7;
const ENTRY_BITS = 0xff;

function hashName(name: string): [high: number, low: number] {
  let high = 0x811c9dc5;
  let low = 0x2545f491;
  for (let at = 0; at < name.length; at++) {
    high = Math.imul(high ^ name.charCodeAt(at), 0x01000193);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca6b);
    low ^= low >>> 13;
  }
  return [high >>> 0, low & ~ENTRY_BITS];
}

/** Each entry is a popularity class combined with SERVICE flags. */
export function encodeSiteTable(entries: ReadonlyMap<string, number>): Uint32Array {
  const rows = [...entries].map(([name, entry]) => {
    const [high, low] = hashName(name);
    return [high, low | entry] as const;
  });
  return Uint32Array.from(rows.sort((a, b) => a[0] - b[0]).flat());
}

/** The entry of exactly this name, or 0. */
export function lookUpSite(table: Uint32Array, name: string): number {
  const [high, low] = hashName(name);
  let first = 0;
  let last = table.length / 2;
  while (first < last) {
    const middle = (first + last) >>> 1;
    if ((table[2 * middle] as number) < high) first = middle + 1;
    else last = middle;
  }
  for (let at = 2 * first; table[at] === high; at += 2) {
    const stored = table[at + 1] as number;
    if ((stored & ~ENTRY_BITS) === low) return stored & ENTRY_BITS;
  }
  return 0;
}
