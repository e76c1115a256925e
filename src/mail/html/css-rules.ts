// Splits a style sheet into rules. A rule is certain only if every graphical client on every screen would apply it;
// one for phones or dark mode, or with a selector that is not wholly understood, is not.
// PostCSS costs 0.7 ms for a newsletter's styles where this and declarations.ts cost 0.25, and throws on broken ones.
import { enforceLimit } from "../limits.js";
import { RuleBody } from "./cascade.js";
import { bearsOnVisibility, hasOpenBracket, simplifyCss } from "./declarations.js";
import { Selector } from "./selector.js";

export interface CssRule {
  readonly selector: Selector;
  readonly body: RuleBody;
  readonly certain: boolean;
}

type Audience = "all" | "some" | "none";

const NARROWEST_SCREEN_PX = 280;
const WIDEST_SCREEN_PX = 4000;
const PLAIN_SELECTOR = /^(?!.*[.#](?![a-z_]))(?!.*\s[\d-])(?:\*|[a-z.#][\w\s.#-]{0,500})$/is;
const NOT_THE_TEXT_AT_REST = /:(?:hover|active|focus|:?before|:?after)$/;

/** Leaves out the rules that say nothing about visibility. */
export function parseRules(sheet: string): CssRule[] {
  const css = simplifyCss(sheet);
  const rules: CssRule[] = [];
  const blocks: { prelude: string; audience: Audience }[] = [];
  // After a stray bracket, browsers recover in ways that are not followed here.
  let derailed = false;
  let start = 0;
  const add = (selectors: readonly string[], declarations: string, certain: boolean): void => {
    const body = new RuleBody(declarations);
    for (const selector of selectors) {
      if (!NOT_THE_TEXT_AT_REST.test(selector)) rules.push({ selector: new Selector(selector), body, certain });
    }
    enforceLimit("style rules", rules.length);
  };
  const endBlock = (body: string): void => {
    const block = blocks.pop();
    derailed ||= block === undefined;
    if (!block || block.audience === "none" || block.prelude.startsWith("@") || !bearsOnVisibility(body)) return;
    const list = block.prelude.split(",").map((selector) => selector.trim());
    // A browser drops the whole list for one selector that it does not know.
    const certain = block.audience === "all" && !derailed && list.every((selector) => PLAIN_SELECTOR.test(selector));
    add(list, body, certain);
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
    if (nested && bearsOnVisibility(text)) add([outer.prelude.slice(-500)], text, false);
    const written = text.replace(/<!--|-->/g, "").trim();
    const prelude = nested || written.startsWith("@") ? written.slice(written.lastIndexOf(";") + 1).trim() : written;
    const around = outer?.audience ?? "all";
    const own = prelude.startsWith("@") ? audienceOf(prelude) : nested ? "some" : "all";
    blocks.push({ prelude, audience: around === "all" || own === "none" ? own : around });
  }
  endBlock(css.slice(start));
  return rules;
}

export function audienceOf(atRule: string): Audience {
  const rule = atRule.toLowerCase().replace(/\s+/g, " ").trim();
  if (/^@media(?: only)?(?: all| screen)?$/.test(rule)) return "all";
  if (/^@(?:font-face|[\w-]*keyframes|page)|^@media (?:only )?(?:print|speech)$/.test(rule)) return "none";
  const [, bound, pixels] =
    /^@media(?: only)?(?: (?:all|screen) and)? ?\( ?(min|max)-width ?: ?(\d+)px ?\)$/.exec(rule) ?? [];
  const noScreen = bound === "max" ? Number(pixels) < NARROWEST_SCREEN_PX : Number(pixels) > WIDEST_SCREEN_PX;
  return noScreen ? "none" : "some";
}
