// Agrees with the mail server on what is sent and what is answered. Where it allows, the only answer of a whole
// message is the one at its end. The numbers are those of libmilter's mfdef.h and mfapi.h.
import { MilterProtocolError, type Reply } from "./packet.js";

const VERSION = 6;
const OLDEST_VERSION = 2;
/** Add headers, replace the body, delete recipients, change headers. */
const ACTIONS = 0x01 | 0x02 | 0x08 | 0x10;
/** The end of the headers, unknown SMTP commands and DATA tell us nothing. */
const NOT_SENT = 0x40 | 0x100 | 0x200;
/** Header values keep the space after their colon, or the lack of one, on which DKIM signatures can depend. */
const LEADING_SPACE = 0x10_0000;
/** By command, the flag that waives its answer. */
const NOT_ANSWERED = new Map([
  ["L", 0x80],
  ["C", 0x1000],
  ["H", 0x2000],
  ["M", 0x4000],
  ["R", 0x8000],
  ["T", 0x1_0000],
  ["U", 0x2_0000],
  ["N", 0x4_0000],
  ["B", 0x8_0000],
]);
const WANTED = [...NOT_ANSWERED.values()].reduce((flags, flag) => flags | flag, NOT_SENT | LEADING_SPACE);

export interface Options {
  readonly reply: Reply;
  readonly leadingSpace: boolean;
  /** Whether the mail server waits for "continue" after this command. */
  waitsAfter(code: string): boolean;
}

export function negotiate(offer: Buffer): Options {
  if (offer.length < 12) throw new MilterProtocolError("options that are too short");
  const version = offer.readUInt32BE(0);
  if (version < OLDEST_VERSION || (offer.readUInt32BE(4) & ACTIONS) !== ACTIONS) {
    throw new MilterProtocolError("a mail server that allows no changes to mail; set milter_protocol = 6");
  }
  const flags = offer.readUInt32BE(8) & WANTED;
  return {
    reply: ["O", Math.min(version, VERSION), ACTIONS, flags],
    leadingSpace: (flags & LEADING_SPACE) !== 0,
    waitsAfter: (code) => ((NOT_ANSWERED.get(code) ?? 0) & ~flags) !== 0,
  };
}
