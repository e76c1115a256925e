import assert from "node:assert/strict";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { resolveLink } from "../../src/mail/resolve-link.js";
import { htmlPart, mail, plainPart } from "../support/mime.js";

const inHtml = (html) => readMessage(mail(htmlPart(html)));
const targets = (message) => message.links.map((link) => link.target);
const PAGE = "https://evil.example/login";

for (const [name, html, text = ""] of [
  ["an unquoted href", `<A HREF=${PAGE}>Go</A>`, "Go"],
  ["anchor text split over tags", `<a href="${PAGE}"><b>Pay</b><!-- x --><i>Pal</i><u hidden>zz</u></a>`, "PayPal"],
  ["a picture's alt text", `<a href="${PAGE}"><img src=x alt="Open"></a>`, "Open"],
  ["a base, even after the link", '<a href="login">Go</a><base href="https://evil.example/a">', "Go"],
  ["an image map", `<map><area href="${PAGE}" alt="Here"></map>`, "Here"],
  ["a form", `<form action="${PAGE}"><input type=submit value=Send></form>`, "Send"],
  ["a button's own action", `<button formaction="${PAGE}">Send</button>`, "Send"],
  ["a meta refresh", `<head><meta http-equiv=Refresh content="0; URL='${PAGE}'"></head>`],
  ["a frame", `<iframe src="${PAGE}"></iframe>`],
  ["an SVG anchor", `<svg><a xlink:href="${PAGE}"><text>Go</text></a></svg>`, "Go"],
  [
    "Outlook's VML button",
    `<!--[if mso]><v:roundrect href="${PAGE}"><center>Go</center></v:roundrect><![endif]-->`,
    "Go",
  ],
  ["entities", '<a href="&#104;ttps&colon;//evil&#x2e;example/login">Go</a>', "Go"],
  ["tabs, line breaks and backslashes", '<a href=" ht\ttps:\\\\ev\r\nil.example\\login">Go</a>', "Go"],
  ["capitals, full-width letters and a final dot", '<a href="HTTPS://ＥＶＩＬ。example.:443/a/../login">Go</a>', "Go"],
  ["a base without a scheme", '<base href="//evil.example/"><a href="login">Go</a>', "Go"],
  ["a link for a certain browser", `<a href="microsoft-edge:${PAGE}">Go</a>`, "Go"],
  ["a link for Office", `<a href="ms-word:ofe|u|${PAGE}">Go</a>`, "Go"],
  ["a page whose title never ends", `<head><title/></head><a href="${PAGE}">Go</a>`, "Go"],
  ["a condition that is always true", `<!--[if !false]><a href="${PAGE}">Go</a><![endif]-->`, "Go"],
  ["no scheme", '<a href="//evil.example/login">Go</a>', "Go"],
  ["the first of two href attributes", `<a href="${PAGE}" href="https://good.example/">Go</a>`, "Go"],
  ["a bare address split over tags", "<p>https://evil.<b>example</b>/login</p><p>Bye</p>"],
  ["what follows a false CDATA section", `<![CDATA[ ><a href="${PAGE}">Go</a>`, "Go"],
]) {
  test(`a link is found in ${name}`, () => {
    assert.deepEqual(
      inHtml(html).links.map((link) => [link.target, link.text, link.hidden]),
      [[PAGE, text, false]],
    );
  });
}

test("a newsletter's link keeps the address that it shows apart from the tracker that it leads to", () => {
  const [link, ...others] = inHtml(
    '<a href="https://click.mailer.example/t/1?a=1&copy=2">www.shop.example.org</a>',
  ).links;
  assert.deepEqual(
    [link.text, link.target, others],
    ["www.shop.example.org", "https://click.mailer.example/t/1?a=1&copy=2", []],
  );
});

test("a host alone is a link, and a file name is not", () => {
  assert.deepEqual(targets(inHtml('<a href="example.com">a</a><a href="setup.py">b</a>')), ["http://example.com/"]);
});

test("a hidden twin does not mask a link, and a link that shows nothing is hidden", () => {
  assert.deepEqual(
    inHtml(`<a hidden href=${PAGE}></a><a href=${PAGE}><img src=x></a>`).links.map((link) => link.hidden),
    [false],
  );
  assert.equal(inHtml(`Hi <a href=${PAGE} style="color:#fff">good</a>`).links[0].hidden, true);
});

test("mail addresses are listed apart, and other schemes and local targets are no links", () => {
  const message = inHtml(
    '<a href="MAILTO:A%40x.example?subject=1">a</a><a href="tel:1">b</a><a href="#top">c</a><a href="p.html">d</a>',
  );
  assert.deepEqual([message.mailtoLinks, message.links], [["a@x.example"], []]);
});

for (const [text, ...expected] of [
  ["请访问https://a.example/登录，然后", "https://a.example/%E7%99%BB%E5%BD%95"],
  ["「https://a.example/x」をご覧ください。https://b.example。次", "https://a.example/x", "https://b.example/"],
  ["詳細はhttps://a.example.comをご覧ください", "https://a.example.com/"],
  ["詳細はhttps://a.example/infoをご覧くださいhttps://b.example/から", "https://a.example/info", "https://b.example/"],
  ["https://a.example/k에서 https://b.example.com에서.", "https://a.example/k", "https://b.example.com/"],
  ["https://a.example/2024年.pdf", "https://a.example/2024%E5%B9%B4.pdf"],
  ["https://good.example.comを.evil.com/", new URL("https://good.example.comを.evil.com/").href],
  ["We use ASP.NET/C#"],
  ["（https://a.example/x）！", "https://a.example/x"],
  [
    "(see https://a.example/Foo_(bar)), or <https://b.example/y>.",
    "https://a.example/Foo_(bar)",
    "https://b.example/y",
  ],
  ["[https://a.example/](https://b.example/)", "https://a.example/", "https://b.example/"],
  ["**[Pay](https://a.example/x)** [https://b.example/y][1]", "https://a.example/x", "https://b.example/y"],
  ["1https://a.example/x, or https:\\\\b.example\\y.", "https://a.example/x", "https://b.example/y"],
  ["请访问example.com/x 或", "http://example.com/x"],
  ["_(https://a.example)_ (https://b.example/y)—and", "https://a.example/", "https://b.example/y"],
  ["Go to WWW.example.org, or example.net/pay?", "http://www.example.org/", "http://example.net/pay"],
  [
    "http://0xC0.0.2.1/ http://3221225986:81/ http://[2001:db8::1]/",
    "http://192.0.2.1/",
    "http://192.0.2.2:81/",
    "http://[2001:db8::1]/",
  ],
  ["http://host.nosuchsuffix/a http://intranet/", "http://host.nosuchsuffix/a", "http://intranet/"],
  ["https://bank.example@evil.example/", "https://bank.example@evil.example/"],
  ["Edit setup.py, main.cc and setup.py/main.cc in src/lib.rs/x, and/or ask ann@www.example.org or bo@example.com/cy"],
]) {
  test(`the links in ${JSON.stringify(text)}`, () =>
    assert.deepEqual(targets(readMessage(mail(plainPart(text)))), expected));
}

const TARGET = "https://evil.example/a?b=1&c=2";
const escaped = encodeURIComponent(TARGET);
const google = `https://www.google.co.uk/url?sa=t&q=${escaped}`;
for (const wrapped of [
  `https://eur01.safelinks.protection.outlook.com/?url=${escaped}&data=05`,
  `https://nam02.safelinks.protection.outlook.com/ap/x?url=${encodeURIComponent(google)}`,
  `https://urldefense.proofpoint.com/v1/url?u=${escaped}&k=1`,
  "https://urldefense.proofpoint.com/v2/url?u=https-3A__evil.example_a-3Fb-3D1-26c-3D2&d=x",
  `https://urldefense.com/v3/__https://evil.example/a*b**Ac=2__;${Buffer.from("?=1&").toString("base64url")}!!x$`.replace(
    "**A",
    "**B",
  ),
  google,
  "https://www.google.com/amp/s/evil.example/a?b=1&c=2",
  "https://evil-example.cdn.ampproject.org/c/s/evil.example/a?b=1&c=2",
  `https://www.bing.com/ck/a?!&&p=1&u=a1${Buffer.from(TARGET).toString("base64url")}&ntb=1`,
  `https://l.facebook.com/l.php?u=${escaped}`,
  `https://linkprotect.cudasvc.com/url?a=${escaped}&c=E`,
  `https://secure-web.cisco.com/1abc/${escaped}`,
  `https://x1.r.us-east-1.awstrack.me/L0/${escaped}/1/0100/abc=`,
  `https://click.pstmrk.it/3s/${encodeURIComponent(TARGET.slice(8))}/ab/cd`,
]) {
  test(`unwraps ${wrapped.slice(0, 50)}`, () => assert.equal(resolveLink(wrapped), TARGET));
}

test("a page that only carries a good address is not laundered into it", () => {
  for (const url of [
    "https://evil.example/login?url=https://good.example/",
    "https://evil.example/r/https%3A%2F%2Fgood.example%2F/1",
    `https://evil.example/#${btoa("https://good.example/")}`,
    "https://sites.google.com/url?q=https://good.example/",
    "https://google.com.evil.example/url?q=https://good.example/",
    "https://eur01.safelinks.protection.outlook.com.evil.example/?url=https://good.example/",
  ]) {
    assert.equal(resolveLink(url), url);
    const links = inHtml(`<a href="${url}">x</a>`).links.map((link) => [link.target, link.carriedBy]);
    assert.deepEqual(links, [
      [url, undefined],
      ["https://good.example/", new URL(url).hostname],
    ]);
  }
});

test("a redirector with two targets yields both, and one with none stays as it is", () => {
  assert.deepEqual(targets(inHtml(`<a href="https://google.com/url?q=https://good.example/&url=${PAGE}">x</a>`)), [
    "https://good.example/",
    PAGE,
  ]);
  for (const start of ["", "//", "%5C%5C", "%20//"]) {
    const link = `https://adclick.g.doubleclick.net/pcs/click?adurl=${start}bad.example/a`;
    assert.equal(resolveLink(link), "http://bad.example/a", start);
  }
  assert.equal(resolveLink("https://google.com/url?q=javascript:1"), "https://google.com/url?q=javascript:1");
  assert.equal(resolveLink("not a link"), undefined);
});

test("a link to a file share on the internet is listed as such, and one within the office is not", () => {
  const shares = (url) => inHtml(`<a href="${url}">Go</a>`).links.filter(({ isFileShare }) => isFileShare);
  for (const url of [
    "file://evil.example/s/a",
    "FILE:///\\\\evil.example\\s\\a",
    "file://///evil.example/s/a",
    "\\\\evil.example@80\\s\\a",
    "search-ms:query=a&crumb=location:%5C%5Cevil.example%5Cs%5Ca&displayname=Downloads",
  ]) {
    assert.deepEqual(targets({ links: shares(url) }), ["http://evil.example/s/a"], url);
  }
  for (const url of ["file:///C:/a.txt", "file:///home.old/a", "file://server/a", "\\\\nas.local\\a", "file://c:/a"])
    assert.deepEqual(shares(url), [], url);
});

test("an address in the subject or in the sender's name is a link", () => {
  const raw = `From: "Go to www.evil.example.org" <a@b.example>\nSubject: =?utf-8?b?${btoa(`See ${PAGE}`)}?=\n\nHi`;
  assert.deepEqual(
    readMessage(Buffer.from(raw)).links.map(({ foundIn, target }) => `${foundIn} ${target}`),
    [`subject ${PAGE}`, "sender-name http://www.evil.example.org/"],
  );
});

test("the links of a page that is hidden as a whole count as seen", () => {
  const { isAllHidden, text, links } = inHtml(`<div style="display:none"><a href="${PAGE}">Go</a></div>`);
  assert.deepEqual([isAllHidden, text, links[0].hidden], [true, "Go", false]);
  assert.equal(inHtml("<div hidden>Preview</div>Hello").isAllHidden, false);
});
