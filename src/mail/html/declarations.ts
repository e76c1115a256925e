// Reads the CSS declarations that bear on whether text can be seen, and passes over the rest.
// One that may not hold for every reader is reduced to what it could reveal, so that it never hides anything.

export interface Declaration {
  readonly property: string;
  /** In lower case. */
  readonly value: string;
  readonly important: boolean;
}

const PROPERTIES = [
  "color|background(?:-color|-image)?|font(?:-size)?|display|visibility|opacity|all",
  "(?:m(?:ax|in)-)?(?:height|width)|overflow(?:-[xy])?|padding(?:-top|-bottom|-left)?",
  "position|left|top|margin-left|text-indent|clip|transform|zoom|animation(?:-name)?",
  "(?:text|box)-shadow|filter|-webkit-text-(?:fill-color|stroke[a-z-]*)",
  // These matter only with a value that may bring text back from beyond the left edge.
  "(?:text-align(?:-last)?|direction|float|writing-mode|white-space[a-z-]*|(?:letter|word)-spacing)" +
    "(?!\\s*:\\s*(?:left|center|ltr|none|normal|nowrap|inherit|-?(?:\\d|0?\\.\\d+)px|0)\\s*(?:[;!]|$))",
];
const DECLARATION = new RegExp(`(?:^|;)\\s*(${PROPERTIES.join("|")})\\s*:\\s*([^;]*)`, "g");
const ANY_DECLARATION = new RegExp(DECLARATION.source, "i");
const ESCAPE = /\\(?:([\da-f]{1,6})\s?|([g-z])|[^*])/gi;
const OPAQUE = /\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"?|'[^'\n]*'?|url\((?!\s*["'])[^)]*\)?|[^\t\n\r -~]/gi;
const HIDING_VALUE = /^(?:none|hidden|collapse|absolute|fixed|relative|0[a-z%]*|1px)$/;

/** Without comments and escapes, and with strings and addresses emptied: a ; or } in one ends nothing. */
export function simplifyCss(css: string): string {
  const unescaped = css.includes("\\") ? css.replace(ESCAPE, escapedLetter) : css;
  return unescaped.replace(OPAQUE, (found) => (/^u/i.test(found) ? "url()" : found[0] === "/" ? " " : "_"));
}

function escapedLetter(_: string, hex: string | undefined, letter: string | undefined): string {
  const character = letter ?? String.fromCharCode(Math.min(Number.parseInt(hex ?? "", 16), 0xffff));
  return /[a-z-]/i.test(character) ? character : "_";
}

export function bearsOnVisibility(css: string): boolean {
  return ANY_DECLARATION.test(css);
}

/** Takes CSS that has been through `simplifyCss`. */
export function parseDeclarations(css: string): Declaration[] {
  const lower = css.toLowerCase();
  const declarations: Declaration[] = [];
  DECLARATION.lastIndex = 0;
  for (let match = DECLARATION.exec(lower); match; match = DECLARATION.exec(lower)) {
    const written = match[2] ?? "";
    const bang = written.indexOf("!");
    const important = bang >= 0;
    if (important && written.slice(bang + 1).trim() !== "important") continue;
    const value = (important ? written.slice(0, bang) : written).trimEnd();
    declarations.push({ property: match[1] ?? "", value, important });
  }
  // In `x:(;display:none;)` a browser sees one declaration, and none that it knows.
  return mayHaveOpenBracket(lower) && lower.split(";").some(hasOpenBracket)
    ? onlyRevealing(declarations)
    : declarations;
}

/** False for the usual, where each bracket is closed before the next one or the next declaration. */
function mayHaveOpenBracket(css: string): boolean {
  return /\((?![^()[\]{};]*\))|\[(?![^()[\]{};]*\])|\{/.test(css);
}

export function hasOpenBracket(css: string): boolean {
  if (!mayHaveOpenBracket(css)) return false;
  const closers: string[] = [];
  for (const bracket of css.match(/[()[\]{}]/g) ?? []) {
    const kind = "([{".indexOf(bracket);
    if (kind >= 0) closers.push(")]}".charAt(kind));
    else if (closers.at(-1) === bracket) closers.pop();
  }
  return closers.length > 0;
}

/** Drops what could only hide, and gives the rest a value that undoes any hiding by that property. */
export function onlyRevealing(declarations: readonly Declaration[]): Declaration[] {
  return declarations
    .filter(
      ({ property, value }) =>
        !HIDING_VALUE.test(value) ||
        (value === "none" && property.startsWith("max-")) ||
        /^(?:left|top|margin|text-indent)/.test(property),
    )
    .map(({ property, important }) => ({ property, value: "unknown", important }));
}
