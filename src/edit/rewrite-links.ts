// Sends the web links of a text or of HTML through the click page. Only the addresses change, a link that already
// leads there is left as it is, and a message grows by a bounded amount.
import { decodeHTMLAttribute } from "entities/decode";
import { withScheme } from "../mail/links/link-list.js";
import { findTextLinks } from "../mail/links/text-links.js";
import { destinationsOf } from "../mail/resolve-link.js";
import { type Click, type ClickPage, clickLink, clickTarget } from "./click-link.js";
import { findPlaces } from "./html-places.js";

/** Enough for 10,000 ordinary links. Past it, links are left, so that the next hop's size limit is not met. */
const MAX_CLICK_LINK_BYTES = 4 * 1024 * 1024;

export type ClickSettings = ClickPage & Omit<Click, "url">;
/** Gives the click link for an address as it is written, or undefined to leave it. */
export type Wrap = (written: string, base?: string) => string | undefined;

/** For one message. */
export function createWrap(settings: ClickSettings): Wrap {
  let budget = MAX_CLICK_LINK_BYTES;
  return (written, base) => {
    const address = written.trim();
    if (budget <= 0 || address === "" || address.startsWith("#")) return undefined;
    const parsed = URL.parse(base ? address : withScheme(address), base);
    // A base is read again for every link, even for one that is then left.
    budget -= base?.length ?? 0;
    if (!parsed || !/^https?:$/.test(parsed.protocol)) return undefined;
    // A quoted link of ours may have come back inside another gateway's wrapper.
    if (destinationsOf(parsed.href).every(({ target }) => clickTarget(target, settings.publicUrl))) return undefined;
    // What stood in the message is kept where it can be, so that unwrapping gives it back.
    const link = clickLink({ ...settings, url: /^https?:\/\/[!-~]+$/.test(address) ? address : parsed.href }, settings);
    budget -= link?.length ?? 0;
    return link;
  };
}

export function rewriteTextLinks(text: string, wrap: Wrap): string {
  return replaceTextLinks(text, (url) => wrap(url));
}

/** RFC 3676 4.2: with DelSp, a line may break inside an address, and half of one must not be wrapped. */
export function joinFlowedLinks(text: string): string {
  return text.replace(/(?:https?:\/\/|www\.)\S*(?: \r?\n>* ?\S*){0,100}/gi, (word) => word.replace(/ \r?\n>* ?/g, ""));
}

export function rewriteHtmlLinks(html: string, wrap: Wrap, outer?: { readonly base: string | undefined }): string {
  const places = findPlaces(html);
  const base = outer?.base ?? (places.base && URL.parse(decodeHTMLAttribute(places.base))?.href);
  let rewritten = "";
  let at = 0;
  for (const { kind, start, end } of places.spans) {
    const source = html.slice(start, end);
    let replacement = source;
    if (kind === "href") replacement = wrap(decodeHTMLAttribute(source), base || undefined) ?? source;
    else if (kind === "conditional" && !outer) replacement = rewriteHtmlLinks(source, wrap, { base });
    else if (kind === "text" && !outer) replacement = linkBareAddresses(source, wrap);
    rewritten += html.slice(at, start) + replacement;
    at = end;
  }
  return rewritten + html.slice(at);
}

/** Clients make live links of addresses in the text, but not of those that are inside a link already. */
function linkBareAddresses(source: string, wrap: Wrap): string {
  const link = (url: string): string | undefined => {
    const wrapped = wrap(decodeHTMLAttribute(url));
    return wrapped && `<a href="${wrapped}" style="color:inherit">${url}</a>`;
  };
  // These entities end an address. The group keeps them, as the odd pieces.
  const pieces = source.split(/(&(?!amp;)#?\w{1,32};)/);
  return pieces.map((piece, index) => (index % 2 === 0 ? replaceTextLinks(piece, link) : piece)).join("");
}

function replaceTextLinks(text: string, replace: (url: string) => string | undefined): string {
  let rewritten = "";
  let at = 0;
  for (const url of findTextLinks(text)) {
    let start = text.indexOf(url, at);
    // The same letters may stand earlier, as the end of a word or a mail address.
    while (!url.includes("://") && /[\w@/\\]/.test(text.charAt(start - 1))) start = text.indexOf(url, start + 1);
    if (start < 0) continue;
    rewritten += text.slice(at, start) + (replace(url) ?? url);
    at = start + url.length;
  }
  return rewritten + text.slice(at);
}
