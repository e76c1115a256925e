// Our MIME splitter and HTML tokenizer against independent ones, on generated input: every link that they find, we find.
import assert from "node:assert/strict";
import fc from "fast-check";
import { encode, wrap } from "libqp";
import { simpleParser } from "mailparser";
import { parse } from "parse5";
import { test } from "vitest";
import { rewriteHtmlLinks } from "../../src/edit/rewrite-links.js";
import { readHtml } from "../../src/mail/html/read-html.js";
import { readMessage } from "../../src/mail/read-message.js";

const RUNS = Number(process.env.DIFFERENTIAL_RUNS ?? 1);
const ADDRESS = /https:\/\/t\d+\.example\/x(?=["\s])/g;

/** Gives each link in a text a host of its own. */
function numbered(text: string): string {
  let count = 0;
  return text.replaceAll("LINK", () => `https://t${count++}.example/x`);
}

function linksInTree(node): string[] {
  const href = /^(?:a|area)$/.test(node.tagName) && node.attrs.find(({ name }) => name === "href")?.value;
  return [
    ...(/^https:\/\/t\d+\.example\/x$/.test(href) ? [href] : []),
    ...(node.childNodes ?? []).flatMap(linksInTree),
  ];
}

const tags = (names: string) => names.split(" ").flatMap((name) => [`<${name}>`, `</${name}>`]);
const COMMON = [
  ...tags("style title svg"),
  ...["<!--", "-->", "<![CDATA[", "]]>", ">", '<i id="', '">', "x", "<svg/>", "<style/>"],
  ...['<a href="LINK">', "<A HREF=LINK >", "<area/href='LINK'>"],
];
const THEMES = {
  "SVG and MathML": [
    ...tags("math mi mglyph desc foreignObject annotation-xml font g p b span div a br image"),
    ...["<font size=1>", "<annotation-xml encoding=text/html>", "<svg>", "<math>"],
  ],
  "tables, lists and forms": tags(
    "table tr td caption colgroup col select option form button li template frameset body",
  ),
  "raw text": [
    ...tags("script textarea xmp iframe noembed noframes noscript head html"),
    ...["<plaintext>", "--!>", "<!", "<?", "</", "<", "'", "=", "\0", "\r", "\f"],
  ],
};

for (const [theme, pieces] of Object.entries(THEMES)) {
  test(`every link that parse5 finds among ${theme} is found and rewritten`, () => {
    const documents = fc
      .array(fc.constantFrom(...COMMON, ...pieces), { maxLength: 14, size: "max" })
      .map((chosen) => numbered(`<p>Hi</p>${chosen.join("")}<a href="LINK">Go</a>`));
    fc.assert(
      fc.property(documents, fc.boolean(), (html, scriptingEnabled) => {
        const ours = readHtml(html).links.map(({ url }) => url);
        const missed = linksInTree(parse(html, { scriptingEnabled })).filter((url) => !ours.includes(url));
        assert.deepEqual(missed, []);
        const rewritten = rewriteHtmlLinks(html, (url) => (/^[\w:/.]+$/.test(url) ? "WRAPPED" : undefined));
        assert.deepEqual(linksInTree(parse(rewritten, { scriptingEnabled })), []);
      }),
      { seed: 14, numRuns: 4000 * RUNS },
    );
  });
}

const oneOf = (...values: string[]) => fc.constantFrom(...values);
const ENCODERS = {
  base64: (text: string) => btoa(text).replace(/.{20}/g, "$&\r\n"),
  "quoted-printable": (text: string) => wrap(encode(text), 20),
  "7bit": (text: string) => text,
};
/** Ways to write a header field, where NAME and VALUE stand for what is meant and OTHER for a decoy. */
const field = oneOf(
  ...Array<string>(6).fill("NAME: VALUE"),
  ...["NAME:VALUE", "NAME : VALUE", "NAME:\r\n\tVALUE", "NAME: VALUE;", "NAME: VALUE (OTHER)", "NAME: (OTHER) VALUE"],
  ...["NAME: VALUE(a (b) \\) c)", "NAME: VALUE\r\nNAME: OTHER", "NAME: OTHER\r\nNAME: VALUE", "NAME:\r\nNAME: VALUE"],
  ...['NAME: "VALUE"', "NAME: VALUE OTHER", "NAME: VALUE, OTHER", "stray\r\nNAME: VALUE", " NAME: VALUE"],
);
const written = (form: string, name: string, value: string, other: string) =>
  form.replaceAll("NAME", name).replaceAll("VALUE", value).replaceAll("OTHER", other);
const boundaryParameter = oneOf(
  ...["boundary=B", 'boundary="B"', 'BOUNDARY = "B"', "boundary=B (c)", "(c) boundary=B", "boundary= (c) B"],
  ...[
    'boundary="B"c',
    "boundary=B; boundary=c",
    "boundary=c; boundary=B",
    "boundary*=''B",
    'boundary*0=""; boundary*1=B',
  ],
  ...[
    'a="; boundary=c"; boundary=B',
    "a=b (; boundary=c); boundary=B",
    'boundary="B "',
    'boundary="\\B"',
    "boundary=B(c)",
  ],
);

const leaf = fc
  .tuple(
    oneOf("text/html", "TEXT/HTML; charset=utf-8", "text/plain", "text/plain; charset=us-ascii (text)"),
    oneOf(...Object.keys(ENCODERS)),
    oneOf(...Object.keys(ENCODERS)),
    field,
    field,
    oneOf("", "Content-Disposition: inline\r\n", "Content-Disposition: inline (attachment)\r\n"),
    fc.nat(1e6),
  )
  .map(([type, encoding, decoy, typeField, encodingField, disposition, number]) => {
    const url = `https://t${number}.example/x`;
    const body = ENCODERS[encoding](/html/i.test(type) ? `<a href="${url}">Go</a>` : `Go to ${url} now`);
    const typeLine = written(typeField, "Content-Type", type, "image/png");
    return `${typeLine}\r\n${written(encodingField, "Content-Transfer-Encoding", encoding, decoy)}\r\n${disposition}\r\n${body}`;
  });
const { entity } = fc.letrec((tie) => ({
  entity: fc.oneof({ maxDepth: 3 }, leaf, tie("multipart"), tie("multipart"), tie("attached")),
  attached: tie("entity").map((inner) => `Content-Type: message/rfc822\r\nContent-Disposition: inline\r\n\r\n${inner}`),
  multipart: fc
    .tuple(
      oneOf("mixed", "alternative", "related", "x-other"),
      oneOf("a", "ab", "a--", "b", "c"),
      boundaryParameter,
      field,
      oneOf("", "", " \t", "x", "\r"),
      oneOf("--B--\r\n", "--B--", "", "--B--x\r\n"),
      oneOf("", "", "Preamble\r\n", "--B--\r\n", "\r"),
      fc.array(tie("entity"), { minLength: 1, maxLength: 3 }),
    )
    .map(([subtype, boundary, parameter, form, padding, closing, preamble, parts]) => {
      const type = `multipart/${subtype}; ${parameter.replace(/B(?!O)/, boundary)}`;
      const head = written(form, "Content-Type", type, "multipart/mixed; boundary=c");
      const body = parts.map((part) => `--${boundary}${padding}\r\n${part}\r\n`).join("");
      return `${head}\r\n\r\n${preamble.replace("B", boundary)}${body}${closing.replace("B", boundary)}`;
    }),
}));

test("every link that mailparser shows in an oddly written message is found", async () => {
  let compared = 0;
  await fc.assert(
    fc.asyncProperty(entity, oneOf("\r\n", "\n"), async (content, lineEnd) => {
      const raw = Buffer.from(`From: a@b.example\r\n${content}\r\n`.replaceAll("\r\n", lineEnd));
      const { text, html } = await simpleParser(raw, {
        skipHtmlToText: true,
        skipTextToHtml: true,
        skipTextLinks: true,
      });
      const theirs = `${text} ${html} `.match(ADDRESS) ?? [];
      const ours = readMessage(raw).links.map(({ target }) => target);
      compared += theirs.length;
      assert.deepEqual(
        theirs.filter((url) => !ours.includes(url)),
        [],
      );
    }),
    { seed: 14, numRuns: 700 * RUNS },
  );
  assert.ok(compared > 300, `only ${compared} links were compared`);
});
