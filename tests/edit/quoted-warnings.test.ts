import assert from "node:assert/strict";
import { test } from "vitest";
import { REASONS } from "../../src/catalogue/reasons.js";
import { LANGUAGES } from "../../src/catalogue/words.js";
import { bannerFor } from "../../src/edit/banner.js";
import { clickLink } from "../../src/edit/click-link.js";
import { withoutQuotedWarnings } from "../../src/edit/quoted-warnings.js";
import { readMessage } from "../../src/mail/read-message.js";
import { ASSESSMENT, CLICK, edited, lines } from "../support/edited.js";

const judged = (raw: Buffer | string) => withoutQuotedWarnings(readMessage(Buffer.from(raw)), CLICK.publicUrl);
const words = (text: string) => text.split(/[\s>]+/).filter(Boolean);
const withReasons = (...reasons) => ({
  ...ASSESSMENT,
  reasons: reasons.map(([code, evidence]) => ({ code, evidence, weight: 1 })),
});
const QUOTE = "Please confirm the order by Friday.";
const assessment = withReasons(["wording-payment", { quote: QUOTE }], ["link-odd-name", { host: "shop.example" }]);

test("a plain reply that quotes and rewraps a warned message reads as if we had not touched it", () => {
  const body = `${QUOTE}\r\nhttp://shop.example/order`;
  for (const language of LANGUAGES) {
    const warned = readMessage(edited(lines("Subject: Order", "", body), { assessment, language }));
    const quoted = warned.text.replace(/(.{30,}?) /g, "$1\n").replace(/^/gm, "> > ");
    const reply = judged(`Subject: Re: ${warned.subject}\n\nDone.\n${quoted}`);
    assert.equal(reply.subject, "Re: Order");
    assert.deepEqual(words(reply.text), words(`Done. ${body}`), language);
    assert.deepEqual(
      reply.links.map(({ target }) => target),
      ["http://shop.example/order"],
    );
  }
});

test("so does HTML", () => {
  const original = `Content-Type: text/html\r\n\r\n<p>${QUOTE}<p><a href="http://shop.example/order">Order</a>`;
  for (const language of LANGUAGES) {
    const { text, links } = judged(edited(original, { assessment, language }));
    assert.equal(text.trim(), judged(original).text);
    assert.deepEqual(
      links.map((link) => [link.target, link.text]),
      [["http://shop.example/order", "Order"]],
    );
  }
});

test("every reason of every language is recognised", () => {
  for (const language of LANGUAGES) {
    for (const [code, write] of Object.entries(REASONS.en)) {
      const evidence = {};
      write(new Proxy(evidence, { get: (seen, key) => (seen[key] = key === "ask" ? "install" : "Seen") }) as never);
      const { text } = bannerFor(withReasons([code, evidence]), "phishing", language);
      assert.deepEqual([...new Set(words(judged(`\n${text}Seen`).text))], ["Seen"], `${language} ${code}`);
    }
  }
});

test("a lure inside an imitation of the banner is still read", () => {
  const lure = "Your mailbox is full. Call 555 0100 and give your password";
  const banner = bannerFor(assessment, "suspicious", "en").text;
  const imitations = [
    banner.replace(QUOTE, lure),
    banner.replace("shop[.]example", lure),
    banner.replace("Suggested action:", `${lure}\n$&`),
    banner.replace(/Suggested action:.*/, `Suggested action: ${lure}`),
    banner.replace(/This notice.*/, lure),
    banner.repeat(30) + banner.replace(QUOTE, lure),
  ];
  for (const imitation of imitations) assert.ok(judged(`\n${imitation}`).text.includes(lure), imitation);
  assert.equal(
    judged(`\n${banner.replace(QUOTE, "http://evil.example/ now")}`).links[0].target,
    "http://evil.example/",
  );
});

test("a link that only looks like ours is judged as what it is", () => {
  const ours = clickLink({ url: "https://bank.example/", message: "m1" }, CLICK);
  const imitations = [
    ours.replace("review.example.org", "evil.example"),
    ours.replace("review.example.org", "review.example.org.evil.example"),
    ours.replace("review.example.org", "review.example.org@evil.example"),
    `https://evil.example/?url=${ours}`,
  ];
  for (const url of imitations) {
    const opened = judged(`\n${url}`).links.filter(({ carriedBy }) => carriedBy === undefined);
    assert.deepEqual(
      opened.map(({ target }) => target),
      [url],
    );
  }
  assert.equal(withoutQuotedWarnings(readMessage(Buffer.from(`\n${ours}`))).links[0].target, ours);
});

test("a real click link cannot launder its target", () => {
  const link = clickLink({ url: "https://evil.example/", message: "m1" }, CLICK);
  for (const url of [
    link,
    `${link}#x`,
    clickLink({ url: link, message: "m2" }, CLICK),
    `${link}?utm=1`,
    link.replace("/click/", "/cl%69ck/"),
    link.replace("https:", "http:"),
  ]) {
    assert.equal(judged(`\n${url}`).links[0].target, "https://evil.example/", url);
  }
});
