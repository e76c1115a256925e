// Links to the click page. Each carries its own target and a signature, so it needs no stored row, outlives
// restarts and retention, and cannot be made to lead anywhere that we did not sign.
import { createHmac, timingSafeEqual } from "node:crypto";
import { unescape as unescapePercent } from "node:querystring";

/** The click page is served at this path, followed by the token. */
export const CLICK_PATH = "/click/";
/** Longer targets are not wrapped, as web servers and proxies refuse request lines of 8 KB. */
const MAX_TOKEN_CHARS = 7000;
const SIGNATURE_BYTES = 16;
/** The last character is fixed, as mail clients leave a final "-" or "_" out of a link in plain text. */
const TOKEN_END = "z";
const TOKEN = String.raw`([\w-]{8,${MAX_TOKEN_CHARS}})\.([\w-]{22})${TOKEN_END}`;
/** Scripts without spaces put words right after a link, and some mail clients take them into it. */
const WHOLE_TOKEN = new RegExp(`^${TOKEN}(?:[\\u0e00-\\uffff].*)?$`);
const LEADING_TOKEN = new RegExp(`^${TOKEN}`);
const ANY_SITE = String.raw`https?://[^\s"'<>/]{1,260}(?:/[\w.~%-]{1,64}){0,8}?`;

export interface Click {
  /** The original link, always http or https. */
  readonly url: string;
  /** The ID of the message in the log, which may have expired since. */
  readonly message: string;
  /** Unknown if several recipients had to share one copy. */
  readonly recipient?: string;
}

export interface ClickPage {
  readonly publicUrl: string;
  readonly key: Uint8Array;
}

/** Undefined if the target is too long to be carried. */
export function clickLink(click: Click, page: ClickPage): string | undefined {
  const payload = Buffer.from([click.message, click.recipient ?? "", click.url].join("\n")).toString("base64url");
  if (payload.length > MAX_TOKEN_CHARS) return undefined;
  return `${clickPrefix(page.publicUrl)}${payload}.${signatureOf(payload, page.key)}${TOKEN_END}`;
}

/** What a token says, if it was signed with this key. */
export function verifyClick(token: string, key: Uint8Array): Click | undefined {
  const [, payload, signature] = WHOLE_TOKEN.exec(token) ?? [];
  if (!payload || !signature) return undefined;
  return timingSafeEqual(Buffer.from(signature), Buffer.from(signatureOf(payload, key))) ? decode(payload) : undefined;
}

/**
 * Puts the targets back in place of the click links in a text. No signature is checked, as a forged link to our own
 * page leads nowhere. Without `publicUrl` any site's links count, so the result must not decide what is safe.
 */
export function unwrapClickLinks(text: string, publicUrl?: string, quote = (url: string): string => url): string {
  if (!text.includes(CLICK_PATH)) return text;
  const prefix = publicUrl ? clickPrefix(publicUrl).replace(/[^\w]/g, "\\$&") : ANY_SITE + CLICK_PATH;
  return text.replace(new RegExp(prefix + TOKEN, "g"), (link: string, payload: string) => {
    const click = decode(payload);
    return click ? quote(click.url) : link;
  });
}

/**
 * The target, if the normalised `url` leads to the click page at `publicUrl`. It is as lenient as a web server, since a spelling
 * that worked there and was missed here would pass a link off as the site's own.
 */
export function clickTarget(url: string, publicUrl: string): string | undefined {
  const link = url.includes(hostnameOf(publicUrl)) ? URL.parse(url) : undefined;
  if (!link) return undefined;
  const page = new URL(clickPrefix(publicUrl));
  const path = unescapePercent(link.pathname).replace(/\/+/g, "/");
  const prefix = unescapePercent(page.pathname);
  if (link.hostname !== page.hostname || !path.startsWith(prefix)) return undefined;
  const payload = LEADING_TOKEN.exec(path.slice(prefix.length))?.[1];
  return payload && decode(payload)?.url;
}

let lastPage = { publicUrl: "", hostname: "" };

/** Asked for every link of every message, and always about the same page. */
function hostnameOf(publicUrl: string): string {
  if (lastPage.publicUrl !== publicUrl) lastPage = { publicUrl, hostname: new URL(publicUrl).hostname };
  return lastPage.hostname;
}

function clickPrefix(publicUrl: string): string {
  return new URL(publicUrl).href.replace(/\/+$/, "") + CLICK_PATH;
}

function signatureOf(payload: string, key: Uint8Array): string {
  return createHmac("sha256", key).update(`click ${payload}`).digest().toString("base64url", 0, SIGNATURE_BYTES);
}

function decode(payload: string): Click | undefined {
  const [message = "", recipient, url = "", ...rest] = Buffer.from(payload, "base64url").toString().split("\n");
  if (rest.length > 0 || !/^https?:\/\/\P{Cc}+$/iu.test(url)) return undefined;
  return recipient ? { url, message, recipient } : { url, message };
}
