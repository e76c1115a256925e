// Goes through a parsed condition before it is used. It admits the part of CEL in which no value can grow, adds up the
// most work that a large message could cause, and refuses a comparison that can never hold.
import type { ASTNode } from "@marcbachmann/cel-js";
import { distance } from "fastest-levenshtein";
import { LINEAR_MATCHES, widthOf } from "./patterns.js";
import { plainText } from "./plain-text.js";
import { FACTS, type Fact, type FactName, isFactName } from "./vocabulary.js";

/** In nanoseconds at the worst: a node, a character in a comparison, and a character in one step of a pattern. */
const [NODE_COST, CHARACTER_COST, PATTERN_COST] = [200, 5, 20];
const MAX_COST = 1e9;
/** Of the text in one item of a list, on average. */
const ITEM_CHARS = 150;
const MAX_LISTED_VALUES = 15;

const LOOPS = ["exists", "all", "exists_one", "filter"];
const TESTS = ["contains", "startsWith", "endsWith", "matches", "size", "lowerAscii"];
const FUNCTIONS = `a rule can use only ${[...TESTS, ...LOOPS].join(", ")}`;

export class Misfit extends Error {
  constructor(
    message: string,
    readonly range: { readonly start: number },
  ) {
    super(message);
  }
}

/** The most that a value can hold. */
interface Extent {
  /** Of the text, or of each item's. */
  readonly chars: number;
  readonly items: number;
  readonly fact?: Fact | undefined;
}
type Variables = ReadonlyMap<string, Extent>;
const SMALL: Extent = { chars: 0, items: 1 };

const widest = (all: readonly Extent[]): Extent => ({
  chars: Math.max(0, ...all.map(({ chars }) => chars)),
  items: Math.max(1, ...all.map(({ items }) => items)),
});

const nearest = (word: string, among: readonly string[]): string | undefined =>
  among.toSorted((a, b) => distance(word, a) - distance(word, b))[0];

function advice(word: string, among: readonly string[]): string {
  const listed = among.map((each) => JSON.stringify(each)).join(", ");
  return among.length > MAX_LISTED_VALUES ? `did you mean "${nearest(word, among)}"?` : `write one of ${listed}`;
}

/** It also puts texts into the form that the facts have, and `matches` onto the linear engine. Throws a Misfit. */
export function vet(root: ASTNode): Set<FactName> {
  const facts = new Set<FactName>();
  let cost = 0;

  function spend(amount: number, at: ASTNode): void {
    cost += amount;
    if (cost <= MAX_COST) return;
    throw new Misfit("this could take too long on a large message; shorten the pattern, or split the rule", at);
  }

  /** `times` is how often the loops around it can run it. */
  function visit(node: ASTNode, variables: Variables, times: number): Extent {
    const inner = (child: ASTNode): Extent => visit(child, variables, times);
    spend(times * NODE_COST, node);
    switch (node.op) {
      case "value":
        if (typeof node.args !== "string") return SMALL;
        Object.assign(node, { args: plainText(node.args) });
        return { chars: node.args.length, items: 1 };
      case "id":
        return variables.get(node.args) ?? named(node.args, node);
      case ".":
        return fieldOf(inner(node.args[0]), node.args[1], { start: node.pos });
      case "list": {
        const item = widest(node.args.map(inner));
        if (item.items > 1) throw new Misfit("a list cannot hold lists; join them with +", node);
        return { ...item, items: node.args.length };
      }
      case "!_":
      case "-_":
        inner(node.args);
        return SMALL;
      case "call":
        if (node.args[0] !== "size") throw new Misfit(FUNCTIONS, node);
        spend(times * widest(node.args[1].map(inner)).chars * CHARACTER_COST, node);
        return SMALL;
      case "rcall":
        return method(node, variables, times);
      case "?:":
      case "&&":
      case "||":
        return widest(node.args.map(inner));
      case "[]":
      case "[?]":
      case ".?":
      case "map":
        throw new Misfit('a rule has no indexes or maps; write it as in links.exists(l, l.host == "a.example")', node);
      default: {
        const [one, other] = node.args;
        const [left, right] = [inner(one), inner(other)];
        if (["==", "!=", "in"].includes(node.op)) {
          requirePossible(one, left, other);
          requirePossible(other, right, one);
        }
        const items = left.items * right.items;
        spend(times * items * (1 + Math.min(left.chars, right.chars, ITEM_CHARS) / 10) * CHARACTER_COST, node);
        return node.op === "+" ? { chars: left.chars + right.chars, items: left.items + right.items } : SMALL;
      }
    }
  }

  function named(name: string, at: ASTNode): Extent {
    if (!isFactName(name)) throw new Misfit(`there is no fact "${name}"; ${advice(name, Object.keys(FACTS))}`, at);
    facts.add(name);
    const fact = FACTS[name];
    const isList = fact.type.startsWith("list");
    return isList ? { chars: ITEM_CHARS, items: fact.most, fact } : { chars: fact.most, items: 1, fact };
  }

  function method(node: ASTNode & { op: "rcall" }, variables: Variables, times: number): Extent {
    const [name, receiver, [first, ...others]] = node.args;
    const at = { start: receiver.end + 1 };
    if (!LOOPS.includes(name) && !TESTS.includes(name)) throw new Misfit(FUNCTIONS, at);
    const whole = visit(receiver, variables, times);
    if (LOOPS.includes(name)) {
      if (first?.op !== "id" || !others[0]) throw new Misfit(`write it as in links.${name}(l, l.host == "…")`, at);
      visit(others[0], new Map(variables).set(first.args, { ...whole, items: 1 }), times * whole.items);
      return name === "filter" ? whole : SMALL;
    }
    if (name === "matches") {
      spend(times * whole.chars * patternWidth(first ?? node) * PATTERN_COST, node);
      node.args[0] = LINEAR_MATCHES;
      return SMALL;
    }
    const sought = first ? visit(first, variables, times) : SMALL;
    spend(times * (whole.chars + sought.chars) * CHARACTER_COST, node);
    return name === "lowerAscii" ? whole : SMALL;
  }

  visit(root, new Map(), 1);
  return facts;
}

function fieldOf(whole: Extent, field: string, at: Misfit["range"]): Extent {
  const fields = Object.keys(whole.fact?.fields ?? {});
  if (whole.items > 1) throw new Misfit(`this is a list; write it as in LIST.exists(x, x.${field} == "…")`, at);
  if (fields.length === 0 || fields.includes(field)) return whole;
  throw new Misfit(`there is no field "${field}"; ${advice(field, fields)}`, at);
}

function patternWidth(node: ASTNode): number {
  if (node.op !== "value" || typeof node.args !== "string") throw new Misfit("write the pattern in quotes", node);
  if (node.args.includes("\b")) throw new Misfit("write r before the quotes, or \\b means a backspace", node);
  try {
    return widthOf(node.args);
  } catch (error) {
    throw new Misfit(
      `this is no RE2 pattern (${(error as Error).message.replace(/^error parsing regexp: /, "")})`,
      node,
    );
  }
}

/** A misspelt value would match nothing, and nobody would notice. */
function requirePossible(known: ASTNode, { fact }: Extent, written: ASTNode): void {
  for (const node of written.op === "list" ? written.args : [written]) {
    if (node.op !== "value" || typeof node.args !== "string") continue;
    if (fact?.values?.includes(node.args) === false) {
      throw new Misfit(`it is never "${node.args}"; ${advice(node.args, fact.values)}`, node);
    }
    if (known.op === "." && known.args[1] === "extension" && node.args.includes(".")) {
      throw new Misfit('write an extension without a dot, as in "iso"', node);
    }
  }
}
