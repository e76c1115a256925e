// The banner in Chromium, which allows a message more than most mail clients do: it must look the same, whatever
// the sender's markup and styles.
import assert from "node:assert/strict";
import { simpleParser } from "mailparser";
import sharp from "sharp";
import { afterAll, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { compose } from "../support/compose.js";
import { edited } from "../support/edited.js";

const browser = await launchBrowser();
afterAll(() => browser.close());
const page = await browser.newPage({ viewport: { width: 700, height: 400 } });
page.setDefaultTimeout(90_000);

async function show(html: string): Promise<void> {
  const mail = await simpleParser(edited(compose({ html: `<!doctype html>${html}` })));
  await page.goto(`data:text/html;base64,${Buffer.from(mail.html || "").toString("base64")}`);
}

await show("<p>Hello");
const clip = await page.locator("div").boundingBox();
const shades = async () =>
  sharp(await page.screenshot({ clip }))
    .greyscale()
    .raw()
    .toBuffer();
const usual = await shades();

/** Leaves room for the smoothing of letters' edges. */
async function looksAsUsual(): Promise<boolean> {
  const changed = (await shades()).filter((shade, at) => Math.abs(shade - usual[at]) > 64);
  return changed.length < usual.length / 500;
}

const COVER = "position:fixed;inset:0;background:#fff;z-index:2147483647";
const sheet = (css: string) => `<style>${css.replace(/[;}]/g, "!important$&")}</style><p id=a>Hello`;
const TRICKS = [
  ...["div::after", "div::before", "b::after", "body::after", "html::before", "#a#a#a::after"].map((selector) =>
    sheet(`${selector}{content:"";${COVER}}`),
  ),
  ...["div::first-line", "body::first-line", "div::first-letter"].map((selector) =>
    sheet(`${selector}{font-size:0;color:transparent;float:left;padding:900px}`),
  ),
  sheet(`p{${COVER}}`),
  sheet("p{position:relative;margin-top:-200px;height:400px;background:#fff;z-index:2147483647}"),
  sheet('body::before{content:"";display:block;height:3000px}'),
  sheet("head,style{display:block;height:3000px}"),
  ...[
    ...["display:none", "opacity:0", "margin-top:-300px", "padding-top:3000px", "translate:0 -300px", "scale:0"],
    ...["filter:brightness(9)", "clip-path:inset(300px 0 0)", "height:0;overflow:hidden", "zoom:0.01", "width:0"],
    ...["display:flex;flex-direction:column-reverse;gap:3000px", "content-visibility:hidden", "visibility:hidden"],
    ...["mask:linear-gradient(#0000,#0000)", "writing-mode:vertical-rl", "position:absolute;top:-300px"],
  ].flatMap((css) => [sheet(`html,body{${css}}`), `<body style="${css.replace(/;|$/g, " ! IMPORTANT;")}"><p>Hello`]),
  `<style>@layer a{p{${COVER}!important}}</style><p>Hello`,
  `<link rel=stylesheet href="data:text/css,@layer{body{opacity:0!important}}"><p>Hello`,
  "<style>@keyframes a{to{opacity:0}}body{animation:a 0s forwards}</style><p>Hello",
  ...["", "!important", "&#33;important", "&excl;/**/imp\\6frtant"].map((end) => `<p style="${COVER}${end}">Hello`),
  `<p style="${COVER.replace("z-index", "\\7a-index")}!important">Hello`,
  ...["/*;*/", "var(--a,/*;*/) "].map((gap) => `<p style="${COVER.replace("z-index:", `$&${gap}`)}!important">Hello`),
  `<svg><style><p style="${COVER}!important">Hello</style>`,
  '<p>Hello</p><body style="opacity:0!important">',
  "<html hidden><body hidden popover><p>Hello",
  "<body><template shadowrootmode=open><p>Hello</template>",
  `<meta http-equiv="Content-Security-Policy" content="style-src-attr 'none'">${sheet("div{display:none}")}`,
];

test("nothing in a message covers, moves or hides the banner", async () => {
  const worked: string[] = [];
  for (const html of TRICKS) {
    await show(html);
    if (!(await looksAsUsual())) worked.push(html);
  }
  assert.deepEqual(worked, []);
});

test("the sender's own colours and important styles stay", async () => {
  await show(
    '<style>p{display:block!important}</style><body bgcolor="#102030"><p style="display:none!important;z-index:-1;mso-hide:all">Hidden',
  );
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(16, 32, 48)");
  assert.ok(await page.getByText("Hidden").isHidden());
});
