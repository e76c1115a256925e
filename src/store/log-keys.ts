// The keys under which a log entry is indexed. Each kind has its own first character, so none can pose as another.
// Domains are written backwards, so that one row serves a search for the host and for every domain above it.
import type { Lure } from "../detect/lure.js";
import { domainOf, localPartOf } from "../mail/address.js";
import type { Action, Outcome } from "../policy/outcome.js";
import type { AttachmentNote } from "../scan/attachments.js";
import { valueIn } from "../scan/fingerprint.js";
import { DAY_MS } from "../time.js";
import { folded, keyText } from "./text.js";

/** One key, or all that begin alike. */
export type KeyMatch = string | { readonly prefix: string };

export const dayOf = (at: number): number => Math.floor(at / DAY_MS);

const backwards = (domain: string): string => `${domain.split(".").reverse().join(".")}.`;
const addressed = (kind: string, address: string): string =>
  keyText(`${kind}${backwards(domainOf(address))}@${localPartOf(address)}`);

/** A Message-ID or queue ID. */
export const nameKey = (name: string): string => keyText(`=${name.replace(/^<|>$/g, "")}`);
/** The address in From, or the envelope's. */
export const senderKey = (address: string): string => addressed("<", address);
export const mailboxKey = (mailbox: string): string => addressed(">", mailbox);
export const hostKey = (host: string): string => keyText(`/${backwards(host)}`);
export const fileNameKey = (name: string): string => keyText(`+${folded(name)}`);
export const hashKey = (sha256: string): string => keyText(`#${sha256}`);
export const lureKey = (lure: string): string => keyText(`?${lure}`);
/** A mailbox for which the overview counts the message as risky. */
export const targetKey = (mailbox: string): string => keyText(`!${mailbox}`);
/** What monitor-only mode spared the message. */
export const trialKey = (action: Action): string => `%${action}`;
/** Texts that are alike mostly share one. Others may too, so ask `areAlike` about what they find. */
export const textKeys = (fingerprint: string): string[] =>
  fingerprint ? [0, 1].map((place) => `~${place}${valueIn(fingerprint, place)}`) : [];

/** These take in the subdomains. */
export const sendersUnder = (domain: string): KeyMatch => ({ prefix: keyText(`<${backwards(domain)}`) });
export const mailboxesUnder = (domain: string): KeyMatch => ({ prefix: keyText(`>${backwards(domain)}`) });
export const hostsUnder = (domain: string): KeyMatch => ({ prefix: hostKey(domain) });

/** Of normalised URLs, which need no parser. */
export function hostsIn(targets: readonly string[]): string[] {
  const hosts = targets.map((target) =>
    /^\w+:\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:]*)/.exec(target)?.[1]?.replace(/\.$/, ""),
  );
  return [...new Set(hosts)].filter((host): host is string => Boolean(host));
}

export function targetsOf(outcomes: readonly Outcome[]): string[] {
  return [...new Set(outcomes.flatMap(({ verdict, mailbox }) => (verdict === "clean" ? [] : keyText(mailbox))))];
}

interface Findable {
  readonly names: readonly (string | undefined)[];
  readonly reply: string | undefined;
  readonly senders: readonly string[];
  readonly mailboxes: readonly string[];
  readonly links: readonly string[];
  readonly lure: Lure | null | undefined;
  readonly attachments?: readonly AttachmentNote[] | undefined;
  readonly fingerprint?: string | undefined;
}

export function keysOf(entry: Findable): Set<string> {
  const keys = new Set(textKeys(entry.fingerprint ?? ""));
  // In front of Postfix, the queue ID is only in its reply.
  for (const name of [...entry.names, entry.reply?.match(/queued as (\w+)/)?.[1]]) if (name) keys.add(nameKey(name));
  for (const sender of entry.senders) if (sender) keys.add(senderKey(sender));
  for (const mailbox of entry.mailboxes) keys.add(mailboxKey(mailbox));
  for (const host of hostsIn(entry.links)) keys.add(hostKey(host));
  for (const { name, sha256 } of entry.attachments ?? []) {
    keys.add(hashKey(sha256));
    if (name) keys.add(fileNameKey(name));
  }
  if (entry.lure) keys.add(lureKey(entry.lure));
  return keys;
}
