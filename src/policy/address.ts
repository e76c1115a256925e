// One spelling for each address and domain, so that lists, aliases and settings compare equal to envelopes.
import { domainToASCII } from "node:url";
import { z } from "zod";
import { domainOf, localPartOf, normaliseAddress } from "../mail/address.js";

/** Normalised, and without the quotes that SMTP allows around a local part. */
export function plainAddress(address: string): string {
  const unquoted = address.replace(/^"(.*)"(?=@|$)/, (_, quoted: string) => quoted.replace(/\\(.)/g, "$1"));
  return normaliseAddress(unquoted);
}

/** Without quotes, a local part that begins with a dot or holds a star would be read as a pattern. */
const BARE_LOCAL_PART = /^(?!\.)[^\s\p{C}@<>(),;:"\\*[\]]+$/u;

/** As list entries spell a sender: with quotes only where its local part needs them. */
export function listedAddress(address: string): string {
  const plain = plainAddress(address);
  const local = localPartOf(plain);
  if (local === plain || BARE_LOCAL_PART.test(local)) return plain;
  return `"${local.replace(/["\\]/g, "\\$&")}"@${domainOf(plain)}`;
}

/** Reads an address, also as `Name <address>`, or a domain, also as `@domain`, `*@domain` or `*.domain`. */
function readAddressOrDomain(text: string): string | undefined {
  const inner = (/<([^<>]+)>$/.exec(text.trim())?.[1] ?? text).trim();
  const quoted = inner.startsWith('"');
  const bare = quoted ? listedAddress(inner) : inner.replace(/^(mailto:|\*?@?\*?\.|\*?@)/i, "");
  const written = bare.includes("@") ? domainOf(bare) : bare;
  const domain = /[\s/?#\\]/.test(written) ? "" : domainToASCII(written.replace(/\.$/, ""));
  if (!/^([\w-]+\.)*[a-z][\w-]*$/.test(domain) || bare.length > 254) return undefined;
  if (!bare.includes("@")) return domain.includes(".") ? domain : undefined;
  const local = localPartOf(bare).toLowerCase();
  const valid = quoted ? /^"\P{C}+"(@[^"]+)?$/u.test(inner) : BARE_LOCAL_PART.test(local);
  return valid ? `${local}@${domain}` : undefined;
}

function written(advice: string, accept: (value: string) => boolean): z.ZodType<string, string> {
  return z.string({ error: advice }).transform((input, context) => {
    const value = readAddressOrDomain(input);
    if (value !== undefined && accept(value)) return value;
    context.issues.push({ code: "custom", message: advice, input });
    return z.NEVER;
  });
}

const ADDRESS_OR_DOMAIN = 'write an address or a domain, such as "example.org"';
/** Recipients are compared without quotes. */
const isBare = (value: string): boolean => !value.startsWith('"');

export const mailAddress = written(
  'write an address such as "ann@example.org"',
  (value) => value.includes("@") && isBare(value),
);
export const addressOrDomain = written(ADDRESS_OR_DOMAIN, isBare);
export const senderOrDomain = written(ADDRESS_OR_DOMAIN, () => true);
