// Decides whether an element's text can be seen. When in doubt it can: a lure that is wrongly taken for hidden
// would go unread, which is worse than padding that is wrongly read.
import { BLACK, blendsInto, type Colour, LINK_BLUE, parseAttributeColour, WHITE } from "./colour.js";
import type { HtmlElement } from "./document.js";
import { DEFAULT_FONT_PX, type Style } from "./style.js";

export interface Appearance {
  /** Hidden in a way that no descendant can undo. */
  readonly removed: boolean;
  readonly displaced: boolean;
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
const TAKES_BGCOLOR = /^(?:body|table|tbody|tr|td|th)$/;

export const PAGE: Appearance = {
  removed: false,
  displaced: false,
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

export function appearanceOf(element: HtmlElement, style: Style, parent: Appearance): Appearance {
  if (parent.removed) return parent;
  const { name, attributes } = element;
  const own = withMarkup(element, parent);
  const { fontSize, display } = style;
  const displaced =
    style.displaced === "as-block"
      ? display === undefined
        ? SIZED_BLOCK.test(name)
        : SIZED_DISPLAY.test(display)
      : style.displaced;
  const background = style.background === "inherit" ? parent.background : (style.background ?? own.background);
  return {
    removed: style.removed || (display === undefined && attributes.has("hidden")),
    displaced: displaced || (parent.displaced && !style.escapes),
    invisible: style.invisible ?? parent.invisible,
    fontPx: fontSize ? fontSize.px + fontSize.em * parent.fontPx : own.fontPx,
    colour: style.colour === "inherit" ? parent.colour : (style.colour ?? own.colour),
    // Outlook paints backgrounds with VML shapes.
    background: attributes.has("background") || name.startsWith("v:") ? "unknown" : background,
  };
}

/** What the tag and its attributes change, before any CSS. */
function withMarkup({ name, attributes }: HtmlElement, parent: Appearance): Appearance {
  let { fontPx, colour, background } = parent;
  switch (name) {
    case "table":
      // Outside standards mode a table does not inherit its font size, and mail is often shown so.
      fontPx = DEFAULT_FONT_PX;
      break;
    case "a":
      if (attributes.has("href")) colour = LINK_BLUE;
      break;
    case "font":
    case "body":
      if (attributes.has("size")) fontPx = DEFAULT_FONT_PX;
      colour = parseAttributeColour(attributes.get(name === "font" ? "color" : "text")) ?? colour;
      break;
    case "button":
    case "input":
    case "select":
    case "textarea":
    case "mark":
    case "svg":
      return { ...parent, fontPx: DEFAULT_FONT_PX, colour: "unknown", background: "unknown" };
  }
  const fill = parseAttributeColour(attributes.get("bgcolor"));
  if (fill) background = TAKES_BGCOLOR.test(name) ? fill : "unknown";
  const same = fontPx === parent.fontPx && colour === parent.colour && background === parent.background;
  return same ? parent : { ...parent, fontPx, colour, background };
}
