// Mailweir's milter in a chain with Debian's Rspamd, which Postfix had before.
import assert from "node:assert/strict";
import { test } from "vitest";
import { dkimSigned } from "../support/dkim-key.js";
import { install, startZone } from "../support/installed.js";
import { startRspamd } from "../support/rspamd.js";
import { sample } from "../support/samples.js";

test("Rspamd stays in the chain, and verifies mail before Mailweir edits it", async (t) => {
  const dns = await startZone();
  t.onTestFinished(() => dns.close());
  const rspamd = await startRspamd(dns.address);
  t.onTestFinished(() => rspamd.stop());
  const { postfix, gateway, send, doctor, stop } = await install("milter", dns.address, [
    `smtpd_milters = ${rspamd.milter}`,
    "enable_original_recipient = no",
    "virtual_alias_maps = inline:{ {crew@example.org = you@example.org, bold@example.org} }",
  ]);
  t.onTestFinished(stop);

  const raw = await dkimSigned(sample("clean", "in a chain").toString(), "supplier.example");
  assert.match(await send({ raw, to: ["wary@example.org"] }), /^250 /);
  assert.match(await send({ raw: sample("phishing", "lure in a chain") }), /^250 /);
  await postfix.settled();
  const [copy] = postfix.copies("wary", "in a chain");
  assert.match(copy, /^Subject: \[Suspicious\] in a chain/m);
  assert.match(copy, /^Authentication-Results: mx\.example\.org;\s+dkim=pass/m);
  assert.match(copy, /^Authentication-Results: mailweir\.mx\.example\.org;/m);
  assert.deepEqual(postfix.copies("you", "in a chain"), []);
  assert.equal((await gateway.held()).length, 1);

  // Without original recipients, Postfix would make one recipient of a member who is also addressed directly.
  for (const to of [
    ["crew@example.org", "bold@example.org"],
    ["bold@example.org", "crew@example.org"],
  ]) {
    assert.match(await send({ raw: sample("phishing", `${to[0]} first`), to }), /^250 /);
    await postfix.settled();
    const counts = ["bold", "you"].map((mailbox) => postfix.copies(mailbox, `${to[0]} first`).length);
    assert.deepEqual(counts, [1, 0]);
  }

  assert.match(
    (await doctor("--no-message")).stdout,
    new RegExp(`^ok +milter order +${rspamd.milter}, then Mailweir`, "m"),
  );
  await postfix.shell(`postconf 'mailweir_smtpd_milters = $mailweir_milter, ${rspamd.milter}'`);
  assert.match((await doctor("--no-message")).stdout, /after Mailweir has edited it\n +Fix: .*move it before Mailweir/);
});
