// Decides whether an element's text can be seen. When in doubt it can: a lure that is wrongly taken for hidden
// would go unread, which is worse than padding that is wrongly read.
import { BLACK, blendsInto, type Colour, LINK_BLUE, parseAttributeColour, WHITE } from "./colour.js";
import type { HtmlElement } from "./document.js";
import { DEFAULT_FONT_PX } from "./length.js";
import type { Holds, Style } from "./style.js";

export interface Appearance {
  /** Hidden in a way that no descendant can undo. */
  readonly removed: boolean;
  readonly displaced: boolean;
  /** Text may stand far to the right of where its box begins, and so show even if that is off the screen. */
  readonly drifts: boolean;
  readonly invisible: boolean;
  readonly fontPx: number;
  readonly colour: Colour | "unknown";
  /** Over a picture it is unknown. */
  readonly background: Colour | "unknown";
}

const MAX_UNREADABLE_FONT_PX = 3;
// A table or cell grows to fit its text, whatever size it is given.
const SIZED_BLOCK = /^(?:div|p|section|article|center|blockquote|li|ul|ol|h[1-6]|header|footer|pre)$/;
const SIZED_DISPLAY = /^(?:inline-)?(?:block|flex)$/;
/** These take neither font nor colours from their parent. */
const OWN_LOOK = new Set(["button", "input", "select", "textarea", "mark", "svg"]);
const TAKES_BGCOLOR = /^(?:body|table|tbody|tr|td|th)$/;

export const PAGE: Appearance = {
  removed: false,
  displaced: false,
  drifts: false,
  invisible: false,
  fontPx: DEFAULT_FONT_PX,
  colour: BLACK,
  background: WHITE,
};

export function showsPictures({ removed, displaced, invisible }: Appearance): boolean {
  return !removed && !displaced && !invisible;
}

export function showsText(appearance: Appearance): boolean {
  const { fontPx, colour, background } = appearance;
  if (!showsPictures(appearance) || fontPx <= MAX_UNREADABLE_FONT_PX) return false;
  if (colour === "unknown") return true;
  return background === "unknown" ? colour[3] > 0 : !blendsInto(colour, background);
}

/** The parent's own object where nothing changes, so that callers can tell. */
export function appearanceOf(element: HtmlElement, style: Style, parent: Appearance): Appearance {
  if (parent.removed) return parent;
  const { name, attributes } = element;
  const { fontSize, display } = style;
  const removed = style.removed || (display === undefined && attributes.has("hidden"));
  const fromRight = attributes.has("dir") || attributes.has("align") ? startsAtRight(element) : false;
  const drifts = parent.drifts || style.drifts || fromRight;
  const displaced =
    holds(style.displaced, name, style) ||
    (!drifts && holds(style.offLeft, name, style)) ||
    (parent.displaced && !style.escapes && !fromRight);
  const invisible = style.invisible ?? parent.invisible;
  const fontPx = fontSize ? fontSize.px + fontSize.em * parent.fontPx : (fontByMarkup(element) ?? parent.fontPx);
  const colour =
    style.colour === "inherit" ? parent.colour : (style.colour ?? colourByMarkup(element) ?? parent.colour);
  const background = backgroundOf(element, style) ?? parent.background;
  const same =
    !removed &&
    displaced === parent.displaced &&
    drifts === parent.drifts &&
    invisible === parent.invisible &&
    fontPx === parent.fontPx &&
    colour === parent.colour &&
    background === parent.background;
  return same ? parent : { removed, displaced, drifts, invisible, fontPx, colour, background };
}

/** How much of the element's first line `text-indent` keeps off the screen. */
export function outdentOf({ name }: HtmlElement, style: Style, { drifts }: Appearance): number {
  return style.outdentPx > 0 && !drifts && holds("as-block", name, style) ? style.outdentPx : 0;
}

function startsAtRight({ attributes }: HtmlElement): boolean {
  return /r(?:ight|tl)|auto|justify/i.test(`${attributes.get("align")} ${attributes.get("dir")}`);
}

function holds(condition: Holds, name: string, { display }: Style): boolean {
  if (condition !== "as-block") return condition;
  return display === undefined ? SIZED_BLOCK.test(name) : SIZED_DISPLAY.test(display);
}

function fontByMarkup({ name, attributes }: HtmlElement): number | undefined {
  // Outside standards mode a table does not inherit its font size, and mail is often shown so.
  const resets =
    name === "table" || OWN_LOOK.has(name) || ((name === "font" || name === "body") && attributes.has("size"));
  return resets ? DEFAULT_FONT_PX : undefined;
}

function colourByMarkup({ name, attributes }: HtmlElement): Colour | "unknown" | undefined {
  if (name === "a") return attributes.has("href") ? LINK_BLUE : undefined;
  if (name === "font" || name === "body")
    return parseAttributeColour(attributes.get(name === "font" ? "color" : "text"));
  return OWN_LOOK.has(name) ? "unknown" : undefined;
}

/** Undefined where the parent's shows through. */
function backgroundOf({ name, attributes }: HtmlElement, { background }: Style): Colour | "unknown" | undefined {
  // Outlook paints backgrounds with VML shapes.
  if (attributes.has("background") || name.startsWith("v:")) return "unknown";
  if (background !== undefined) return background === "inherit" ? undefined : background;
  if (OWN_LOOK.has(name)) return "unknown";
  const fill = parseAttributeColour(attributes.get("bgcolor"));
  return fill && (TAKES_BGCOLOR.test(name) ? fill : "unknown");
}
