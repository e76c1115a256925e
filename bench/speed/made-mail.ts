// Makes newsletters of a chosen size or number of links. No two share a link or a paragraph, so no cache flatters them.
import { hash } from "node:crypto";
import { sample } from "../../tests/support/samples.js";
import { mailOf } from "../traffic/mail.js";

export interface Shape {
  readonly name: string;
  /** Bytes or links. */
  readonly amount: number;
  /** Enough messages that the processor's clock, which ticks every 10 ms, tells their time. */
  readonly count: number;
  make(name: string): Buffer;
}

const [HEAD = "", ...BODY] = sample("clean").toString("latin1").split("\r\n\r\n");
const WORDS = BODY.join(" ").match(/[A-Za-z]+/g) ?? [];
const SIZES = [
  ["2 KB", 2e3, 600],
  ["100 KB", 1e5, 150],
  ["1 MB", 1e6, 30],
  ["25 MB", 25e6, 4],
] as const;
const LINKS = [
  ["1 link", 1, 600],
  ["100 links", 100, 150],
  ["10,000 links", 10_000, 6],
] as const;

const wordsFrom = (seed: string): string[] =>
  Array.from(hash("sha512", seed, "buffer"), (byte) => WORDS[byte % WORDS.length] ?? "");

function urlOf(seed: string): string {
  const [first, second, ...path] = wordsFrom(seed).map((word) => word.toLowerCase());
  const id = hash("sha1", seed);
  return `https://${first}-${second}${id.slice(0, 3)}.example/${path.slice(0, 2).join("/")}?id=${id.slice(3, 15)}`;
}

function newsletter(name: string, paragraphs: number, paragraph: (seed: string) => string): Buffer {
  const head = HEAD.replace(/^Content-Type: .*/m, "Content-Type: text/html; charset=utf-8");
  const lines = Array.from(
    { length: paragraphs },
    (_, n) => `<p style="margin:8px 0">${paragraph(`${name} ${n}`)}</p>`,
  );
  return Buffer.from(`${head}\r\n\r\n<html><body>\r\n${lines.join("\r\n")}\r\n</body></html>\r\n`);
}

const prose = (seed: string): string => `${wordsFrom(seed).join(" ")}.`;
const PARAGRAPH_BYTES = (newsletter("", 101, prose).length - newsletter("", 1, prose).length) / 100;

/** Each series grows in one respect. */
export const SERIES: readonly (readonly Shape[])[] = [
  SIZES.map(([size, amount, count]) => ({
    name: `${size}, text`,
    amount,
    count,
    make: (name) => newsletter(name, Math.floor(amount / PARAGRAPH_BYTES), prose),
  })),
  SIZES.map(([size, amount, count]) => ({
    name: `${size}, attachment`,
    amount,
    count,
    make: (name) => mailOf(name, "clean", [], amount).raw,
  })),
  LINKS.map(([name, amount, count]) => ({
    name,
    amount,
    count,
    make: (seed) => newsletter(seed, amount, (each) => `<a href="${urlOf(each)}">Read more</a>`),
  })),
];

export function madeUrls(count: number): string {
  return Array.from({ length: count }, (_, n) => `${urlOf(String(n))}\n`).join("");
}
