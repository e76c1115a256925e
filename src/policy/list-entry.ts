// One entry of the allow list, the block list or the phishing simulations, as it is written in the file, a form or a CSV row.
import { z } from "zod";
import { inNetworks } from "../net/networks.js";
import { network } from "../values.js";
import { addressOrDomain, senderOrDomain } from "./address.js";
import type { Scope } from "./settings.js";

/** What a "user" saves never outranks a block, nor lets high-risk mail through. */
export type Authority = "administrator" | "user";
/** Mail from the network of a phishing "simulation" passes everything. */
export const LIST_NAMES = ["allow", "block", "simulation"] as const;
export type ListName = (typeof LIST_NAMES)[number];

export interface ListEntry {
  readonly id: string;
  readonly list: ListName;
  /** An address, a domain with its subdomains, or "" for anyone in the network. A block may name one web page. */
  readonly sender: string;
  /** "address/prefix", or "". */
  readonly network: string;
  /** Whose mail it applies to. */
  readonly scope: Scope;
  readonly note: string;
  readonly authority: Authority;
  readonly origin: "file" | "store";
}

const MAX_NOTE_CHARS = 500;
/** No one organisation has more addresses than this. */
const SHORTEST_PREFIX = { ipv4: 8, ipv6: 16 };
const TOO_WIDE = `that network takes in much of the internet; write the sender's own, /${SHORTEST_PREFIX.ipv4} at the widest (/${SHORTEST_PREFIX.ipv6} for IPv6)`;

export function isTooWide(written: string): boolean {
  const [address = "", bits] = written.split("/");
  const prefix = Number(bits);
  if (!address.includes(":")) return prefix < SHORTEST_PREFIX.ipv4;
  // RFC 4291 2.5.5.2: the last 32 bits of ::ffff:0:0/96 are all of IPv4.
  if (inNetworks([`${address}/${Math.min(prefix, 96)}`])("::ffff:0:0")) return prefix - 96 < SHORTEST_PREFIX.ipv4;
  // RFC 4193: fc00::/7 is private.
  return prefix < (/^f[cd]\w\w:/i.test(address) ? 7 : SHORTEST_PREFIX.ipv6);
}

function spelledOut(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return network.safeParse(value).success ? { network: value } : { sender: value };
}

const PAGE = "https://";
const MAX_PAGE_CHARS = 900;

/** One spelling for a page, whatever its scheme and fragment. It has no @, so that nothing takes it for an address. */
export const pageOf = ({ host, pathname, search }: URL): string => `${host}${pathname}${search}`.replaceAll("@", "%40");
export const entryOfPage = (page: string): string => PAGE + page;
export const namesPage = (sender: string): boolean => sender.startsWith(PAGE);

const senderOrPage = z.string({ error: "write an address, a domain or a link" }).transform((input, context) => {
  const url = /^\s*https?:\/\//i.test(input) ? URL.parse(input) : null;
  const sender = url ? undefined : senderOrDomain.safeParse(input);
  if (sender?.success) return sender.data;
  const page = url ? pageOf(url) : "";
  if (url && page !== `${url.host}/` && page.length <= MAX_PAGE_CHARS) return entryOfPage(page);
  const message =
    sender?.error.issues[0]?.message ?? "write the domain alone, or one page's address of ordinary length";
  context.issues.push({ code: "custom", message, input });
  return z.NEVER;
});

const entryWith = (sender: z.ZodType<string, string>) =>
  z.preprocess(
    spelledOut,
    z
      .strictObject({
        sender: sender.default(""),
        network: network.refine((written) => !isTooWide(written), TOO_WIDE).default(""),
        for: addressOrDomain.default(""),
        note: z.string().trim().max(MAX_NOTE_CHARS, `keep the note under ${MAX_NOTE_CHARS} characters`).default(""),
      })
      .refine((entry) => entry.sender || entry.network, "name a sender, a network or both"),
  );

export const listEntry = entryWith(senderOrDomain);
export const blockEntry = entryWith(senderOrPage).refine(
  (entry) => !(namesPage(entry.sender) && entry.network),
  "a page is blocked in all mail, so leave the network out",
);

export const simulationEntry = listEntry.refine(
  (entry) => entry.network,
  "name the network that the simulation is sent from, as anyone can write its sender",
);

export type WrittenEntry = z.output<typeof listEntry>;
export type NewEntry = WrittenEntry & { readonly list: ListName };

/** The entry, or what is wrong with it. An empty field counts as left out. */
export function readEntry(
  fields: Readonly<Partial<Record<keyof WrittenEntry, string | undefined>>>,
  list?: ListName,
): WrittenEntry | string {
  const { sender, ...given } = Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.trim()));
  const first = sender === undefined ? {} : given.network ? { sender } : (spelledOut(sender) as object);
  const schema = { allow: listEntry, block: blockEntry, simulation: simulationEntry }[list ?? "allow"];
  const result = schema.safeParse({ ...given, ...first }, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const what = typeof issue?.input === "string" ? `${JSON.stringify(issue.input.slice(0, 80))} is not valid; ` : "";
  return `${what}${issue?.message}`;
}

export function fileEntries(lists: Readonly<Record<ListName, readonly WrittenEntry[]>>): ListEntry[] {
  return LIST_NAMES.flatMap((list) =>
    lists[list].map(({ for: scope, ...entry }, index): ListEntry => {
      return { ...entry, id: `file-${list}-${index}`, list, scope, authority: "administrator", origin: "file" };
    }),
  );
}
