// What a list of declarations does to an element's visibility, whatever its place in the document.
// A value that is not understood never hides anything.
import { type Colour, parseColour } from "./colour.js";
import type { Declaration } from "./declarations.js";

/** A property that is undefined was not set. */
export interface Style {
  readonly colour: Colour | "inherit" | "unknown" | undefined;
  readonly background: Colour | "inherit" | "unknown" | undefined;
  readonly fontSize: Length | undefined;
  readonly invisible: boolean | undefined;
  readonly display: string | undefined;
  /** Neither it nor anything in it is drawn. */
  readonly removed: boolean;
  /** Off the screen, or cut down to nothing. "as-block": only if it is a block, as sizes do nothing to inline text. */
  readonly displaced: boolean | "as-block";
  /** It may come back into view from inside an element that is displaced. */
  readonly escapes: boolean;
}

/** So many pixels, plus so many times the parent's font size. */
export interface Length {
  readonly px: number;
  readonly em: number;
}

export const DEFAULT_FONT_PX = 16;
const DEFAULT_FONT: Length = { px: DEFAULT_FONT_PX, em: 0 };
const MAX_UNSEEN_OPACITY = 0.05;
const MAX_COLLAPSED_PX = 2;
const OFF_SCREEN_PX = -900;
const PIXELS_PER_UNIT = new Map(Object.entries({ px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 38, mm: 3.8, rem: 16 }));
const UNSTYLED: Style = {
  colour: undefined,
  background: undefined,
  fontSize: undefined,
  invisible: undefined,
  display: undefined,
  removed: false,
  displaced: false,
  escapes: false,
};
/** Nothing about it is known, so nothing hides it. */
const UNKNOWN: Style = {
  colour: "unknown",
  background: "unknown",
  fontSize: DEFAULT_FONT,
  invisible: false,
  display: "unknown",
  removed: false,
  displaced: false,
  escapes: true,
};

/** Takes declarations in the order of the cascade, weakest first. */
export function compileStyle(declarations: readonly Declaration[]): Style {
  if (declarations.length === 0) return UNSTYLED;
  const values = new Map<string, string>();
  for (const declaration of declarations) if (!declaration.important) assign(values, declaration);
  for (const declaration of declarations) if (declaration.important) assign(values, declaration);
  const display = values.get("display");
  if (values.has("all") || (values.has("animation") && display !== "none")) return UNKNOWN;

  const colour = values.get("color");
  const visibility = values.get("visibility");
  const position = values.get("position");
  const opacity = values.get("opacity");
  const placed = position === "absolute" || position === "fixed";
  const transform = values.get("transform") ?? "none";
  const faded =
    opacity !== undefined && /^(?:[\d.]+|0%)$/.test(opacity) && Number(opacity.replace("%", "")) <= MAX_UNSEEN_OPACITY;
  const magnified = transform !== "none" || values.has("zoom");
  return {
    colour: values.has("effect")
      ? "unknown"
      : colour === undefined || colour === "inherit"
        ? colour
        : (parseColour(colour) ?? "unknown"),
    // What is positioned may lie over anything.
    background:
      placed || (values.get("background-image") ?? "none") !== "none"
        ? "unknown"
        : backgroundOf(values.get("background-color")),
    fontSize: magnified ? DEFAULT_FONT : fontSizeOf(values.get("font-size")),
    invisible:
      visibility === undefined || visibility === "inherit"
        ? undefined
        : visibility === "hidden" || visibility === "collapse",
    display,
    removed: display === "none" || faded,
    displaced: displacement(values, placed, transform),
    escapes: (position !== undefined && position !== "static") || magnified || pushesBack(values),
  };
}

function assign(values: Map<string, string>, { property, value }: Declaration): void {
  switch (property) {
    case "font":
      values.set(
        "font-size",
        /^(?:(?:normal|bold|italic|\d00) ){0,4}(0|[\d.]+[a-z%]+)(?:\/[\w.%]+)? [a-z_]/.exec(value)?.[1] ?? "unknown",
      );
      return;
    case "background":
      values.set("background-color", value);
      // A later background-color does not take away a picture that this may name.
      if (!value.startsWith("#") || value.includes("("))
        values.set("background-image", /url\(|gradient|var\(|unknown/.test(value) ? value : "none");
      return;
    case "animation":
    case "animation-name":
      if (value !== "none") values.set("animation", value);
      return;
    default:
      if (!property.endsWith("-shadow") && property !== "filter" && property[0] !== "-") values.set(property, value);
      else if (value !== "none") values.set("effect", value);
  }
}

function backgroundOf(value: string | undefined): Style["background"] {
  if (value === undefined) return undefined;
  const colour = parseColour(value);
  if (value === "none" || value === "inherit" || colour?.[3] === 0) return "inherit";
  return colour?.[3] === 1 ? colour : "unknown";
}

function fontSizeOf(value: string | undefined): Length | undefined {
  if (value === undefined) return undefined;
  return value === "inherit" ? { px: 0, em: 1 } : ((value[0] === "-" ? undefined : parseLength(value)) ?? DEFAULT_FONT);
}

function displacement(values: ReadonlyMap<string, string>, placed: boolean, transform: string): Style["displaced"] {
  if (/^scale[xy]?\(0\)$/.test(transform)) return "as-block";
  if (transform !== "none" || pushesBack(values)) return false;
  const offScreen = (property: string): boolean => pixels(values.get(property)) <= OFF_SCREEN_PX;
  if ((placed || values.get("position") === "relative") && (offScreen("left") || offScreen("top"))) return true;
  if (placed && /^rect\((?:(?:0|[01]px)[\s,]*){4}\)$/.test(values.get("clip") ?? "")) return true;
  const clips = (values.get("overflow") ?? values.get("overflow-y") ?? values.get("overflow-x")) === "hidden";
  if (clips && (isCollapsed(values, "height") || isCollapsed(values, "width"))) return placed || "as-block";
  return offScreen("margin-left") && "as-block";
}

function isCollapsed(values: ReadonlyMap<string, string>, side: "height" | "width"): boolean {
  const tiny = (property: string): boolean => {
    const size = pixels(values.get(property));
    return size >= 0 && size <= MAX_COLLAPSED_PX;
  };
  // Text shows in a box's padding, even if the box has no size.
  const props = [`min-${side}`, "padding", "padding-top", "padding-bottom", "padding-left"];
  return (
    (tiny(side) || tiny(`max-${side}`)) &&
    props.every((property) => /^(?:0[a-z%]*\s*)*$/.test(values.get(property)?.slice(0, 40) ?? ""))
  );
}

const OFFSETS = ["left", "top", "margin-left", "padding-left", "padding"];

function pushesBack(values: ReadonlyMap<string, string>): boolean {
  return OFFSETS.some((property) => /(?:^|\s)\d{3}/.test(values.get(property) ?? ""));
}

/** NaN for a percentage, and for anything else that is no fixed length. */
function pixels(value: string | undefined): number {
  const length = value === undefined || value.endsWith("%") ? undefined : parseLength(value);
  return length ? length.px + length.em * DEFAULT_FONT_PX : Number.NaN;
}

function parseLength(value: string): Length | undefined {
  const match = /^(-?(?:\d+(?:\.\d+)?|\.\d+))([a-z]{0,3}|%)$/.exec(value);
  if (!match) return undefined;
  const amount = Number(match[1]);
  const unit = match[2] ?? "";
  if (unit === "em" || unit === "%") return { px: 0, em: unit === "em" ? amount : amount / 100 };
  const scale = PIXELS_PER_UNIT.get(unit) ?? (amount === 0 && unit === "" ? 1 : undefined);
  return scale === undefined ? undefined : { px: amount * scale, em: 0 };
}
