// What a list of declarations does to an element's visibility, whatever its place in the document.
// A value that is not understood never hides anything.
import { type Colour, parseColour } from "./colour.js";
import type { Declaration } from "./declarations.js";
import { DEFAULT_FONT_PX, type Length, parseLength, pixels } from "./length.js";

/** "as-block": only if the element is a block, as sizes do nothing to inline text. */
export type Holds = boolean | "as-block";

/** A property that is undefined was not set. */
export interface Style {
  readonly colour: Colour | "inherit" | "unknown" | undefined;
  readonly background: Colour | "inherit" | "unknown" | undefined;
  readonly fontSize: Length | undefined;
  readonly invisible: boolean | undefined;
  readonly display: string | undefined;
  /** Neither it nor anything in it is drawn. */
  readonly removed: boolean;
  /** Above the screen, or cut down to nothing. */
  readonly displaced: Holds;
  /** It begins far to the left of the screen. */
  readonly offLeft: Holds;
  /** How much of its first line lies well to the left of the screen. */
  readonly outdentPx: number;
  /** Text in it, at any depth, may stand far to the right of where its box begins. */
  readonly drifts: boolean;
  /** It may come back into view from inside an element that is displaced. */
  readonly escapes: boolean;
}

const DEFAULT_FONT: Length = { px: DEFAULT_FONT_PX, em: 0 };
const MAX_UNSEEN_OPACITY = 0.05;
const MAX_COLLAPSED_PX = 2;
const OFF_SCREEN_PX = -900;
const FLATTENED = /^scale[xy]?\(0\)$/;
/** Of these only their presence counts: first those that paint text, then those that move it along its line. */
const GROUPED = /(-shadow$|^filter|^-)|^(?:text-align|direction|float|writing|white|letter|word)/;
const UNSTYLED: Style = {
  colour: undefined,
  background: undefined,
  fontSize: undefined,
  invisible: undefined,
  display: undefined,
  removed: false,
  displaced: false,
  offLeft: false,
  outdentPx: 0,
  drifts: false,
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
  offLeft: false,
  outdentPx: 0,
  drifts: true,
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
  const pushedBack = pushesBack(values);
  const drifts = pushedBack || values.has("drift");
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
    displaced:
      transform === "none" ? !pushedBack && displacement(values, placed) : FLATTENED.test(transform) && "as-block",
    offLeft: !magnified && (isOffScreen(values, "left") || (isOffScreen(values, "margin-left") && "as-block")),
    outdentPx:
      magnified || placed ? 0 : Math.max(0, Math.trunc(OFF_SCREEN_PX - pixels(values.get("text-indent"))) || 0),
    drifts,
    escapes: (position !== undefined && position !== "static") || magnified || drifts,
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
    default: {
      const group = GROUPED.exec(property);
      if (!group) values.set(property, value);
      else if (value !== "none") values.set(group[1] ? "effect" : "drift", value);
    }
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

function displacement(values: ReadonlyMap<string, string>, placed: boolean): Holds {
  if (isOffScreen(values, "top")) return true;
  if (placed && /^rect\((?:(?:0|[01]px)[\s,]*){4}\)$/.test(values.get("clip") ?? "")) return true;
  const clips = (values.get("overflow") ?? values.get("overflow-y") ?? values.get("overflow-x")) === "hidden";
  return clips && (isCollapsed(values, "height") || isCollapsed(values, "width")) && (placed || "as-block");
}

function isOffScreen(values: ReadonlyMap<string, string>, offset: "left" | "top" | "margin-left"): boolean {
  if (!(pixels(values.get(offset)) <= OFF_SCREEN_PX)) return false;
  return offset === "margin-left" || /^(?:absolute|fixed|relative)$/.test(values.get("position") ?? "");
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

const OFFSETS = ["left", "top", "margin-left", "padding-left", "padding", "text-indent"];

function pushesBack(values: ReadonlyMap<string, string>): boolean {
  return OFFSETS.some((property) => values.has(property) && /(?:^|\s)\d{3}/.test(values.get(property) ?? ""));
}
