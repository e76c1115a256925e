import assert from "node:assert/strict";
import { test } from "vitest";
import { readMessage } from "../../src/mail/read-message.js";
import { htmlPart, mail } from "../support/mime.js";

const read = (html) => readMessage(mail(htmlPart(html)));
const styled = (style, inner = "WORDS") => `<div style="${style}">${inner}</div>`;
const classed = (css) => `<style>${css}</style><div class="wrap"><p class="a b" id="c">WORDS</p></div>`;

const HIDDEN = [
  ...[
    "display:none",
    "DISPLAY : None !important; display:block",
    "d\\69splay:/**/none",
    "visibility:hidden",
    "opacity:0",
    "opacity:0%",
    "font-size:0",
    "font-size:1px",
    "font-size:.05em",
    "font:0/0 a",
    "max-height:0;overflow:hidden;padding:0",
    "width:0;height:0;overflow:hidden",
    "color:white",
    "color:#FEFEFE",
    "color:transparent",
    "color:rgb(255 255 255)",
    "color:hsl(0, 0%, 100%)",
    "color:rgba(0,0,0,0)",
    "color:#123;background:#112233",
    "position:absolute;left:-9999px",
    "position:absolute;color:#0000",
    "margin-left:-9999px",
    "margin-left:-9999px;text-align:center",
    "text-indent:-9999px",
    "text-indent:-999em;white-space:nowrap",
    "position:absolute;clip:rect(0,0,0,0)",
    "transform:scale(0)",
  ].map((style) => styled(style)),
  ...[
    ".a{display:none}",
    "#c{font-size:0}",
    "x, p.a.b{opacity:0}",
    ".wrap .a{display:none}",
    "@media screen{.a{display:none}}",
    "#c{display:none}.a{display:block}",
    "<!-- .a{color:#fff} -->",
    '@import url("x");.a{display:none}',
    ".a{display:none}@media print{.a{display:block}}",
    ".a{display:none}@media (max-width:1px){.a{display:block}}",
    ".a{font-size:1px}*[x-apple-data-detectors]{font-size:inherit!important}",
  ].map(classed),
  "<div hidden>WORDS</div>",
  '<p class="late">WORDS</p><style>.late{display:none}</style>',
  '<table bgcolor="#000000"><tr><td>WORDS</td></tr></table>',
  "<font color=white>WORDS</font>",
  styled("display:none", `<table><tr><td></div>${styled("display:block")}</td></tr></table>`),
];

const SHOWN = [
  // What newsletters do.
  styled("font-size:0", styled("font-size:14px")),
  styled("visibility:hidden", styled("visibility:visible")),
  styled("background:#036", styled("color:#fff")),
  styled("background:#fff url(a.png);color:#fff"),
  styled("background:linear-gradient(red,blue);background-color:#fff;color:#fff"),
  styled("color:#fff", '<a href="https://a.example/">WORDS</a>'),
  styled("color:#ccc;font-size:9px;mso-hide:all"),
  '<table><tr><td background="a.png" style="color:#fff">WORDS</td></tr></table>',
  "<style>body{background:#000;color:#fff}</style>WORDS",
  "<!--[if !mso]><!--><p>WORDS</p><!--<![endif]-->",
  "<!--[if gte mso 9]><p>WORDS</p><![endif]-->",
  classed("@media (max-width:600px){.a{display:none}}"),
  classed(
    ".a{display:none;max-height:0;overflow:hidden}@media (max-width:600px){.a{display:block!important;max-height:none!important}}",
  ),
  // What only looks hidden.
  ...[
    "display:none;display:block",
    "x:'a;display:none;'",
    "x:url(a;display:none;)",
    "x:(;display:none;)",
    "x:url('a);display:none;')",
    "x:'\\';display:none;'",
    "/*;display:none;*/",
    "\u00a0display:none",
    "x-display:none",
    "display:none!x",
    "font-size:-1px",
    "font-size:1",
    "height:0",
    "height:0;overflow:hidden;padding-bottom:50px",
    "height:0;min-height:2em;overflow:hidden",
    "left:-9999px",
    "opacity:0;animation:in 1s forwards",
    "color:#fff;text-shadow:0 0 #000",
    "color:#fff;-webkit-text-fill-color:#000",
    "font-size:1px;zoom:16",
    "display:none;all:initial",
    "margin-left:-999px;padding-left:999px",
    "margin-left:-999px;text-indent:999px",
    "margin-left:-9999px;text-align:right",
    "text-indent:-9999px;direction:rtl",
    "text-indent:-9999px;word-spacing:9999px",
    "text-indent:-9999px;display:inline",
    "text-indent:-20px",
  ].map((style) => styled(style)),
  ...[
    ".other .a{display:none}",
    ".a .wrap{display:none}",
    ".a.other{display:none}",
    ".A{display:none}",
    ".a:hover{display:none}",
    ".a::before{display:none}",
    ".a,:unknown{display:none}",
    "x;.a{display:none}",
    ".a{display:none}div>p:first-child{display:block!important}",
    ".a{display:none}.a:not(.other){display:block}",
    "x{y:(}.a{display:none}",
    "@media print{.a{display:none}}",
    ".a{display:none}@media (min-width:1px){.a{display:block}}@media (width:333px){.a{display:none}}",
  ].map(classed),
  styled("position:absolute;left:-999px", styled("position:fixed;left:0")),
  styled("text-indent:-9999px", "<br>WORDS"),
  styled("text-indent:-2000px", `${"pad ".repeat(70)}WORDS`),
  styled("text-indent:-9999px;white-space:pre", "x\nWORDS"),
  `${styled("text-indent:-9999px", "")}WORDS`,
  `<div align="right">${styled("text-indent:-9999px")}</div>`,
  styled("margin-left:-9999px", '<p dir="rtl">WORDS</p>'),
  styled("margin-left:-9999px", styled("float:right")),
  styled("font-size:0", "<table><tr><td>WORDS</td></tr></table>"),
  styled("color:#fff", '<b><div style="color:#000"></b>WORDS</div>'),
  '<span style="height:0;overflow:hidden">WORDS</span>',
  '<p style="display:none"><div>WORDS</div>',
  '<table style="display:none">WORDS</table>',
  '<b><span style="display:none"><div>WORDS</b></div>',
  '<table><h1 style="display:none"><table>WORDS</table>',
  '<svg style="display:none"><p>WORDS</p>',
  '<form><form style="display:none">WORDS</form>',
  '<td style="display:none">WORDS</td>',
  '<div hidden style="display:block">WORDS</div>',
  "<body><body bgcolor=black><font color=white>WORDS</font>",
  '<!-- <style>.a{display:none}</style> --><p class="a">WORDS</p>',
  '<style media="print">.a{display:none}</style><p class="a">WORDS</p>',
];

const withLure = (html) => read(`${html}<p style="color:red">Sign in now</p>`);

for (const html of HIDDEN) {
  test(`hidden: ${html}`, () => {
    const { text, hiddenText } = withLure(html);
    assert.deepEqual([text, hiddenText], ["Sign in now", "WORDS"]);
  });
}

for (const html of SHOWN) {
  test(`shown: ${html}`, () => assert.match(withLure(html).text, /WORDS/));
}

test("a tag that is written twice is judged by its place each time", () => {
  const twice = (word) => `<p class="a">${word}</p>`;
  const html = `<style>.w .a{display:none}</style>${twice("one")}<div class=w>${twice("two")}</div><div style="color:#fff">${twice("three")}</div>${twice("four")}`;
  const { text, hiddenText } = read(html);
  assert.deepEqual([text, hiddenText], ["one\nfour", "two\nthree"]);
});

test("a page that would be blank is read as a client without styles shows it", () => {
  assert.equal(read(styled("opacity:0", "Sign in now")).text, "Sign in now");
});

test("hidden letters inside a word do not split it, and cells and blocks do", () => {
  const html =
    "<title>T</title>Pay<div hidden>x</div>Pal<table><tr><td>a\n b<td>c&nbsp; d<tr><td>e<br>f</table><script>g</script>";
  assert.equal(read(html).text, "PayPal\na b c d\ne\nf");
});

test("zero-width letters stay inside words, and preview filler goes", () => {
  assert.equal(
    read(`Pay&#8203;P&#xfeff;al ${"&zwnj;&nbsp;&#847; &shy;".repeat(50)} now`).text,
    "Pay\u200bP\ufeffal now",
  );
});

test("a button that is written again for Outlook is read once", () => {
  const html =
    "<!--[if mso]><xml><o:PixelsPerInch>96</o:PixelsPerInch></xml><![endif]--><!--[if mso]><center>Buy</center><![endif]--><p>Buy</p>";
  assert.equal(read(html).text, "Buy");
});

test("tracking pixels and hidden pictures are not counted", () => {
  assert.equal(
    read('<img src=a><img src=b width=1><img src=c style="height:1px"><p hidden><img src=d></p>').imageCount,
    1,
  );
});
