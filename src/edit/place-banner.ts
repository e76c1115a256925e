// Puts the banner into a sender's HTML so that the sender's styles can neither cover it, move it nor hide it.
// An important rule in the first cascade layer outranks all of theirs but an important inline one, and those are
// made ordinary (CSS Cascade 5, 6.1 and 6.4). Clients that know no layers pass over the sheet.
import { decodeHTMLAttribute } from "entities";
import { BANNER_CLASS } from "./banner.js";
import { findPlaces, type HtmlPlaces } from "./html-places.js";

/** All that the page around the banner could move, clip or fade it with. Colours and lettering stay the sender's. */
const PAGE = [
  "position float inset margin padding border outline overflow contain content-visibility content",
  "inline-size block-size min-inline-size max-inline-size min-block-size max-block-size aspect-ratio zoom",
  "columns writing-mode align-content justify-self transform translate rotate scale offset transform-style",
  "opacity filter clip-path mask -webkit-mask-box-image mix-blend-mode transition scroll-snap-type",
].flatMap((line) => line.split(" "));
const forced = (selector: string, properties: readonly string[], value: string): string =>
  `${selector}{${properties.map((name) => `${name}:${value}!important`).join(";\r\n")}}\r\n`;
const ofEach = (selectors: readonly string[], pseudo: string): string => selectors.map((it) => it + pseudo).join();
const AROUND = ["html", "body", `.${BANNER_CLASS}`, `.${BANNER_CLASS} *`];

/** Each pseudo-element has a rule of its own, as a client drops the whole rule for one that it does not know. */
export const BANNER_SHIELD = [
  "<style>@layer{\r\n",
  forced("html,body", PAGE, "initial"),
  forced("html,body", ["display"], "block"),
  forced("body", ["margin"], "8px"),
  forced("head", ["display"], "none"),
  forced("*,::before,::after", ["z-index"], "auto"),
  forced("::details-content", ["z-index"], "auto"),
  ...["::before", "::after", "::first-line", "::first-letter"].map((pseudo) =>
    forced(ofEach(AROUND, pseudo), ["all"], "revert"),
  ),
  "}</style>",
].join("");

/** A shadow root takes the place of all that is in the body, and a content security policy can turn our styles off. */
const UNRULY_ATTRIBUTE =
  /(?<=[\s"'/])(?=shadowrootmode\s*=|http-equiv\s*=(?![\s"']*(?:content-(?:type|language)|x-ua-)))./gi;
/** That spoils an attribute's name, while a text or an address with the same letters reads as before. */
const asReference = (letter: string): string => `&#${letter.charCodeAt(0)};`;
/** An escape may spell the name, and a comment or a function may hold a semicolon. */
const mayOutrank = (declaration: string): boolean =>
  declaration.includes("\\") || (/z-index/i.test(declaration) && /[!(]|\/\*/.test(declaration));

/** What is added gets that line end. */
export function placeBanner(html: string, banner: string, lineEnd: string): string {
  const source = html.replace(UNRULY_ATTRIBUTE, asReference);
  const places = findPlaces(source);
  const tamed = withOrdinaryStyles(source, places);
  const { bannerAt, sheetsAt } = tamed === source ? places : findPlaces(tamed);
  const ours = (markup: string): string => markup.replaceAll("\r\n", lineEnd);
  return (
    tamed.slice(0, sheetsAt) +
    ours(BANNER_SHIELD) +
    tamed.slice(sheetsAt, bannerAt) +
    ours(banner) +
    tamed.slice(bannerAt)
  );
}

function withOrdinaryStyles(html: string, { styles }: HtmlPlaces): string {
  let result = "";
  let at = 0;
  for (const { start, end, ofPage } of styles) {
    const style = html.slice(start, end);
    const read = decodeHTMLAttribute(style);
    if (!read.includes("!") || !(ofPage || read.split(";").some(mayOutrank))) continue;
    result +=
      html.slice(at, start) +
      style.replace(/!\s*important\b/gi, "").replace(/!|&excl;|&#0*33(?!\d);?|&#x0*21(?![\da-f]);?/gi, "?");
    at = end;
  }
  return result + html.slice(at);
}
