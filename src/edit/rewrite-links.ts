// Sends the web links of a text or of HTML through the click page. Only the addresses change, a link that already
// leads there is left as it is, and a message grows by a bounded amount.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import type { Span } from "../mail/html/markup.js";
import { withScheme } from "../mail/links/link-list.js";
import { locateTextLinks, type TextLink } from "../mail/links/text-links.js";
import { splitAtFiles } from "../mail/mime/uuencode.js";
import { destinationsOf } from "../mail/resolve-link.js";
import { type Click, type ClickPage, clickLink, clickTarget } from "./click-link.js";
import { findPlaces } from "./html-places.js";

/** Enough for 10,000 ordinary links. Past it, links are left, so that the next hop's size limit is not met. */
const MAX_CLICK_LINK_BYTES = 4 * 1024 * 1024;

/** Chinese or Korean after a last slash may be a page's name or the sentence going on. It is kept as both. */
const PERHAPS_WORDS = /(?<=\/)(?<!\/wiki\/)[\u3040-\u9fff\uac00-\ud7af]+$/;
const ENTITY = /(&#?\w{1,32};?)/;

interface Splice extends Span {
  readonly text: string;
}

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
  const rewrite = (words: string): string =>
    spliced(
      words,
      clickableIn(words).flatMap(({ url, start }) => {
        const link = wrap(url);
        return link ? { start, end: start + url.length, text: link + (PERHAPS_WORDS.exec(url)?.[0] ?? "") } : [];
      }),
    );
  return splitAtFiles(text)
    .map((piece, index) => (index % 2 === 0 ? rewrite(piece) : piece))
    .join("");
}

/** RFC 3676 4.2: with DelSp, a line may break inside an address, and half of one must not be wrapped. */
export function joinFlowedLinks(text: string): string {
  return text.replace(/(?:https?:\/\/|www\.)\S*(?: \r?\n>* ?\S*){0,100}/gi, (word) => word.replace(/ \r?\n>* ?/g, ""));
}

export function rewriteHtmlLinks(html: string, wrap: Wrap, outer?: { readonly base: string | undefined }): string {
  const places = findPlaces(html);
  const base = outer?.base ?? (places.base && URL.parse(decodeHTMLAttribute(places.base))?.href);
  const splices = places.spans.map(({ kind, start, end }): Splice => {
    const source = html.slice(start, end);
    if (kind === "href") return { start, end, text: wrap(decodeHTMLAttribute(source), base || undefined) ?? source };
    return { start, end, text: outer ? source : rewriteHtmlLinks(source, wrap, { base }) };
  });
  const bare = outer ? [] : places.runs.flatMap((run) => linkBareAddresses(html, run, wrap));
  return spliced(
    html,
    [...splices, ...bare].sort((a, b) => a.start - b.start),
  );
}

/**
 * Only what every mail program makes a link. `ghcr.io/acme/app:1` and `amazon.de/ebay.de` are judged as links,
 * but are as often meant to be read or copied.
 */
function clickableIn(text: string): TextLink[] {
  return locateTextLinks(text).filter(({ url }) => /^(?:https?:|www\.)/i.test(url));
}

/** Clients make live links of addresses in the text. One that tags cut into pieces gets a link around each piece. */
function linkBareAddresses(html: string, run: readonly Span[], wrap: Wrap): Splice[] {
  const stretches = run.flatMap((span) => stretchesOf(html, span));
  const splices: Splice[] = [];
  let [next, shownAt] = [0, 0];
  for (const { url, start: from } of clickableIn(stretches.map(({ text }) => text).join(""))) {
    const pieces: { start: number; end: number }[] = [];
    for (let stretch = stretches[next]; stretch; stretch = stretches[++next]) {
      const { length } = stretch.text;
      const [first, last] = [Math.max(0, from - shownAt), Math.min(length, from + url.length - shownAt)];
      if (first < last) {
        const isLiteral = length === stretch.end - stretch.start;
        const { start, end } = isLiteral ? { start: stretch.start + first, end: stretch.start + last } : stretch;
        const previous = pieces.at(-1);
        if (previous && /^(?:<wbr ?\/?>)?$/i.test(html.slice(previous.end, start))) previous.end = end;
        else if (start >= (splices.at(-1)?.end ?? 0)) pieces.push({ start, end });
      }
      if (last < length) break;
      shownAt += length;
    }
    for (const { start, end } of pieces) {
      const link = wrap(url.replace(/[\u00ad\u200b]/g, ""));
      if (!link) break;
      splices.push({ start, end, text: `<a href="${link}" style="color:inherit">${html.slice(start, end)}</a>` });
    }
  }
  return splices;
}

/** Entities and what lies between them, each with the text that it shows. */
function stretchesOf(html: string, { start, end }: Span): Splice[] {
  let at = start;
  return html
    .slice(start, end)
    .split(ENTITY)
    .map((source) => {
      at += source.length;
      return { start: at - source.length, end: at, text: decodeHTML(source) };
    });
}

/** `splices` are in the order of the source. One that overlaps an earlier one is left out. */
function spliced(source: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const { start, end, text } of splices) {
    if (start < at) continue;
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}
