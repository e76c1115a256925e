// An envelope's bytes as text, and back. Postfix may accept an address that is not UTF-8, and it must leave as it came,
// so its 8-bit bytes are carried as the private-use characters U+F780 to U+F7FF.
import { isUtf8 } from "node:buffer";

const CARRIED_FROM = 0xf700;
/** What would be taken for carried bytes, and control characters. */
const UNFIT = /[\x80-\x9f\uf780-\uf7ff]/;

/** `latin1` has one character for each byte. */
export function envelopeText(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, "latin1");
  if (isUtf8(bytes) && !UNFIT.test(bytes.toString())) return bytes.toString();
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(CARRIED_FROM + byte.charCodeAt(0)));
}

/** Gives one character for each byte. */
export function envelopeBytes(text: string): string {
  return text.replace(/([\uf780-\uf7ff])|[\x80-\uf77f\uf800-\uffff]+/g, (run, carried) =>
    carried ? String.fromCharCode(run.charCodeAt(0) - CARRIED_FROM) : Buffer.from(run).toString("latin1"),
  );
}
