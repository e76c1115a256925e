// Splits a style sheet into rules. A rule is certain only if every graphical client on every screen would apply it;
// one for phones or dark mode, or with a selector that is not wholly understood, is not.
import { hasOpenBracket, simplifyCss } from "./declarations.js";

export interface CssRule {
  readonly selector: string;
  readonly body: string;
  readonly certain: boolean;
}

type Audience = "all" | "some" | "none";

const NARROWEST_SCREEN_PX = 280;
const WIDEST_SCREEN_PX = 4000;
const PLAIN_SELECTOR = /^(?!.*[.#](?![a-z_]))(?!.*\s[\d-])(?:\*|[a-z.#][\w\s.#-]{0,500})$/is;
const NOT_THE_TEXT_AT_REST = /:(?:hover|active|focus|:?before|:?after)$/;

/** `media` is the attribute of the <style> element. */
export function parseRules(sheet: string, media: string | undefined): CssRule[] {
  const css = simplifyCss(sheet);
  const outermost = audienceOf(`@media ${media?.toLowerCase() ?? "all"}`);
  const rules: CssRule[] = [];
  const blocks: { prelude: string; audience: Audience }[] = [];
  // After a stray bracket, browsers recover in ways that are not followed here.
  let derailed = false;
  let start = 0;
  const endBlock = (body: string): void => {
    const block = blocks.pop();
    derailed ||= block === undefined;
    if (!block || block.audience === "none" || block.prelude.startsWith("@")) return;
    const list = block.prelude.split(",").map((selector) => selector.trim());
    // A browser drops the whole list for one selector that it does not know.
    const certain = block.audience === "all" && !derailed && list.every((selector) => PLAIN_SELECTOR.test(selector));
    for (const selector of list) if (!NOT_THE_TEXT_AT_REST.test(selector)) rules.push({ selector, body, certain });
  };
  const braces = /[{}]/g;
  while (braces.test(css)) {
    const text = css.slice(start, braces.lastIndex - 1);
    start = braces.lastIndex;
    derailed ||= hasOpenBracket(text);
    if (css[start - 1] === "}") {
      endBlock(text);
      continue;
    }
    const outer = blocks.at(-1);
    const nested = outer !== undefined && !outer.prelude.startsWith("@");
    if (nested) rules.push({ selector: outer.prelude.slice(-500), body: text, certain: false });
    const written = text.replace(/<!--|-->/g, "").trim();
    const prelude = nested || written.startsWith("@") ? written.slice(written.lastIndexOf(";") + 1).trim() : written;
    const around = outer?.audience ?? outermost;
    const own = prelude.startsWith("@") ? audienceOf(prelude.toLowerCase()) : nested ? "some" : "all";
    blocks.push({ prelude, audience: around === "all" || own === "none" ? own : around });
  }
  endBlock(css.slice(start));
  return rules;
}

function audienceOf(atRule: string): Audience {
  const rule = atRule.replace(/\s+/g, " ").trim();
  if (/^@media(?: only)?(?: all| screen)?$/.test(rule)) return "all";
  if (/^@(?:font-face|[\w-]*keyframes|page)|^@media (?:only )?(?:print|speech)$/.test(rule)) return "none";
  const [, bound, pixels] =
    /^@media(?: only)?(?: (?:all|screen) and)? ?\( ?(min|max)-width ?: ?(\d+)px ?\)$/.exec(rule) ?? [];
  const noScreen = bound === "max" ? Number(pixels) < NARROWEST_SCREEN_PX : Number(pixels) > WIDEST_SCREEN_PX;
  return noScreen ? "none" : "some";
}

/**
 * From the element itself outwards, the tag name, .classes and #id that each step of a selector asks for.
 * What is not understood is left out, so the result matches at least what the selector does.
 */
export function stepsOf(selector: string): string[][] {
  const plain = /[[(:+~&]/.test(selector)
    ? selector.replace(/\[class~?=([\w-]+)\]/g, ".$1").replace(/\[[^\]]*\]?|\([^)]*\)?|:+[\w-]*|&/g, "*")
    : selector;
  return plain
    .slice(Math.max(plain.lastIndexOf("+"), plain.lastIndexOf("~")) + 1)
    .trim()
    .split(/[\s>]+/)
    .map((step) => step.match(/[.#]?[^.#*]+/g) ?? ["*"])
    .reverse();
}
