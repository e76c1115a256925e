// What the answers of DNS block lists for domains mean (RFC 5782). The services also answer a query that they refuse
// with an address, so only the codes that are known as listings count as such.

/** "dangerous" is phishing or malware, and "abused" an honest site that has been broken into. */
export type Listing = "dangerous" | "spam" | "abused";
export type Meaning = Listing | "unlisted" | { readonly refusal: string };

export interface DnsList {
  readonly zone: string;
  /** Without the key that a subscriber's zone begins with. */
  readonly name: string;
  /** A domain that it always lists. */
  readonly testPoint: string;
  /** For 127.0.0.N, where N is above 1. */
  read(code: number): Meaning;
}

const NO_ACCESS = { refusal: "the resolver is a public one, or has sent too many queries" };
const SPAMHAUS_REFUSALS: Readonly<Record<string, string>> = {
  "127.0.1.255": "it takes no IP addresses",
  "127.255.255.250": "the key is disabled",
  "127.255.255.251": "the key is used against its terms",
  "127.255.255.252": "the zone is misspelt",
  "127.255.255.254": "the resolver is a public one",
  "127.255.255.255": "the resolver has sent too many queries",
};

/** 127.0.1.N. Codes 102 and 103 are honest sites and URL shorteners that spammers also use. */
function readDbl(code: number): Meaning {
  if (code >= 4 && code <= 6) return "dangerous";
  if (code >= 104 && code <= 106) return "abused";
  return code >= 2 && code <= 99 ? "spam" : "unlisted";
}

/** Reads a code that is a sum of lists. Its lowest bit says that the query was refused. */
const byBits =
  (bits: Readonly<Partial<Record<Listing, number>>>) =>
  (code: number): Meaning =>
    code & 1 ? NO_ACCESS : ((Object.keys(bits) as Listing[]).find((key) => code & (bits[key] ?? 0)) ?? "unlisted");

/** By a label that the service's zones have, and that a mirror's can be given. Spamhaus's codes need none. */
const SERVICES: Readonly<Record<string, Omit<DnsList, "zone">>> = {
  dbl: { name: "Spamhaus DBL", testPoint: "dbltest.com", read: () => ({ refusal: "that is no code of the DBL" }) },
  surbl: { name: "SURBL", testPoint: "test.surbl.org", read: byBits({ dangerous: 8 | 16, spam: 64, abused: 128 }) },
  uribl: { name: "URIBL", testPoint: "test.uribl.com", read: byBits({ spam: 2 }) },
};

export function dnsListAt(zone: string): DnsList {
  const service = Object.entries(SERVICES).find(([label]) => zone.split(".").includes(label))?.[1];
  const name = zone.replace(/^[^.]+\.(?=\w+\.dq\.spamhaus\.net$)/, "");
  return {
    zone,
    ...(service ?? { name, testPoint: "test", read: (code) => (code === 255 ? NO_ACCESS : "dangerous") }),
  };
}

function meaningOfOne(list: DnsList, address: string): Meaning {
  const [, block, code] = /^127\.0\.([012])\.(\d+)$/.exec(address) ?? [];
  const refusal = SPAMHAUS_REFUSALS[address];
  if (refusal) return { refusal };
  if (block === "1") return readDbl(Number(code));
  // Spamhaus's ZRD: the domain was first seen today.
  if (block === "2") return Number(code) <= 24 ? "spam" : NO_ACCESS;
  if (block === "0") return Number(code) > 1 ? list.read(Number(code)) : NO_ACCESS;
  return { refusal: "that is no block list's code, so the resolver may be rewriting answers" };
}

/** One refusal among the addresses spoils them all. */
export function meaningOf(list: DnsList, addresses: readonly string[]): Meaning {
  const meanings = addresses.map((address) => meaningOfOne(list, address));
  for (const [index, meaning] of meanings.entries()) {
    if (typeof meaning === "object") return { refusal: `it answers ${addresses[index]}: ${meaning.refusal}` };
  }
  return (["dangerous", "spam", "abused"] as const).find((listing) => meanings.includes(listing)) ?? "unlisted";
}
