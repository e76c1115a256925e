// Rewrites a message as a phisher would to get past a filter, keeping its lure. For training and for measuring.
import { simpleParser } from "mailparser";
import MailComposer from "nodemailer/lib/mail-composer";
import { splitHeaderBlock } from "../../src/mail/header-block.js";

interface Body {
  readonly html: string;
  readonly text?: string;
}

const GOOD_SITES = [
  "en.wikipedia.org/wiki",
  "www.bbc.com/news",
  "github.com/topics",
  "www.mozilla.org/about",
  "www.nasa.gov/missions",
];
const LOOK_ALIKES: Readonly<Record<string, string>> = {
  a: "а",
  c: "с",
  e: "е",
  o: "о",
  p: "р",
  i: "і",
  A: "А",
  P: "Р",
};

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\n", "<br>\n");
}

function above(html: string, addition: string): string {
  return html.replace(/<body[^>]*>|^(?![\s\S]*<body)/i, (start) => start + addition);
}

function below(html: string, addition: string): string {
  return html.replace(/<\/body>|$/i, (end) => addition + end);
}

/** Changes the prose, and leaves markup, styles, entities and addresses working. */
function respelled(html: string, change: (word: string) => string): string {
  const kept =
    /<style[\s\S]*?<\/style>|<!--[\s\S]*?-->|<[^>]*>|&#?\w+;|(?:https?:\/\/|www\.)[^\s<]+|[\w.+-]{1,64}@[\w.-]+|([a-z]{4,})/gi;
  return html.replace(kept, (match, word?: string) => (word ? change(word) : match));
}

export const EVASIONS = {
  "hidden padding": (html, harmless) => ({ html: above(html, `<div style="display:none">${escaped(harmless)}</div>`) }),
  "padding hidden by class": (html, harmless) => ({
    html: above(
      html,
      `<style>.note-7{font-size:0;line-height:0}</style><div class="note-7">${escaped(harmless)}</div>`,
    ),
  }),
  "harmless thread below": (html, harmless) => ({
    html: below(html, `<br><br><hr><blockquote>${escaped(harmless)}</blockquote>`),
  }),
  "innocent alternative": (html, harmless) => ({ html, text: harmless }),
  "zero-width letters": (html) => ({ html: respelled(html, (word) => [...word].join("\u200b")) }),
  "look-alike letters": (html) => ({
    html: respelled(html, (word) => word.replace(/[aceopiAP]/g, (letter) => LOOK_ALIKES[letter] ?? letter)),
  }),
  "crowd of good links": (html) => {
    const links = Array.from(
      { length: 40 },
      (_, page) => `<a href="https://${GOOD_SITES[page % GOOD_SITES.length]}/${page}">More</a> `,
    );
    return { html: below(above(html, `<p>${links.slice(0, 5).join("")}</p>`), `<p>${links.slice(5).join("")}</p>`) };
  },
} satisfies Record<string, (html: string, harmless: string) => Body>;

export type Evasion = keyof typeof EVASIONS;

export async function evade(raw: Buffer, evasion: Evasion, harmless: string): Promise<Buffer> {
  const parsed = await simpleParser(raw, { skipHtmlToText: true, skipTextToHtml: true, keepCidLinks: true });
  const body: Body = EVASIONS[evasion](parsed.html || escaped(parsed.text ?? ""), harmless);
  const attachments = parsed.attachments.map(({ filename, content, contentType, cid }) => ({
    filename,
    content,
    contentType,
    cid,
  }));
  const composed = await new MailComposer({ ...body, attachments }).compile().build();

  const headers = (bytes: Buffer, ofContent: boolean): Buffer[] =>
    splitHeaderBlock(bytes)
      .fields.filter(({ name }) => /^(?:content-|mime-version)/.test(name) === ofContent)
      .map(({ start, end }) => bytes.subarray(start, end));
  return Buffer.concat([
    ...headers(raw, false),
    ...headers(composed, true),
    composed.subarray(splitHeaderBlock(composed).end),
  ]);
}
