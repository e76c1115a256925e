// Reads the CSS declarations that bear on whether text can be seen, and passes over the rest.

export interface Declaration {
  readonly property: string;
  /** In lower case. */
  readonly value: string;
  readonly important: boolean;
}

const DECLARATION =
  /(?:^|;)\s*(display|visibility|opacity|font(?:-size)?|color|background(?:-color|-image)?|(?:m(?:ax|in)-)?(?:height|width)|overflow(?:-[xy])?|position|left|top|right|margin-(?:left|top)|text-(?:indent|shadow)|clip|transform|animation(?:-name)?)\s*:([^;]*)/g;
const OPAQUE = /\\[\s\S]|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"?|'[^'\n]*'?|url\([^)]*\)?/g;

/** In lower case, without comments and escapes, and with strings and addresses emptied: a ; or } in one ends nothing. */
export function simplifyCss(css: string): string {
  const lower = css.toLowerCase();
  const unescaped = lower.includes("\\") ? lower.replace(/\\(?:([\da-f]{1,6})\s?|([g-z]))/g, escapedLetter) : lower;
  return unescaped.replace(OPAQUE, (found) => (found[0] === "u" ? "url()" : found[0] === "/" ? " " : "_"));
}

function escapedLetter(_: string, hex: string | undefined, letter: string | undefined): string {
  const character = letter ?? String.fromCharCode(Math.min(Number.parseInt(hex ?? "", 16), 0xffff)).toLowerCase();
  return /[a-z-]/.test(character) ? character : "_";
}

/** Takes CSS that has been through `simplifyCss`. */
export function parseDeclarations(css: string): Declaration[] {
  const declarations: Declaration[] = [];
  DECLARATION.lastIndex = 0;
  for (let match = DECLARATION.exec(css); match; match = DECLARATION.exec(css)) {
    const written = match[2] ?? "";
    const bang = written.indexOf("!");
    const important = bang >= 0;
    if (important && written.slice(bang + 1).trim() !== "important") continue;
    declarations.push({
      property: match[1] ?? "",
      value: (important ? written.slice(0, bang) : written).trim(),
      important,
    });
  }
  return declarations;
}
