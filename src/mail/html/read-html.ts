// Reads an HTML document as a client shows it: the text that can be seen, the text that cannot, and every link.
import type { WrittenLink } from "../links/link-list.js";
import { findTextLinks } from "../links/text-links.js";
import type { Attachment } from "../message.js";
import { tidyLine, tidyText } from "../tidy-text.js";
import { type Appearance, appearanceOf, PAGE, showsPictures, showsText } from "./appearance.js";
import { type HtmlElement, type HtmlNode, parseHtml } from "./document.js";
import { embeddedFile } from "./embedded-file.js";
import { addressOf } from "./link-elements.js";
import { Stylesheet } from "./stylesheet.js";
import { BLOCKS } from "./tags.js";

export interface HtmlReading {
  readonly text: string;
  readonly hiddenText: string;
  readonly links: readonly WrittenLink[];
  readonly imageCount: number;
  /** Pictures and pages that are written into the document as data: addresses. */
  readonly embedded: readonly Attachment[];
}

interface Anchor {
  readonly url: string;
  text: string;
  alt: string;
  hidden: boolean;
  /** Some text or picture in it can be seen. */
  shown: boolean;
}

interface Context {
  readonly appearance: Appearance;
  readonly textShows: boolean;
  readonly anchor: Anchor | undefined;
}

const OUTERMOST: Context = { appearance: PAGE, textShows: true, anchor: undefined };
const NOT_PROSE = new Set([
  "style",
  "script",
  "title",
  "iframe",
  "noembed",
  "noframes",
  "o:pixelsperinch",
  "w:view",
  "w:zoom",
]);
const MAX_TRACKING_PIXEL_PX = 3;
const FOR_OUTLOOK = /^\[if (?:[^\]!]{0,80})(?:mso|vml)[^\]]{0,80}\]>/i;
const HAS_CONTENT = /href|>\s*(?!&nbsp;|&#)[^<\s]/i;

export function readHtml(html: string): HtmlReading {
  return readDocument(parseHtml(html));
}

export function readDocument(nodes: readonly HtmlNode[]): HtmlReading {
  return new HtmlReader(nodes).read();
}

class HtmlReader {
  readonly #nodes: readonly HtmlNode[];
  readonly #stylesheet: Stylesheet;
  /** By the depth of their element. */
  readonly #contexts: Context[] = [];
  readonly #anchors: Anchor[] = [];
  readonly #embedded: Attachment[] = [];
  #text = "";
  #hiddenText = "";
  /** Visible text outside anchors since the last one: clients make the addresses in it clickable. */
  #unlinked = "";
  #forOutlook = "";
  #base: string | undefined;
  #imageCount = 0;

  constructor(nodes: readonly HtmlNode[]) {
    this.#nodes = nodes;
    this.#stylesheet = new Stylesheet(nodes);
  }

  read(): HtmlReading {
    for (const node of this.#nodes) {
      if (node.kind === "element") this.#enter(node);
      else if (node.kind === "end") this.#separate(node.element.name, this.#contextOf(node.element));
      else if (node.kind === "comment") this.#comment(node.text);
      else if (!NOT_PROSE.has(node.parent.name)) this.#write(node.text, this.#contextOf(node.parent));
    }
    this.#linkBareAddresses();
    const links: WrittenLink[] = this.#anchors.map(({ url, text, alt, hidden }) => ({
      url,
      text: tidyLine(text) || tidyLine(alt),
      hidden,
      base: this.#base,
    }));
    const reading = {
      text: tidyText(this.#text),
      hiddenText: tidyText(this.#hiddenText),
      links,
      imageCount: this.#imageCount,
      embedded: this.#embedded,
    };
    return this.#forOutlook === "" ? reading : withOutlookContent(reading, this.#forOutlook);
  }

  #contextOf(element: HtmlElement | undefined): Context {
    return (element && this.#contexts[element.depth]) ?? OUTERMOST;
  }

  #enter(element: HtmlElement): void {
    const { name, attributes } = element;
    const outer = this.#contextOf(element.parent);
    const appearance = appearanceOf(element, this.#stylesheet.styleOf(element), outer.appearance);
    let anchor = outer.anchor;
    const url = attributes.size > 0 ? addressOf(element) : undefined;
    if (url !== undefined) {
      this.#linkBareAddresses();
      const acts = name === "meta" || name === "area";
      anchor = {
        url,
        text: "",
        alt: attributes.get("alt") ?? "",
        hidden: !acts && !showsPictures(appearance),
        shown: false,
      };
      this.#anchors.push(anchor);
    }
    const file = embeddedFile(url ?? (name === "img" ? attributes.get("src") : undefined), attributes.get("download"));
    if (file) this.#embedded.push(file);
    const context = { appearance, textShows: showsText(appearance), anchor };
    this.#contexts[element.depth] = context;

    if (name === "img") this.#picture(element, context);
    else if (name === "base") this.#base ??= URL.parse(attributes.get("href") ?? "")?.href;
    else if (name === "input" && /^(?:submit|button)$/i.test(attributes.get("type") ?? "")) {
      this.#write(` ${attributes.get("value") ?? ""} `, context);
    } else this.#separate(name, context);
  }

  #separate(name: string, { appearance, anchor }: Context): void {
    const gap = name === "td" || name === "th" ? " " : name === "br" || name === "tr" || BLOCKS.has(name) ? "\n" : "";
    if (gap === "") return;
    if (this.#hiddenText !== "") this.#hiddenText += gap;
    // A block that is not displayed breaks no line: `Pay<div hidden></div>Pal` reads as one word.
    if (appearance.removed) return;
    this.#text += gap;
    if (anchor) anchor.text += " ";
    else this.#unlinked += gap;
  }

  #write(written: string, { textShows, anchor, appearance }: Context): void {
    const blank = written.trim() === "" && !written.includes("\ufeff");
    const text = blank ? " " : written.replace(/[\r\n]+/g, " ");
    // A space in white, or between the columns of a wrapper with no font size, still parts two words.
    if (!textShows && !(blank && !appearance.removed)) {
      this.#hiddenText += text;
      if (anchor && !blank && !anchor.shown) anchor.hidden = true;
      return;
    }
    this.#text += text;
    if (!anchor) this.#unlinked += text;
    else {
      anchor.text += text;
      anchor.hidden &&= blank;
      anchor.shown ||= !blank;
    }
  }

  #picture({ attributes }: HtmlElement, { appearance, anchor }: Context): void {
    const sized = /(?:^|[;\s])(?:width|height)\s*:\s*(\d+)px/i.exec(attributes.get("style") ?? "")?.[1];
    const sides = [attributes.get("width"), attributes.get("height"), sized];
    if (!showsPictures(appearance) || sides.some((side) => Number.parseFloat(side ?? "") <= MAX_TRACKING_PIXEL_PX))
      return;
    this.#imageCount++;
    if (!anchor) return;
    anchor.alt ||= attributes.get("alt") ?? "";
    anchor.hidden = false;
    anchor.shown = true;
  }

  #comment(text: string): void {
    const condition = FOR_OUTLOOK.exec(text)?.[0];
    if (condition === undefined || (/<(?:xml|style)/i.test(text.slice(0, 200)) && !/href/i.test(text))) return;
    const content = text.slice(condition.length);
    // Without their opening, comments inside this one cannot make the reading recurse.
    if (HAS_CONTENT.test(`>${content}`)) this.#forOutlook += `<div>${content.replaceAll("<!--", "<!")}</div>`;
  }

  #linkBareAddresses(): void {
    for (const written of findTextLinks(this.#unlinked))
      this.#anchors.push({ url: written, text: "", alt: "", hidden: false, shown: true });
    this.#unlinked = "";
  }
}

/** Outlook shows what stands in conditional comments. Mostly that repeats a button; whatever is new counts too. */
function withOutlookContent(reading: HtmlReading, html: string): HtmlReading {
  const outlook = readHtml(html);
  const lines = new Set(reading.text.split("\n"));
  for (const link of reading.links) lines.add(link.text ?? "");
  const added = outlook.text.split("\n").filter((line) => !lines.has(line));
  return { ...reading, text: [reading.text, ...added].join("\n").trim(), links: [...reading.links, ...outlook.links] };
}
