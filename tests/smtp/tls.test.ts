import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { makeCertificate } from "../support/certificate.js";
import { ANY_PORT } from "../support/gateway.js";
import { relaying } from "../support/relaying.js";
import { sample } from "../support/samples.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
const tls = makeCertificate(folder, "old");
const site = relaying({ smtp: { listen: ANY_PORT, tls } });
afterAll(() => rmSync(folder, { recursive: true }));

async function servedName() {
  const client = await site.gateway.connect();
  const name = (await client.startTls()).getPeerCertificate().subject.CN;
  client.close();
  return name;
}

test("mail passes over STARTTLS, and nothing said before it counts", async () => {
  const client = await site.gateway.connect();
  await client.say("MAIL FROM:<injected@a.example>");
  await client.say("RCPT TO:<injected@example.org>");
  await client.startTls();
  assert.match(await client.send({ raw: sample("clean") }), /^250/);
  assert.deepEqual(site.hop.deliveries[0].recipients, ["you@example.org"]);
  assert.match(site.hop.deliveries[0].raw.toString(), /with ESMTPS id/);
  client.close();
});

test("a renewed certificate is served without a restart, but not before its key is there", async () => {
  const renewed = makeCertificate(folder, "new");
  copyFileSync(renewed.cert, tls.cert);
  assert.equal(await servedName(), "old");
  writeFileSync(tls.key, "");
  assert.equal(await servedName(), "old");
  copyFileSync(renewed.key, tls.key);
  assert.equal(await servedName(), "new");
});
