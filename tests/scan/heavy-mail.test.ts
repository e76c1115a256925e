// Heavy mail, unread files and faults of the installation, through a running gateway.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simpleParser } from "mailparser";
import sharp from "sharp";
import { afterAll, test, vi } from "vitest";
import { packed } from "../support/containers.js";
import { endlessPdf, pdf, pdfJpeg, pdfOfPages } from "../support/documents.js";
import { ANY_PORT, Gateway } from "../support/gateway.js";
import { MilterClient } from "../support/milter-client.js";
import { mail, plainPart } from "../support/mime.js";
import { FakeNextHop } from "../support/next-hop.js";
import { lockedPdf, pictureOfText, scanOf } from "../support/pictures.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";
import { WebClient } from "../support/web-client.js";
import { attached } from "../support/wrappings.js";

const ADMIN = "admin@example.org";
const hop = await FakeNextHop.start();
const USUAL = { milter: { listen: ANY_PORT }, relay: { to: hop.address }, admins: [ADMIN] };
const HOLDS_SUSPICIOUS = { actions: { suspicious: "quarantine" } };
const gateway = await Gateway.start({ ...USUAL, web: { listen: ANY_PORT }, policy: HOLDS_SUSPICIOUS });
afterAll(() => Promise.all([gateway.stop(), hop.stop()]));

async function send(raw: Buffer, to = gateway) {
  const client = await MilterClient.connect(to.addresses.milter);
  const sent = await client.send({ raw });
  client.socket.end();
  const { headers, subject } = await simpleParser(sent.raw ?? "");
  const header = (name: string) => String(headers.get(`x-mailweir-${name}`) ?? "");
  const verdict = header("verdict").split(";")[0];
  return { answer: sent.answer, verdict, subject, notRead: header("not-read"), id: header("id") };
}

test("a report with eight large photographs is clean", async () => {
  const photo = await sharp({ create: { width: 6000, height: 4000, channels: 3, background: "#486" } })
    .jpeg({ optimiseCoding: false })
    .toBuffer();
  const page = { content: "480 0 0 320 60 60 cm /X Do", extra: pdfJpeg(photo, 6000, 4000) };
  const { answer, verdict } = await send(mail(attached("report.pdf", pdfOfPages(Array(8).fill(page)))));
  assert.deepEqual([answer, verdict], ["accept", "clean"]);
});

test("of thirty scans at once none is deferred, and small mail passes them", async () => {
  const scan = await scanOf(pictureOfText("The crates arrive on Monday. ".repeat(20), { scale: 2, heightPt: 842 }));
  const scans = Array.from({ length: 30 }, () => send(mail(attached("scan.pdf", scan, "As agreed."))));
  await Promise.race(scans);
  const small = send(sample("clean"));
  assert.equal(await Promise.race([small.then(() => "small"), Promise.all(scans)]), "small");
  for (const { answer, verdict } of await Promise.all(scans)) assert.deepEqual([answer, verdict], ["accept", "clean"]);
});

test("a stranger's unread file is tagged though the site holds suspicious mail, and is named in header, log and page", async () => {
  const locked = await packed("a.7z", { "a.html": "x" }, "-psecret", "-mhe");
  const { answer, verdict, subject, notRead, id } = await send(mail(attached("papers.7z", locked)));
  assert.deepEqual([answer, verdict], ["accept", "suspicious"]);
  assert.match(subject, /^\[.+\] Hello$/);
  assert.match(notRead, /"papers\.7z".*has a password/);
  assert.ok((await gateway.logged(({ logId }) => logId === id)).reasons.includes("attachment-not-read"));
  const [link] = /http\S+/.exec((await gateway.cli("sign-in", ADMIN)).stdout);
  const admin = await new WebClient(gateway.addresses.web.replace(/\/$/, "")).signIn(link);
  await until("the page", async () => (await admin.get(`/log/${id}`)).text.includes(notRead));
});

test("a payslip with a password stays clean, and is said to be unread", async () => {
  const { verdict, subject, notRead } = await send(mail(attached("payslip.pdf", lockedPdf(pdf({}), "19900101"))));
  assert.deepEqual([verdict, subject], ["clean", "Hello"]);
  assert.match(notRead, /"payslip\.pdf".*has a password/);
});

test("a PDF that never ends is tagged, not held, and the next one is read", async (t) => {
  // A gateway of its own, as honest scans need more than this short limit on a slow processor.
  const site = await Gateway.start({ ...USUAL, plugins: { timeLimit: "2s" }, policy: HOLDS_SUSPICIOUS });
  t.onTestFinished(() => site.stop());
  const endless = await send(mail(attached("plan.pdf", endlessPdf())), site);
  assert.deepEqual([endless.answer, endless.verdict], ["accept", "suspicious"]);
  assert.match(endless.notRead, /too large or too complex/);
  const next = await send(mail(attached("bill.pdf", pdf({}))), site);
  assert.deepEqual([next.verdict, next.notRead], ["clean", ""]);
});

test("without sharp and with a spoilt block list, mail flows, the last list holds, and alerts and doctor say so", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  const [list, preload] = [join(folder, "feed.txt"), join(folder, "old-processor.cjs")];
  writeFileSync(list, "evil.example\n");
  writeFileSync(
    preload,
    `const { dlopen } = process;
    process.dlopen = (module, path, ...rest) => {
      if (path.includes("sharp")) throw new Error("Unsupported CPU");
      return dlopen(module, path, ...rest);
    };`,
  );
  vi.stubEnv("NODE_OPTIONS", `--require ${preload}`);
  const site = await Gateway.start({ ...USUAL, plugins: { blockLists: [list] } });
  t.onTestFinished(async () => {
    vi.unstubAllEnvs();
    await site.stop();
    rmSync(folder, { recursive: true });
  });
  const listed = mail(plainPart("The agenda is at https://evil.example/agenda"));
  await until("a copy of the list", async () => {
    await send(listed, site);
    return existsSync(join(site.folder, "data", "block-lists"));
  });
  site.process.kill();
  await site.exited;
  writeFileSync(list, "<html><h1>502 Bad Gateway</h1></html>");
  await site.run();

  assert.equal((await send(listed, site)).answer, "discard");
  const { answer, verdict, notRead } = await send(
    mail(attached("a.png", await pictureOfText("Hi").png().toBuffer())),
    site,
  );
  assert.deepEqual([answer, verdict], ["accept", "clean"]);
  assert.match(notRead, /out of order/);
  const { stdout, code } = await site.cli("doctor");
  assert.equal(code, 1);
  for (const fault of [/sharp/, /feed\.txt/]) {
    assert.match(stdout, fault);
    await until("an alert", () =>
      hop.deliveries.some(({ raw, recipients }) => recipients[0] === ADMIN && fault.test(raw)),
    );
  }
});
