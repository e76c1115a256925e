// Mail to the report address, through a running proxy.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { loadConfig } from "../../src/config/load-config.js";
import { openStore } from "../../src/store/store.js";
import { compose } from "../support/compose.js";
import { attaching } from "../support/forwards.js";
import { Gateway } from "../support/gateway.js";
import { FakeNextHop } from "../support/next-hop.js";
import { until } from "../support/until.js";

const [ANN, DESK, INSIDE] = ["ann@example.org", "phishing@example.org", "127.0.0.3"];
const hop = await FakeNextHop.start();
const gateway = await Gateway.start({
  relay: { to: hop.address },
  reportAddress: DESK,
  ownNetworks: [INSIDE],
  policy: { monitorOnly: true },
});
const store = await openStore(loadConfig(gateway.configFile, {}));
afterAll(() => Promise.all([store.close().then(() => gateway.stop()), hop.stop()]));

let serial = 0;
async function delivered(to = ANN, messageId = `<m${++serial}@one.example>`) {
  const [from, subject] = [`desk${++serial}@one.example`, `Überweisung ${serial}!`];
  const text = `Open https://one.example/${serial}`;
  await gateway.send({ from, to: [to], raw: compose({ from, subject, text, more: [`Message-ID: ${messageId}`] }) });
  const copy = hop.deliveries.findLast(({ raw }) => raw.includes(from))?.raw.toString("latin1") ?? "";
  return { from, subject, text, messageId, copy, id: /^X-Mailweir-ID: (\w+)/m.exec(copy)?.[1] };
}

/** Gives the originals of the reports that it made, and who was sent the forward itself. */
async function forward(raw: Buffer, { from = ANN, to = [DESK], localAddress = INSIDE } = {}) {
  const mark = `X-Serial: ${++serial};\r\n`;
  const before = (await store.reports.list({})).items.length;
  const client = await gateway.connect({ localAddress });
  assert.match(
    await client.send({ from, to, raw: Buffer.concat([Buffer.from(mark), raw]) }).finally(() => client.close()),
    /^250 /,
  );
  const made = (await store.reports.list({})).items.reverse().slice(before);
  return [
    made.map(({ logId }) => logId),
    hop.deliveries.flatMap(({ raw, recipients }) => (raw.includes(mark) ? recipients : [])),
  ];
}

test("each attached message is found by our ID, or without it, and the forward goes no further", async () => {
  const [one, two] = [await delivered(), await delivered()];
  const raw = attaching(ANN, [
    one.copy,
    two.copy.replace(/^X-Mailweir-ID.*\r\n/m, ""),
    "Subject: Elsewhere\r\n\r\nHello",
  ]);
  assert.deepEqual(await forward(raw), [[one.id, two.id, null], []]);
  assert.equal((await store.reports.about([one.id]))[0].note, "Is this real?");
  await until(
    "thanks",
    () =>
      hop.deliveries.filter(({ recipients, raw }) => recipients[0] === ANN && raw.includes("Thank you")).length === 3,
  );
});

test("an inline forward is found by what it quotes or refers to, in any language", async () => {
  const [one, two, three] = [await delivered(), await delivered(), await delivered("bob@example.org")];
  const quoting = ({ from, subject, text }: typeof one) =>
    compose({
      from: ANN,
      subject: "Bitte prüfen",
      html: `<b>Von:</b> &lt;${from}&gt;<br><b>Betreff:</b> ${subject}<p>${text}`,
    });
  assert.deepEqual(await forward(quoting(one)), [[one.id], []]);
  const referring = compose({
    from: ANN,
    subject: `TR: ${two.subject}`,
    text: "?",
    more: [`References: ${two.messageId}`],
  });
  assert.deepEqual(await forward(referring), [[two.id], []]);
  assert.deepEqual(await forward(quoting(three)), [[null], []]);
});

test("a phish that takes the Message-ID or the ID of honest mail does not get that mail reported", async () => {
  const honest = await delivered();
  const phish = await delivered(ANN, honest.messageId);
  const other = await delivered();
  assert.deepEqual(await forward(attaching(ANN, [phish.copy.replace(phish.id, other.id)])), [[phish.id], []]);
});

test("a phish that carries honest mail as an attachment is still reported", async () => {
  const [honest, phish] = [await delivered(), await delivered()];
  const quoted = `From: ${phish.from}\r\n\r\n${phish.text}`;
  assert.deepEqual(await forward(attaching(ANN, [honest.copy], quoted)), [[phish.id, honest.id], []]);
});

test("mail to the report address from outside, or from no user, is ordinary mail, as is a copy to a colleague", async () => {
  const { id, copy } = await delivered();
  const raw = attaching(ANN, [copy]);
  assert.deepEqual(await forward(raw, { localAddress: "127.0.0.1" }), [[], [DESK]]);
  assert.deepEqual(await forward(raw, { from: "ann@elsewhere.example" }), [[], [DESK]]);
  assert.deepEqual(await forward(raw, { from: "" }), [[], [DESK]]);
  assert.deepEqual(await forward(raw, { to: [DESK, "bob@example.org"] }), [[id], [DESK, "bob@example.org"]]);
});
