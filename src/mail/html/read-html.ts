// Reads an HTML document as a client shows it: the text that can be seen, the text that cannot, and every link.
import { type WrittenLink, withScheme } from "../links/link-list.js";
import { findTextLinks } from "../links/text-links.js";
import type { Attachment } from "../message.js";
import { tidyLine, tidyText } from "../tidy-text.js";
import { type Appearance, appearanceOf, outdentOf, PAGE, showsPictures, showsText } from "./appearance.js";
import { type HtmlElement, type HtmlNode, parseHtml } from "./document.js";
import { embeddedFile } from "./embedded-file.js";
import { addressOf } from "./link-elements.js";
import { outlookMarkup, withOutlookContent } from "./outlook.js";
import { type Gap, RunningText } from "./running-text.js";
import type { Style } from "./style.js";
import { Stylesheet } from "./stylesheet.js";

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
  readonly text: RunningText;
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

/** What came of a start tag the last time. With the same style in the same surroundings, it comes to the same. */
interface Precedent {
  readonly outer: Context;
  readonly style: Style;
  readonly context: Context;
}

const OUTERMOST: Context = { appearance: PAGE, textShows: true, anchor: undefined };
const MAX_TRACKING_PIXEL_PX = 3;
const SWALLOWING_TAG = /<title\b[^<>]*>(?![^<]*<\/title)|<(?:style|script)\b[^<>]*\/>/gi;
const NOT_BLANK = /[\S\ufeff]/;

export function readHtml(html: string): HtmlReading {
  const reading = readDocument(parseHtml(html));
  if (reading.text !== "" || reading.hiddenText !== "" || reading.links.length > 0) return reading;
  // To a browser all that follows `<title/>` is the title. Clients that drop the head first show the page.
  const opened = html.replace(SWALLOWING_TAG, "");
  return opened === html || reading.imageCount > 0 ? reading : readDocument(parseHtml(opened));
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
  /** By spelling, for tags that do no more than hold text. */
  readonly #precedents: (Precedent | undefined)[] = [];
  readonly #text = new RunningText();
  readonly #hiddenText = new RunningText();
  /** Visible text outside anchors since the last one: clients make the addresses in it clickable. */
  readonly #unlinked = new RunningText();
  #forOutlook = "";
  #base: string | undefined;
  #imageCount = 0;
  /** What is left of a first line that begins off the screen. Any tag is taken to end that line. */
  #outdentPx = 0;

  constructor(nodes: readonly HtmlNode[]) {
    this.#nodes = nodes;
    this.#stylesheet = new Stylesheet(nodes);
  }

  read(): HtmlReading {
    for (const node of this.#nodes) {
      if (node.kind === "element") this.#enter(node);
      else if (node.kind === "end") this.#separate(node.element.tag.gap, this.#contextOf(node.element));
      else if (node.kind === "comment") this.#forOutlook += outlookMarkup(node.text);
      else if (node.parent.tag.isProse) this.#writeLine(node.text, this.#contextOf(node.parent));
    }
    this.#linkBareAddresses();
    const links: WrittenLink[] = this.#anchors.map(({ url, text, alt, hidden }) => ({
      url,
      text: tidyLine(text.take()) || tidyLine(alt),
      hidden,
      base: this.#base,
    }));
    const reading = {
      text: tidyText(this.#text.take()),
      hiddenText: tidyText(this.#hiddenText.take()),
      links,
      imageCount: this.#imageCount,
      embedded: this.#embedded,
    };
    return this.#forOutlook === "" ? reading : withOutlookContent(reading, readHtml(this.#forOutlook));
  }

  #contextOf(element: HtmlElement | undefined): Context {
    return (element && this.#contexts[element.depth]) ?? OUTERMOST;
  }

  #enter(element: HtmlElement): void {
    const outer = this.#contextOf(element.parent);
    const style = this.#stylesheet.styleOf(element);
    const precedent = this.#precedents[element.spelling];
    const repeats = precedent !== undefined && precedent.outer === outer && precedent.style === style;
    const context = repeats ? precedent.context : this.#readStartTag(element, style, outer);
    this.#contexts[element.depth] = context;
    this.#separate(element.tag.gap, context);
    this.#outdentPx = outdentOf(element, style, context.appearance);
  }

  #readStartTag(element: HtmlElement, style: Style, outer: Context): Context {
    const { name, attributes } = element;
    const appearance = appearanceOf(element, style, outer.appearance);
    let anchor = outer.anchor;
    const url = attributes.size > 0 ? addressOf(element) : undefined;
    if (url !== undefined) {
      this.#linkBareAddresses();
      const acts = name === "meta" || name === "area";
      anchor = {
        url,
        text: new RunningText(),
        alt: attributes.get("alt") ?? "",
        hidden: !acts && !showsPictures(appearance),
        shown: false,
      };
      this.#anchors.push(anchor);
    }
    const file = embeddedFile(url ?? (name === "img" ? attributes.get("src") : undefined), attributes.get("download"));
    if (file) this.#embedded.push(file);
    const unchanged = appearance === outer.appearance && anchor === outer.anchor;
    const context = unchanged ? outer : { appearance, textShows: showsText(appearance), anchor };

    if (name === "img") this.#picture(element, context);
    else if (name === "base") this.#base ??= URL.parse(withScheme(attributes.get("href")?.trim() ?? ""))?.href;
    else if (name === "input" && /^(?:submit|button)$/i.test(attributes.get("type") ?? "")) {
      this.#write(` ${attributes.get("value") ?? ""} `, context);
    } else if (url === undefined) this.#precedents[element.spelling] = { outer, style, context };
    return context;
  }

  #separate(gap: Gap, { appearance, anchor }: Context): void {
    this.#outdentPx = 0;
    if (gap === "") return;
    this.#hiddenText.part(gap);
    this.#space(gap, appearance, anchor);
  }

  /**
   * A space in white, or between the columns of a wrapper with no font size, still parts two words.
   * A block that is not displayed does not: `Pay<div hidden></div>Pal` reads as one word.
   */
  #space(gap: Gap, { removed }: Appearance, anchor: Anchor | undefined): void {
    if (removed) {
      this.#hiddenText.part(gap);
      return;
    }
    this.#text.part(gap);
    (anchor?.text ?? this.#unlinked).part(gap);
  }

  #writeLine(text: string, context: Context): void {
    // No letter is taken to be wider than the font is high.
    const unseen = this.#outdentPx > 0 ? Math.floor(this.#outdentPx / Math.max(1, context.appearance.fontPx)) : 0;
    this.#outdentPx = 0;
    if (unseen > 0) this.#write(text.slice(0, unseen), { ...context, textShows: false });
    if (unseen < text.length) this.#write(text.slice(unseen), context);
  }

  #write(written: string, { textShows, anchor, appearance }: Context): void {
    if (!NOT_BLANK.test(written)) {
      this.#space(" ", appearance, anchor);
      return;
    }
    const text = written.replace(/[\r\n]+/g, " ");
    if (!textShows) {
      this.#hiddenText.add(text);
      if (anchor && !anchor.shown) anchor.hidden = true;
      return;
    }
    this.#text.add(text);
    (anchor?.text ?? this.#unlinked).add(text);
    if (!anchor) return;
    anchor.hidden = false;
    anchor.shown = true;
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

  #linkBareAddresses(): void {
    for (const written of findTextLinks(this.#unlinked.take()))
      this.#anchors.push({ url: written, text: new RunningText(), alt: "", hidden: false, shown: true });
  }
}
