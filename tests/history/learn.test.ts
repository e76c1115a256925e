import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { startDnsStub } from "../support/dns-stub.js";
import { Gateway } from "../support/gateway.js";
import { addressOf, bill, letter, MARIA, mbox, OTHER_IBAN, pastMail, USUAL_IBAN } from "./firm.js";

test("learn fills the history beside a running gateway, once, and scan reads it", async (t) => {
  const dns = await startDnsStub();
  const gateway = await Gateway.start({ dns: { servers: [dns.address] } });
  t.onTestFinished(() => Promise.all([gateway.stop(), dns.close()]));
  const { sent, received } = await pastMail();
  const path = (name) => join(gateway.folder, name);
  for (const folder of ["", ".Sent", ".Junk"])
    for (const part of ["cur", "new"]) mkdirSync(path(`old/${folder}/${part}`), { recursive: true });
  for (const [index, raw] of sent.entries()) writeFileSync(path(`old/.Sent/cur/${index}`), raw);
  writeFileSync(path("old/.Junk/cur/1"), await letter({ from: "x@junk.example", text: "Hello." }));
  writeFileSync(
    path("inbox.mbox"),
    mbox([...received, await letter({ from: "unanswered@other.example", text: "Hello." })]),
  );
  writeFileSync(path("fraud.eml"), await letter({ text: bill(OTHER_IBAN) }));
  const learn = async (...more) =>
    (await gateway.cli("learn", "--sent", path("old/.Sent"), "--received", path("old"), path("inbox.mbox"), ...more))
      .stdout;

  assert.match(
    await learn(),
    /^Learnt from 3 sent messages and 5 received messages\.\nLeft out 1 message: neither.*\n\d+ records of/,
  );
  assert.match(await learn(), /The history did not change/);
  assert.match(await learn("--trust-auth", "mx.example.org"), /and 6 received messages/);

  const scanned = async (...more) =>
    JSON.parse((await gateway.cli("scan", "--json", path("fraud.eml"), ...more)).stdout);
  assert.equal((await scanned()).verdict, "clean");
  assert.match(
    (await scanned("--history")).reasons[0].text,
    /account ending in 4300 is not one that larkspur-cartons\.example/,
  );
  for (const iban of [USUAL_IBAN, OTHER_IBAN])
    await gateway.send({ from: addressOf(MARIA), raw: await letter({ text: bill(iban) }) });
  await gateway.logged(({ reasons }) => reasons?.includes("changed-bank-details"));
  assert.deepEqual(
    gateway.log.flatMap(({ verdict }) => verdict ?? []),
    ["clean", "suspicious"],
  );

  assert.match((await gateway.cli("learn", "--sent", path("nowhere"))).stderr, /there is no file or folder/);
});
