import assert from "node:assert/strict";
import { once } from "node:events";
import fc from "fast-check";
import { test } from "vitest";
import { previewPage } from "../../src/web/preview/preview-page.js";
import { Previews } from "../../src/web/preview/previews.js";
import { sanitise } from "../../src/web/preview/sanitise.js";
import { link } from "../support/site.js";
import { elementsOf } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

const htmlMail = (html: string) => Buffer.from(`Content-Type: text/html\r\n\r\n${html}`);
const WITH_FILES = Buffer.from(
  [
    'Content-Type: multipart/related; boundary="b"\r\n',
    "--b\r\nContent-Type: text/html; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n",
    '<p>Caf=E9 <img src=3D"cid:logo"><img src=3D"cid:vector"></p>',
    "--b\r\nContent-Type: image/png\r\nContent-ID: <logo>\r\nContent-Transfer-Encoding: base64\r\n\r\nQUJD",
    "--b\r\nContent-Type: image/svg+xml\r\nContent-ID: <vector>\r\n\r\n<svg/>",
    '--b\r\nContent-Type: text/html\r\nContent-Disposition: attachment; filename="<i>bill.html"\r\n\r\nAttached text',
    "--b--\r\n",
  ].join("\r\n"),
);

test("no arrangement of markup leaves a script, a link, a form or anything that loads", () => {
  const pieces = fc.constantFrom(
    ...[
      "script",
      "a",
      "img",
      "form",
      "input",
      "iframe",
      "object",
      "svg",
      "math",
      "style",
      "base",
      "meta",
      "link",
      "video",
      "table",
      "td",
      "textarea",
      "noscript",
      "p",
    ].flatMap((tag) => [`<${tag} `, `<${tag}>`, `</${tag}>`]),
    ...["href", "src", "srcset", "background", "action", "onload", "poster"].map(
      (name) => ` ${name}="https://evil.example/" `,
    ),
    ...[
      ' style="color:red;background:URL(//evil.example)" ',
      ' style="background:u\\72l(//evil.example)" ',
      ' style="background:u&#114;l(//evil.example)" ',
    ],
    ...[' alt="<script>" ', ">", '"', "<!--", "-->", "<![CDATA[", "&lt;script&gt;", "confirm your password"],
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 25 }), (parts) => {
      for (const { name, attribs } of elementsOf(
        sanitise(parts.join(""), ["confirm your password"], (source) => source),
      )) {
        assert.match(name, /^(span|table|td|p|mark)$/);
        for (const [attribute, value] of Object.entries(attribs)) {
          assert.match(attribute, /^(class|title|alt|style)$/);
          if (attribute === "style") assert.doesNotMatch(value, /evil/);
        }
      }
    }),
    { seed: 4, numRuns: 3000 },
  );
});

test("the look stays, a link shows its target, and the weightiest sentences are marked even across tags", async () => {
  const html =
    '<p style="color:red">Hello. Pay $5 (today) &amp; relax. Bye.</p>Please confirm your <b>password and card</b> now.<a href="https://evil.example/">Go</a>';
  const page = await previewPage({
    raw: htmlMail(html),
    sentences: ["Please confirm your password and card now."],
    pictures: true,
  });
  assert.match(page, /<p style="color:red">/);
  assert.match(page, /<mark>Please confirm your <\/mark><b><mark>password and card<\/mark><\/b>/);
  assert.match(page, /<span class="link" title="https:\/\/evil.example\/">Go</);
  const plain = await previewPage({
    raw: Buffer.from("Subject: x\r\n\r\nHello. Pay $5 (today) at once. <b>Bye"),
    sentences: ["Pay $5 (today) at once."],
    pictures: true,
  });
  assert.match(plain, /Hello\. <mark>Pay \$5 \(today\) at once\.<\/mark> &lt;b&gt;Bye/);
});

test("embedded pictures show unless the mail has a QR code, and attachments only by name", async (t) => {
  const site = await openWeb(t);
  const ann = await site.user("ann@example.org");
  const previewOf = async (options: object) =>
    ann.get(`/quarantine/${(await site.receive({ raw: WITH_FILES, ...options })).id}/preview`);
  const { body, text, headers } = await previewOf({});
  assert.match(headers.get("content-security-policy") ?? "", /^sandbox; default-src 'none'/);
  assert.deepEqual(
    elementsOf(body).flatMap(({ attribs }) => attribs.src ?? []),
    ["data:image/png;base64,QUJD"],
  );
  assert.match(text, /<i>bill\.html.*Café/s);
  assert.doesNotMatch(text, /Attached text/);
  assert.doesNotMatch(
    (
      await previewOf({
        subject: "QR",
        sender: "b@shop.example",
        links: [{ ...link("https://odd.example/", 1), foundIn: "qr" }],
      })
    ).body,
    /<img/,
  );
});

test("a message past the limits gets a note, other pages answer meanwhile, and the next preview works", async (t) => {
  const site = await openWeb(t);
  const ann = await site.user("ann@example.org");
  const parts = await site.receive({
    raw: Buffer.from(`Content-Type: multipart/mixed; boundary=b\r\n\r\n${"--b\r\n\r\nx\r\n".repeat(50_000)}`),
  });
  const deep = await site.receive({ raw: htmlMail("<div><b>x".repeat(500_000)) });
  const ordinary = await site.receive({ raw: htmlMail("Hello") });
  const finished: string[] = [];
  const asked = [deep, parts, ordinary].map(async ({ id }) => {
    const answer = await ann.get(`/quarantine/${id}/preview`);
    finished.push(id);
    return answer;
  });
  assert.equal((await ann.get(`/quarantine/${deep.id}`)).status, 200);
  assert.ok(!finished.includes(deep.id));
  const [ofDeep, ofParts, ofOrdinary] = await Promise.all(asked);
  assert.ok(ofDeep.status === 200 && ofDeep.bytes.length < 2_000_000);
  assert.match(ofParts.text, /too large or too complex/);
  assert.match(ofOrdinary.text, /Hello/);
});

test("a process that passes its deadline is ended", async () => {
  const previews = new Previews(1);
  const ended = once(previews.warm(), "exit");
  assert.equal(
    await previews.draw(async () => ({ raw: htmlMail("Hello"), sentences: [], pictures: false })),
    undefined,
  );
  assert.deepEqual(await ended, [null, "SIGKILL"]);
});
