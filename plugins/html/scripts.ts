// What the scripts of an attached page would do, judged from their source. Nothing is ever run.
import { unescape as unescapePercent } from "node:querystring";
import { findTextLinks } from "../../src/plugins/api.js";

export interface ScriptSigns {
  readonly redirects: boolean;
  /** It decodes something and then runs, shows or saves it, or it is itself obfuscated. */
  readonly unpacks: boolean;
  readonly addresses: readonly string[];
  /** Long encoded strings, decoded. */
  readonly payloads: readonly Buffer[];
}

const REDIRECTS =
  /\blocation\s?(?:\.\s?href\s?|\[[^\]]{1,40}\]\s?)?=(?!=)|\blocation\s?(?:\.\s?(?:replace|assign)|\[[^\]]{1,40}\])\s?\(|\bwindow\s?\.\s?open\s?\(|\[\s?["']location["']\s?\]/;
const DECODES = /\b(?:atob|unescape|decodeURIComponent|fromCharCode|fromCodePoint|CryptoJS|Uint8Array)\b/;
const USES =
  /\bdocument\s?\.\s?write|\beval\s?\(|\bFunction\s?\(|\.(?:innerHTML|outerHTML|srcdoc)\s?=|createObjectURL|msSave(?:OrOpen)?Blob/;
const OBFUSCATED =
  /(?:\b_0x[\da-f]{4,6}\b[^_]{1,200}){8}|(?:\\x[\da-f]{2}){24}|(?:\\u00[\da-f]{2}){24}|(?:%[\da-f]{2}){60}|[[\]()!+]{200}/i;
const BASE64_STRING = /["'`]([A-Za-z\d+/]+={0,2})["'`]/g;
const ESCAPED_STRING = /["'`](%3c[^"'`]*)/gi;
const MIN_ENCODED_CHARS = 16;
const MIN_PAYLOAD_BYTES = 60;
const MAX_PAYLOADS = 5;
const MAX_ADDRESSES = 20;

export function examineScripts(scripts: string): ScriptSigns {
  // Splitting a word over joined strings is the commonest disguise.
  const source = scripts.replace(/\s+/g, " ").replace(/["'] ?\+ ?["']/g, "");
  const decodes = DECODES.test(source);
  const decoded = decodes ? encodedStrings(source) : [];
  const encodedAddresses = decoded.filter((bytes) => bytes.toString("latin1", 0, 4) === "http").map(String);
  const plain = source.replaceAll("\\/", "/").replaceAll("'", '"');
  return {
    redirects: REDIRECTS.test(source),
    unpacks: (decodes && USES.test(source)) || OBFUSCATED.test(source),
    addresses: [...encodedAddresses, ...findTextLinks(plain).filter(isAddress)].slice(0, MAX_ADDRESSES),
    payloads: decoded.filter((bytes) => bytes.length >= MIN_PAYLOAD_BYTES).slice(0, MAX_PAYLOADS),
  };
}

function encodedStrings(source: string): Buffer[] {
  const found = (pattern: RegExp): string[] =>
    Array.from(source.matchAll(pattern), ([, data = ""]) => data).filter((data) => data.length >= MIN_ENCODED_CHARS);
  return [
    ...found(BASE64_STRING).map((data) => Buffer.from(data, "base64")),
    ...found(ESCAPED_STRING).map((data) => Buffer.from(unescapePercent(data))),
  ];
}

/** In code, `a.length/2` is no address, and XML namespaces only look like one. */
function isAddress(written: string): boolean {
  return /^https?:/i.test(written) && !written.includes("//www.w3.org/");
}
