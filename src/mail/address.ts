// Mail addresses: read from a header as a client shows them, and brought to the one form in which they are compared.
import { domainToASCII } from "node:url";
import libmime from "libmime";
import addressparser from "nodemailer/lib/addressparser";
import type { Mailbox } from "./message.js";

const ANGLE_ADDRESS = /<\s*([^<>\s]+)\s*>/g;
/** Nearly every sender is written so, and the parser takes ten times as long to say the same. */
const PLAIN_MAILBOX =
  /^(?:"([ !#-?A-[\]-~]*)" ?|([\w =?!&'+|-]*))<([\w+=-]+(?:\.[\w+=-]+){0,9}@[\w-]+(?:\.[\w-]+){1,9})>$/;

/** In lower case, with the domain in ASCII (punycode) and without a final dot. */
export function normaliseAddress(address: string): string {
  const lower = address.trim().toLowerCase();
  const at = lower.lastIndexOf("@");
  if (at < 0) return lower;
  const domain = lower.slice(at + 1).replace(/\.$/, "");
  return lower.slice(0, at + 1) + ((/[^ -~]/.test(domain) && domainToASCII(domain)) || domain);
}

export function localPartOf(address: string): string {
  const at = address.lastIndexOf("@");
  return at < 0 ? address : address.slice(0, at);
}

/** What follows the last @, or "". */
export function domainOf(address: string): string {
  const at = address.lastIndexOf("@");
  return at < 0 ? "" : address.slice(at + 1);
}

/** A header's value with its encoded words (RFC 2047) decoded, on one line. */
export function decodeHeaderText(value: string): string {
  return (value.includes("=?") ? libmime.decodeWords(value) : value).replace(/\s+/g, " ").trim();
}

/** Every entry of an address header, with groups flattened. One that holds no address has only a name. */
export function parseMailboxes(value: string): Mailbox[] {
  const plain = PLAIN_MAILBOX.exec(value);
  const entries = plain
    ? [{ name: plain[1] ?? plain[2] ?? "", address: plain[3] ?? "" }]
    : addressparser(value, { flatten: true });
  return entries.map(({ name, address }) => ({ name: decodeHeaderText(name), address: normaliseAddress(address) }));
}

/** The one sender that a client shows for a From header, however broken it is. */
export function parseSender(value: string): Mailbox {
  const entries = parseMailboxes(value);
  const first = entries.findIndex(({ address }) => address.includes("@"));
  // In `Bank, <x@example.org>` the name stands in an entry of its own, and clients still show it.
  const names = (first < 0 ? entries : entries.slice(0, first + 1)).map(({ name }) => name).filter(Boolean);
  const name = names.join(", ");
  const address = entries[first]?.address;
  if (address !== undefined) return { name, address };

  // Bounces come from a bare `<MAILER-DAEMON>`, and forgeries from addresses that the parser rightly refuses.
  const shown = decodeHeaderText(value);
  const angled = [...shown.matchAll(ANGLE_ADDRESS)].at(-1);
  if (!angled)
    return { name, address: normaliseAddress(shown.split(" ").find((word) => /^[^@]+@[^@]+$/.test(word)) ?? "") };
  const written = angled[1] ?? "";
  return {
    name: shown.slice(0, angled.index).replaceAll('"', "").trim(),
    address: written.includes("@") ? normaliseAddress(written) : "",
  };
}
