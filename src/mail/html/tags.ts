// The kinds of HTML tag that tree building tells apart (WHATWG HTML 13.2.6).

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export const BLOCKS = names(
  "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre section summary table ul xmp",
);
export const VOID = names(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr",
);
export const ENDS_SVG = names(
  "b big blockquote br center code dd div dl dt em embed font h1 h2 h3 h4 h5 h6 hr i img li listing menu meta nobr " +
    "ol p pre ruby s small span strike strong sub sup table tt u ul var",
);
export const TABLE_FRAME = names("table tbody thead tfoot tr colgroup");
export const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];
const ROW_GROUPS = ["tbody", "thead", "tfoot"];
/** For each part of a table, the elements that it can stand in. */
export const TABLE_PARENTS = new Map([
  ...["td", "th"].map((name) => [name, ["tr", "table", ...ROW_GROUPS]] as const),
  ["tr", ["table", ...ROW_GROUPS]] as const,
  ...["caption", "colgroup", "col", ...ROW_GROUPS].map((name) => [name, ["table"]] as const),
] as [string, readonly string[]][]);
/** The open elements that a start tag ends. */
export const ENDED_BY = new Map([
  ...["a", "li", "button", "option", "nobr", "select"].map((name): [string, string[]] => [name, [name]]),
  ...["dd", "dt"].map((name): [string, string[]] => [name, ["dd", "dt"]]),
]);
