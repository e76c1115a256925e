// Decides whether an element's text can be seen. When in doubt it can: a lure that is wrongly taken for hidden
// would go unread, which is worse than padding that is wrongly read.
import { BLACK, blendsInto, type Colour, LINK_BLUE, parseColour, WHITE } from "./colour.js";
import type { Declaration } from "./declarations.js";
import type { HtmlElement } from "./document.js";
import type { Styles } from "./stylesheet.js";

export interface Appearance {
  /** Hidden in a way that no descendant can undo. */
  readonly removed: boolean;
  readonly invisible: boolean;
  readonly fontPx: number;
  /** Undefined where it is not known. */
  readonly colour: Colour | undefined;
  /** Undefined over a picture, and where it is not known. */
  readonly background: Colour | undefined;
}

const DEFAULT_FONT_PX = 16;
const MAX_UNREADABLE_FONT_PX = 3;
const MAX_UNSEEN_OPACITY = 0.05;
const MAX_COLLAPSED_PX = 2;
const OFF_SCREEN_PX = -900;
const PIXELS_PER_UNIT: Readonly<Record<string, number>> = {
  "": 1,
  px: 1,
  pt: 4 / 3,
  pc: 16,
  in: 96,
  cm: 38,
  mm: 3.8,
  rem: 16,
};
// Size and overflow do nothing to inline elements, and a table or cell grows to fit its text.
const CLIPPING_BOX = /^(?:div|p|section|article|center|blockquote|li|ul|ol|h[1-6]|header|footer|pre)$/;

export const PAGE: Appearance = {
  removed: false,
  invisible: false,
  fontPx: DEFAULT_FONT_PX,
  colour: BLACK,
  background: WHITE,
};

export function showsPictures({ removed, invisible }: Appearance): boolean {
  return !removed && !invisible;
}

export function showsText(appearance: Appearance): boolean {
  const { fontPx, colour, background } = appearance;
  if (!showsPictures(appearance) || fontPx <= MAX_UNREADABLE_FONT_PX) return false;
  return !(colour && (background ? blendsInto(colour, background) : colour[3] === 0));
}

export function appearanceOf(element: HtmlElement, styles: Styles, parent: Appearance): Appearance {
  if (parent.removed) return parent;
  const usual = applyStyles(element, styles.certain, parent);
  if (!styles.possible) return usual;
  const other = applyStyles(element, styles.possible, parent);
  return {
    removed: usual.removed && other.removed,
    invisible: usual.invisible && other.invisible,
    fontPx: Math.max(usual.fontPx, other.fontPx),
    colour: String(usual.colour) === String(other.colour) ? usual.colour : undefined,
    background: String(usual.background) === String(other.background) ? usual.background : undefined,
  };
}

function applyStyles(element: HtmlElement, declarations: readonly Declaration[], parent: Appearance): Appearance {
  const { name, attributes } = element;
  if (attributes.size === 0 && declarations.length === 0 && name !== "table") return parent;
  let { invisible, fontPx, colour, background } = parent;
  // Outside standards mode a table does not inherit its font size, and mail is often shown so.
  if (name === "table" || (name === "font" && attributes.has("size"))) fontPx = DEFAULT_FONT_PX;
  if (name === "a" && attributes.has("href")) colour = LINK_BLUE;
  const textColour = name === "font" ? attributes.get("color") : name === "body" ? attributes.get("text") : undefined;
  if (textColour) colour = parseColour(textColour.toLowerCase());
  const fill = attributes.get("bgcolor")?.toLowerCase();
  if (fill) background = /^(?:body|table|tbody|tr|td|th)$/.test(name) ? paint(fill, parent) : undefined;
  let overPicture = attributes.has("background") || name.startsWith("v:");
  let box: Map<string, string> | undefined;

  for (const { property, value } of declarations) {
    if (property === "color") colour = value === "inherit" ? parent.colour : parseColour(value);
    else if (property === "font-size")
      fontPx = toPixels(value, parent.fontPx) ?? (value === "inherit" ? parent.fontPx : DEFAULT_FONT_PX);
    else if (property === "font")
      fontPx = toPixels(/(?:^|\s)(0|[\d.]+[a-z%]+)[\s/]/.exec(value)?.[1], parent.fontPx) ?? DEFAULT_FONT_PX;
    else if (property === "background" || property === "background-color") background = paint(value, parent);
    else if (property === "background-image" || property === "text-shadow") overPicture ||= value !== "none";
    else if (property === "visibility")
      invisible = value === "inherit" ? parent.invisible : value === "hidden" || value === "collapse";
    else {
      box ??= new Map();
      box.set(property, value);
    }
    if (property === "background" && value.includes("(") && !value.startsWith("rgb")) overPicture = true;
  }
  // A positioned element may lie over anything.
  if (overPicture || box?.get("position") === "absolute") background = undefined;
  const removed = (attributes.has("hidden") && !box?.has("display")) || (box !== undefined && isRemoved(name, box));
  return { removed, invisible, fontPx, colour, background };
}

function paint(value: string, parent: Appearance): Colour | undefined {
  const colour = parseColour(value);
  if (value === "none" || value === "inherit" || colour?.[3] === 0) return parent.background;
  return colour?.[3] === 1 ? colour : undefined;
}

function isRemoved(name: string, box: ReadonlyMap<string, string>): boolean {
  const display = box.get("display");
  if (display === "none") return true;
  if (box.has("animation") || box.has("animation-name")) return false;
  const pixels = (property: string): number => {
    const value = box.get(property);
    return value?.endsWith("%") ? Number.NaN : (toPixels(value, DEFAULT_FONT_PX) ?? Number.NaN);
  };
  if (Number(box.get("opacity") || 1) <= MAX_UNSEEN_OPACITY || /^scale[xy]?\(0\)$/.test(box.get("transform") ?? ""))
    return true;

  const position = box.get("position");
  const placed = position === "absolute" || position === "fixed";
  if ((placed || position === "relative") && (pixels("left") <= OFF_SCREEN_PX || pixels("top") <= OFF_SCREEN_PX))
    return true;
  if (placed && /^rect\((?:[01](?:px)?[\s,]*){4}\)$/.test(box.get("clip") ?? "")) return true;
  if (!placed && !(display === undefined ? CLIPPING_BOX.test(name) : /^(?:inline-)?(?:block|flex)$/.test(display)))
    return false;
  if (
    pixels("text-indent") <= OFF_SCREEN_PX ||
    pixels("margin-left") <= OFF_SCREEN_PX ||
    pixels("margin-top") <= OFF_SCREEN_PX
  )
    return true;

  const collapsed = (side: string): boolean =>
    (pixels(side) <= MAX_COLLAPSED_PX || pixels(`max-${side}`) <= MAX_COLLAPSED_PX) &&
    !(Number.parseFloat(box.get(`min-${side}`) ?? "") > 0);
  const clips = ["overflow", "overflow-x", "overflow-y"].some((property) => box.get(property) === "hidden");
  return clips && (collapsed("height") || collapsed("width"));
}

function toPixels(value: string | undefined, emPx: number): number | undefined {
  const [, amount, unit = ""] = /^(-?(?:\d+(?:\.\d+)?|\.\d+))([a-z]{0,3}|%)$/.exec(value ?? "") ?? [];
  const scale = unit === "em" ? emPx : unit === "%" ? emPx / 100 : PIXELS_PER_UNIT[unit];
  return amount === undefined || scale === undefined ? undefined : Number(amount) * scale;
}
