import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { test } from "vitest";
import { CLICK_PATH, clickLink, clickTarget, verifyClick } from "../../src/edit/click-link.js";
import { createWrap, rewriteHtmlLinks, rewriteTextLinks } from "../../src/edit/rewrite-links.js";
import { readHtml } from "../../src/mail/html/read-html.js";
import { findTextLinks } from "../../src/mail/links/text-links.js";
import { readMessage } from "../../src/mail/read-message.js";
import { uuencoded } from "../support/containers.js";
import { CLICK, edited, lines } from "../support/edited.js";
import { CLI } from "../support/gateway.js";

const tokenOf = (link: string) => link.split(CLICK_PATH)[1];
/** Shows each click link as its target in braces. */
const revealed = (text: string) =>
  text.replace(
    /https:\/\/review\.example\.org\/click\/([\w-]+\.[\w-]+)/g,
    (_, token) => `{${verifyClick(token, CLICK.key).url}}`,
  );

test("a link carries its target, message and recipient, and survives in running text", () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), fc.emailAddress(), (url, recipient) => {
      const link = clickLink({ url, message: "m1", recipient }, CLICK);
      assert.deepEqual(verifyClick(tokenOf(link), CLICK.key), { url, message: "m1", recipient });
      assert.deepEqual(findTextLinks(`(See ${link}.)`), [link]);
    }),
    { seed: 5 },
  );
});

test("no changed character and no other key gives a valid link", () => {
  const token = tokenOf(clickLink({ url: "https://a.example/", message: "m1" }, CLICK));
  for (let at = 0; at < token.length; at++) {
    for (const char of "AB.é") {
      if (char !== token[at])
        assert.equal(verifyClick(token.slice(0, at) + char + token.slice(at + 1), CLICK.key), undefined);
    }
  }
  assert.equal(verifyClick(token, Buffer.alloc(32)), undefined);
  assert.equal(
    verifyClick(tokenOf(clickLink({ url: "javascript:alert(1)", message: "m1" }, CLICK)), CLICK.key),
    undefined,
  );
});

test("the click page may lie in a folder, however its address is written", () => {
  const link = clickLink(
    { url: "https://a.example/", message: "m1" },
    { ...CLICK, publicUrl: "https://Example.org:443/mail/" },
  );
  assert.equal(clickTarget(link, "https://example.org/mail"), "https://a.example/");
});

const anchor = (url: string, text: string) => `<a href="{${url}}" style="color:inherit">${text}</a>`;
const HTML = {
  '<a href="http://a.example/?x=1&amp;y=2">t</a>': '<a href="{http://a.example/?x=1&y=2}">t</a>',
  "<A class=b HREF=http://a.example>t": "<A class=b HREF={http://a.example}>t",
  "<area href=' ht\ntp://a.example'>": "<area href='{http://a.example/}'>",
  '<a href="www.a.example">': '<a href="{http://www.a.example/}">',
  '<a href="p"></a><base href="http://a.example/d/">':
    '<a href="{http://a.example/d/p}"></a><base href="http://a.example/d/">',
  '<a href="http://bücher.example/ü">': '<a href="{http://xn--bcher-kva.example/%C3%BC}">',
  '<!--[if mso]><v:roundrect href="http://a.example/"><![endif]-->':
    '<!--[if mso]><v:roundrect href="{http://a.example/}"><![endif]-->',
  "<p>Go to http://a.example/?x&amp;y&nbsp;now":
    '<p>Go to <a href="{http://a.example/?x&y}" style="color:inherit">http://a.example/?x&amp;y</a>&nbsp;now',
  "http://a.example/?t&#x3D;a&#38;u&#43;v&gt;": `${anchor("http://a.example/?t=a&u+v", "http://a.example/?t&#x3D;a&#38;u&#43;v")}&gt;`,
  "http://a.example/<wbr>1<p>2": `${anchor("http://a.example/1", "http://a.example/<wbr>1")}<p>2`,
  "http://a.example/<b>1 x</b>": `${anchor("http://a.example/1", "http://a.example/")}<b>${anchor("http://a.example/1", "1")} x</b>`,
  "http://a.example/<i hidden>1</i>": `${anchor("http://a.example/", "http://a.example/")}<i hidden>1</i>`,
  '<a href="#top">http://a.example/</a><a href="mailto:a@b.example"></a><img src="http://a.example/i">': null,
  "<style>p{background:url(http://a.example/i)}</style><title>http://a.example/</title>": null,
};
test("links in HTML are wrapped as a browser reads them, and nothing else changes", () => {
  for (const [html, expected] of Object.entries(HTML))
    assert.equal(revealed(rewriteHtmlLinks(html, createWrap(CLICK))), expected ?? html);
});

test("links in text end where a reader sees them end", () => {
  const text = "me@www.example.org, www.example.org. <https://b.example/x> http://c.example/。次";
  assert.equal(
    revealed(rewriteTextLinks(text, createWrap(CLICK))),
    "me@www.example.org, {http://www.example.org/}. <{https://b.example/x}> {http://c.example/}。次",
  );
});

test("no word after an address vanishes into its link", () => {
  for (const [text, expected] of Object.entries({
    "はhttp://a.example/infoをご覧ください": "は{http://a.example/info}をご覧ください",
    "http://a.example/k에서 확인": "{http://a.example/k}에서 확인",
    "http://a.example/了解": "{http://a.example/%E4%BA%86%E8%A7%A3}了解",
    "http://a.example/wiki/東京を見る": "{http://a.example/wiki/%E6%9D%B1%E4%BA%AC}を見る",
  })) {
    assert.equal(revealed(rewriteTextLinks(text, createWrap(CLICK))), expected);
  }
});

test("names that only look like addresses, and uuencoded files, stay as they are", () => {
  const lookalike = Buffer.from(
    readMessage(Buffer.from(`\nbegin 644 a\n,WWW.EXAMPLE.COM/\nend`)).attachments[0].content(),
  );
  const file = uuencoded("a", lookalike);
  assert.match(file, /WWW\.EXAMPLE\.COM/);
  const text = `ASP.NET/C# ghcr.io/acme/app:1 amazon.de/ebay.de C:\\www.example.com\\a ftp://www.example.com/a\n${file}`;
  assert.equal(rewriteTextLinks(text, createWrap(CLICK)), text);
});

test("rewriting HTML never changes what the reader sees", () => {
  const pieces = [
    "http://a.example/",
    "www.b.com",
    "x",
    " ",
    "を",
    "&amp;",
    "&#x3D;",
    "&nbsp",
    "&lt;",
    "&",
    "<wbr>",
    "<b>",
    "</b>",
    "<p>",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (chosen) => {
      const html = chosen.join("");
      assert.equal(readHtml(rewriteHtmlLinks(html, createWrap(CLICK))).text, readHtml(html).text);
    }),
    { seed: 8, numRuns: 1000 },
  );
});

test("a link in a legacy charset leads where it did", () => {
  const raw = edited('Content-Type: text/html; charset=iso-8859-1\r\n\r\n<a href="http://b\xfccher.example/">x</a>');
  assert.match(revealed(raw.toString()), /\{http:\/\/xn--bcher-kva\.example\/}/);
});

test("an address that flowed text breaks over lines is wrapped whole", () => {
  const raw = edited(
    lines("Content-Type: text/plain; format=flowed; delsp=yes", "", "http://a.example/ ", "b ", "c  ", "next"),
  );
  assert.match(revealed(readMessage(raw).text), /\n\{http:\/\/a\.example\/bc} next$/);
});

test("our links are not wrapped again, and an imitation on another site is", () => {
  const ours = clickLink({ url: "https://a.example/", message: "m0" }, CLICK);
  const imitation = ours.replace("example.org", "example.org.evil.example");
  const [first, second] = rewriteTextLinks(`${ours} ${imitation}`, createWrap(CLICK)).split(" ");
  assert.equal(first, ours);
  assert.equal(clickTarget(second, CLICK.publicUrl), imitation);
});

test("without a click page, links stay", () => {
  assert.match(
    edited(lines("", "http://a.example/"), { click: undefined }).toString(),
    /_\r\n\r\nhttp:\/\/a\.example\/\r\n$/,
  );
});

test("a flood of links makes a message grow by a bounded amount", () => {
  const text = "http://a.example/ ".repeat(100_000);
  assert.ok(rewriteTextLinks(text, createWrap(CLICK)).length < text.length + 5_000_000);
});

test("mailweir unwrap restores a URL, a text, a message and an mbox", () => {
  const unwrap = (args: string[], input?: Buffer | string) =>
    spawnSync(process.execPath, [CLI, "unwrap", ...args], { input });
  const url = "https://a.example/?x=1&copy=2";
  const link = clickLink({ url, message: "m1" }, CLICK);
  const rewrapped = `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(link)}`;
  assert.equal(unwrap([link, rewrapped, url]).stdout.toString(), `${url}\n`.repeat(3));
  assert.equal(unwrap([], `Grüße: ${link}.\n`).stdout.toString(), `Grüße: ${url}.\n`);

  const html = Buffer.from(`<a href="${url.replace("&", "&amp;")}">x</a>`).toString("base64");
  const message = edited(lines("Content-Type: text/html", "Content-Transfer-Encoding: base64", "", html));
  const restored = unwrap(["-"], message).stdout;
  assert.deepEqual(
    readMessage(restored).links.map(({ target }) => target),
    [url],
  );
  const mbox = (raw: Buffer) => `From a\r\n${raw}\r\nFrom b\r\n${raw}`;
  assert.equal(unwrap([], mbox(message)).stdout.toString(), mbox(restored));

  const missing = unwrap(["no-such-file"]);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr.toString(), /^mailweir: cannot read no-such-file .*\n$/);
});

test("a link that the reader finds after odd markup is rewritten too", () => {
  for (const before of [
    ...['</b title="><!--">', "<!-->", "<!-- --!>", "<p title='<!--'>", "</ <!-- >", "<![CDATA[ > "],
    ...["<svg><title/></svg>", "<svg><style><p>", "<svg><foreignObject/><style/></svg>", "<math><style><p>"],
    ...["desc", "title"].map((name) => `<svg><${name}><style><!--</style></${name}></svg>`),
    ...["<math><mi><style><!--</style></mi></math>", "<svg/><style><!--</style>"],
    ...["<script><!--<script></script><!--</script>", "<script><!--<script>--></script>", "<script><!--></script>"],
  ]) {
    const html = `${before}<a href="https://bad.example/">Open</a>`;
    assert.equal(readMessage(Buffer.from(`Content-Type: text/html\r\n\r\n${html}`)).links.length, 1, before);
    assert.equal(
      rewriteHtmlLinks(html, () => "WRAPPED"),
      `${before}<a href="WRAPPED">Open</a>`,
    );
  }
});
