// What a tag's name means for the building of the tree (WHATWG HTML 13.2.6) and for the flow of text.
// It is worked out once for each name in a document, as mail uses some twenty names for hundreds of elements.
import type { Gap } from "./running-text.js";

export interface Tag {
  /** In lower case. */
  readonly name: string;
  readonly isBlock: boolean;
  readonly isHeading: boolean;
  readonly isVoid: boolean;
  /** Part of a table, but no place for content. */
  readonly isTableFrame: boolean;
  /** Entities in it are not decoded. */
  readonly isRawText: boolean;
  /** Finds its end, if what looks like markup in it is text. */
  readonly textEnd: RegExp | undefined;
  /** Text in it is for the reader. */
  readonly isProse: boolean;
  readonly endsForeign: boolean;
  /** What it does to later tags differs between programs, or by whether scripts run. */
  readonly raisesDoubt: boolean;
  /** For a part of a table, the elements that it can stand in. */
  readonly parents: readonly string[] | undefined;
  /** The open elements that its start tag ends. */
  readonly ends: readonly string[];
  /** What parts its text from the text around it. */
  readonly gap: Gap;
  /** While the document is parsed, the depth of the innermost open element of this name, or -1. */
  openAt: number;
}

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];
const BLOCKS = names(
  "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre section summary table ul xmp",
);
const VOID = names(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr",
);
const ENDS_FOREIGN = names(
  "b big blockquote br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 hr i img li listing menu meta nobr " +
    "ol p pre ruby s small span strike strong sub sup table tt u ul var",
);
const RAISES_DOUBT = names("select noscript template frameset annotation-xml");
const TABLE_FRAME = names("table tbody thead tfoot tr colgroup");
const RAW_TEXT = names("script style xmp iframe noembed noframes plaintext");
const TEXT_ENDS = new Map(
  [...RAW_TEXT, "title", "textarea"].map((name) => [
    name,
    new RegExp(name === "plaintext" ? "$" : `</${name}[\\t\\n\\f\\r />]`, "gi"),
  ]),
);
const NOT_PROSE = names("style script title iframe noembed noframes o:pixelsperinch w:view w:zoom");
const ROW_GROUPS = ["tbody", "thead", "tfoot"];
const TABLE_PARENTS = new Map<string, readonly string[]>([
  ...["td", "th"].map((name) => [name, ["tr", "table", ...ROW_GROUPS]] as const),
  ["tr", ["table", ...ROW_GROUPS]],
  ...["caption", "colgroup", "col", ...ROW_GROUPS].map((name) => [name, ["table"]] as const),
]);
const ENDED_BY = new Map<string, readonly string[]>([
  ...["a", "li", "button", "option", "nobr", "select"].map((name) => [name, [name]] as const),
  ...["dd", "dt"].map((name) => [name, ["dd", "dt"]] as const),
]);

export function describeTag(name: string): Tag {
  const isBlock = BLOCKS.has(name);
  return {
    name,
    isBlock,
    isHeading: HEADINGS.includes(name),
    isVoid: VOID.has(name),
    isTableFrame: TABLE_FRAME.has(name),
    isRawText: RAW_TEXT.has(name),
    textEnd: TEXT_ENDS.get(name),
    isProse: !NOT_PROSE.has(name),
    endsForeign: ENDS_FOREIGN.has(name),
    raisesDoubt: RAISES_DOUBT.has(name),
    parents: TABLE_PARENTS.get(name),
    ends: ENDED_BY.get(name) ?? [],
    gap: name === "td" || name === "th" ? " " : isBlock || name === "br" || name === "tr" ? "\n" : "",
    openAt: -1,
  };
}
