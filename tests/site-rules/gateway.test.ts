// Rules in the file and in the pages, tried with the next message through the built gateway.
// No case rests on a score: without a rule, only mail with a risk of 99.99% is touched.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { simpleParser } from "mailparser";
import { beforeAll, test } from "vitest";
import { withSession } from "../../src/cli/quarantine/session.js";
import { UnreadableMessageError } from "../../src/mail/message.js";
import { ContentsReader } from "../../src/scan/contents.js";
import { zip } from "../support/containers.js";
import { formsOn } from "../support/forms.js";
import { ANY_PORT } from "../support/gateway.js";
import { attachment, multipart, plainPart } from "../support/mime.js";
import { relaying } from "../support/relaying.js";
import { user } from "../support/site.js";
import { WebClient } from "../support/web-client.js";

const [ANN, JAN, LAB] = ["ann", "jan", "lab"].map((name) => `${name}@example.org`);
const site = relaying({
  web: { listen: ANY_PORT },
  policy: {
    thresholds: { suspicious: 0.9999, phishing: 0.9999 },
    userReleaseBelow: 1,
    users: { [JAN]: { language: "de" } },
    exempt: [LAB],
    allow: ["127.0.0.1"],
    rules: [
      { name: "Plans", when: 'attachments.exists(a, a.extension == "dwg")', says: "A plan.", action: "quarantine" },
      { name: "Secret", when: 'subject.contains("secret")', says: "A secret.", release: "administrators" },
      { name: "Host", when: 'links.exists(l, l.url.endsWith("x.example/a/b"))', says: "A link.", action: "quarantine" },
      { name: "Boss", when: '"boss@example.org" in recipients', says: "For the boss.", action: "quarantine" },
      { name: "Pest", when: 'from.domain == "pest.example"', says: "A pest.", action: "reject" },
      {
        name: "Canteen",
        when: 'text.contains("top up your card") && !history.known',
        says: { en: "Our canteen has no cards.", de: "Unsere Kantine hat keine Karten." },
        action: "rewrite",
      },
    ],
  },
});
let admin: WebClient;
beforeAll(async () => {
  const link = new URL((await site.gateway.cli("sign-in")).stdout.trim());
  link.port = String(site.gateway.port("web"));
  admin = await new WebClient(link.origin).signIn(link.href);
});

const letter = (subject: string, content = plainPart("See you on Monday."), from = "pat@plain.example") =>
  Buffer.from(`From: <${from}>\r\nSubject: ${subject}\r\nMIME-Version: 1.0\r\n${content}\r\n`);
const carrying = (...files: string[]) => multipart("mixed", plainPart("As agreed."), ...files);
/** Gives those whom it was delivered to. */
async function send(raw: Buffer, to = [ANN]) {
  site.hop.reset();
  assert.match(await site.gateway.send({ from: "pat@plain.example", to, raw }), /^250/);
  return site.hop.deliveries.flatMap(({ recipients }) => recipients);
}

test("a rule holds a kind of file despite an allow entry, also in an archive or behind many others", async () => {
  const padding = Array.from({ length: 30 }, (_, index) => attachment(`${index}.txt`, "notes"));
  assert.deepEqual(await send(letter("Plain", carrying(...padding))), [ANN]);
  for (const files of [
    [attachment("site.zip", zip({ "a/Site.DWG": "x" }))],
    [...padding, attachment("site.dwg. ", "x")],
  ])
    assert.deepEqual(await send(letter("Drawing", carrying(...files)), [ANN, LAB]), [LAB]);
  assert.match(
    await site.gateway.send({ from: "", to: [ANN], raw: letter("Hi", undefined, "a@pest.example") }),
    /^550/,
  );
});

test("a rule can leave the release to administrators", async () => {
  await send(letter("Secret drawing", carrying(attachment("site.dwg", "x"))));
  await withSession({ config: site.gateway.configFile }, async ({ store, review }) => {
    const [secret, usual] = (await store.quarantine.list({})).items;
    assert.deepEqual(
      [secret.rule, secret.verdict, secret.reasons[0].evidence.text],
      ["site-rule", "suspicious", "A plan."],
    );
    assert.equal((await review.release(user(ANN), secret.id)).status, "needs-administrator");
    assert.equal((await review.release(user(ANN), usual.id)).status, "delivered");
  });
});

test("readers see the rule's sentence in their language, and `scan` sees the rule too", async () => {
  await send(letter("Lunch", plainPart("Please TOP UP\r\nyour ca\u00adrd.")), [JAN]);
  assert.match((await simpleParser(site.hop.deliveries[0].raw)).text, /Unsere Kantine hat keine Karten/);

  const file = `${site.gateway.folder}/message.eml`;
  writeFileSync(
    file,
    letter("Drawing", multipart("mixed", plainPart("Top up your card."), attachment("site.dwg", "x"))),
  );
  assert.match((await site.gateway.cli("scan", file)).stdout, /A plan\. \(Internal rule: Plans\).*Our canteen/s);
  assert.match((await site.gateway.cli("rules", "pest")).stdout, /matches 1 of the last 6 .*a@pest\.example Hi/s);
});

test("padding hides no text, link or file from a rule, and past the limit the message is held", async () => {
  const many = (length: number, make: (index: number) => string) => Array.from({ length }, (_, index) => make(index));
  const names = Object.fromEntries([...many(1300, (index) => `${index}.c`), "z.dwg"].map((name) => [name, ""]));
  const links = many(1100, (index) => `https://h${index}.example/`).join("\r\n");
  assert.deepEqual(await send(letter("Links", plainPart(links))), [ANN]);
  assert.deepEqual(await send(letter("Links", plainPart(`${links}\r\nhttps://x.example/a/b`))), []);
  assert.deepEqual(await send(letter("Files", carrying(attachment("site.zip", zip(names))))), []);
  await send(letter("Text", plainPart(`${"See you on Monday.\r\n".repeat(6000)}Top up your card.`)));
  assert.match((await simpleParser(site.hop.deliveries[0].raw)).text, /Our canteen has no cards/);

  const reader = new ContentsReader({ text: true });
  const message = { text: "x".repeat(10_000_001), documents: [] };
  assert.throws(() => reader.contentsOf(message), UnreadableMessageError);
});

test("an extension gets round no rule about a recipient", async () => {
  assert.deepEqual(await send(letter("Hello"), ["Boss+x@example.org"]), []);
});

test("a rule is previewed, saved, changed and deleted in the pages, and the next message proves each", async () => {
  const lure = letter("<b>Parking</b> fine");
  assert.deepEqual(await send(lure), [ANN]);
  const formOn = ({ body }, action = "/rules") => formsOn(body, action)[0];
  const typed = { name: "Parking", when: 'subject.contains("parking")', says: "A known lure.", weight: "0,5" };
  const wrong = await admin.post("/rules", { ...typed, when: "subjet == 1" });
  assert.deepEqual([wrong.status, /line 1, column 1.*subjet == 1/s.test(wrong.text)], [400, true]);

  const previewed = await admin.post("/rules", { ...typed, action: "quarantine", save: "yes" });
  assert.match(previewed.text, /It matches 1 of the last.*<b>Parking<\/b> fine/s);
  assert.deepEqual(await send(lure), [ANN], "not saved before it was previewed");
  await admin.post("/rules", { ...formOn(previewed), save: "yes" });
  assert.deepEqual(await send(lure), []);
  assert.match((await admin.post("/check", { message: new Blob([lure]) })).text, /A known lure/);
  assert.match((await admin.post("/rules", typed)).text, /Another rule is called "Parking"/);

  await admin.post("/rules", {
    ...formOn(await admin.get("/rules/edit?name=Parking")),
    weight: "",
    action: "tag",
    save: "yes",
  });
  await send(lure);
  assert.match(site.hop.deliveries[0].raw.toString(), /^Subject: \[Suspicious\]/m);

  await admin.post("/rules/delete", formOn(await admin.get("/rules"), "/rules/delete"));
  await send(lure);
  assert.match(site.hop.deliveries[0].raw.toString(), /^Subject: <b>/m);
  assert.match((await admin.get("/audit")).text, /delete-rule.*save-rule/s);
});
