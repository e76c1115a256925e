// How much of anything one message may hold. Each limit is far above what real mail brings;
// a message past one is refused as unreadable, never judged by the part of it that fitted.
import { UnreadableMessageError } from "./message.js";

/** Bytes. Mail with a photo or an invoice is below this, and does not queue behind videos. */
export const LARGE_MESSAGE_SIZE = 2 * 1024 * 1024;

const LIMITS = {
  "bytes of headers": 1024 * 1024,
  "bytes of headers in all parts": 8 * 1024 * 1024,
  "MIME parts": 20_000,
  "MIME parts side by side": 1000,
  "levels of MIME nesting": 64,
  "bytes of decoded attached messages": 100 * 1024 * 1024,
  "bytes of parts with ambiguous headers": 100 * 1024 * 1024,
  "HTML nodes": 2_000_000,
  "characters of ambiguous HTML": 50_000_000,
  "style rules": 200_000,
  "steps of style matching": 20_000_000,
  "characters in a word with an address": 200_000,
  links: 100_000,
  "characters of links": 32_000_000,
  "characters of text, links and file names for the site's rules": 10_000_000,
} as const;

export function enforceLimit(unit: keyof typeof LIMITS, amount: number): void {
  if (amount > LIMITS[unit]) {
    throw new UnreadableMessageError(`more than ${LIMITS[unit].toLocaleString("en")} ${unit}`);
  }
}
