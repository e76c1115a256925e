// Where each kind of record is filed. Bank accounts, Message-IDs, sentences and doubted senders stand only as keyed
// hashes. The key is in the same store, so they hide the values from a reader of the tables, not from a guesser who has both.
import { createHmac } from "node:crypto";
import { domainOf } from "../mail/address.js";
import { keyText } from "../store/column-text.js";

const HASH_CHARS = 16;

const reversed = (domain: string): string => domain.split(".").reverse().join(".");

export const SITE_KEY = "site";
/** Led by the domain from its end, so that a firm's addresses lie together. */
export function addressKey(address: string): string {
  const plain = keyText(address);
  return `${domainPrefix(domainOf(plain))}@${plain.slice(0, Math.max(0, plain.lastIndexOf("@")))}`;
}
export const domainPrefix = (domain: string): string => `a:${reversed(domain)}`;
export const addressIn = (key: string): string =>
  key.replace(/^a:([^@]*)@(.*)$/s, (_, domain, local) => `${local}@${reversed(domain)}`);
export const partyKey = (party: string): string => `p:${keyText(party)}`;
export const nameKey = (name: string): string => `n:${keyText(name)}`;
export const likenessKey = (part: string): string => `l:${keyText(part)}`;
export const accountKey = (hash: string): string => `b:${hash}`;

export class HashedKeys {
  constructor(private readonly secret: Buffer) {}

  hash(text: string): string {
    return createHmac("sha256", this.secret).update(text).digest("base64url").slice(0, HASH_CHARS);
  }

  message(id: string): string {
    return `m:${this.hash(/<[^<>]*>/.exec(id)?.[0] ?? `<${id.trim()}>`)}`;
  }

  sentence(letters: string): string {
    return `s:${this.hash(letters)}`;
  }

  doubt(party: string): string {
    return `x:${this.hash(party)}`;
  }
}
