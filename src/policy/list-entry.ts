// One entry of an allow or block list, as it is written in the file, a form or a CSV row.
import { z } from "zod";
import { network } from "../values.js";
import { addressOrDomain } from "./address.js";
import type { Scope } from "./settings.js";

/** What a "user" saves never outranks a block, nor lets high-risk mail through. */
export type Authority = "administrator" | "user";
export type ListName = "allow" | "block";

export interface ListEntry {
  readonly id: string;
  readonly list: ListName;
  /** An address, a domain with its subdomains, or "" for anyone in the network. */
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

function spelledOut(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return network.safeParse(value).success ? { network: value } : { sender: value };
}

export const listEntry = z.preprocess(
  spelledOut,
  z
    .strictObject({
      sender: addressOrDomain.default(""),
      network: network.default(""),
      for: addressOrDomain.default(""),
      note: z.string().trim().max(MAX_NOTE_CHARS, `keep the note under ${MAX_NOTE_CHARS} characters`).default(""),
    })
    .refine((entry) => entry.sender || entry.network, "name a sender, a network or both"),
);

export type WrittenEntry = z.output<typeof listEntry>;

/** The entry, or what is wrong with it. An empty field counts as left out. */
export function readEntry(
  fields: Readonly<Partial<Record<keyof WrittenEntry, string | undefined>>>,
): WrittenEntry | string {
  const { sender, ...given } = Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.trim()));
  const first = sender === undefined ? {} : given.network ? { sender } : (spelledOut(sender) as object);
  const result = listEntry.safeParse({ ...given, ...first }, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const what = typeof issue?.input === "string" ? `${JSON.stringify(issue.input.slice(0, 80))} is not valid; ` : "";
  return `${what}${issue?.message}`;
}
