// The pages in Chromium, against the built gateway. The thresholds make all mail suspicious, so no test rests on a score.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { simpleParser } from "mailparser";
import type { Page } from "playwright-core";
import { afterAll, test } from "vitest";
import { withSession } from "../../src/cli/quarantine/session.js";
import { JOBS } from "../../src/jobs/jobs.js";
import { Passes } from "../../src/store/access/passes.js";
import { DAY_MS } from "../../src/time.js";
import { reportLinks } from "../../src/web/access/links.js";
import { assertAccessible, launchBrowser, newPage, press } from "../support/browser.js";
import { freePort } from "../support/free-port.js";
import { relaying } from "../support/relaying.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";

const visits: (string | undefined)[] = [];
const landing = createServer((request, response) => {
  visits.push(request.url);
  response.end("The sender's site");
});
await once(landing.listen(0, "127.0.0.1"), "listening");
const landingUrl = `http://127.0.0.1:${(landing.address() as AddressInfo).port}`;
const publicUrl = `http://127.0.0.1:${await freePort()}`;

const browser = await launchBrowser();
afterAll(() => Promise.all([browser.close(), landing.close()]));
const site = relaying({
  web: { listen: new URL(publicUrl).host, publicUrl },
  policy: {
    thresholds: { suspicious: 0, phishing: 1 },
    userReleaseBelow: 1,
    users: { "ann@example.org": { actions: { suspicious: "quarantine" } } },
    allow: ["supplier.example"],
  },
});

const RISKY = [
  "From: Supplier <billing@supplier.example>\r\nSubject: <script>alert(1)</script> Invoice\r\nContent-Type: text/html\r\n",
  `<p>Please confirm your payment details today.</p><a href="${landingUrl}/invoice?id=7">See the invoice</a>`,
  `<img src="${landingUrl}/pixel"><script>fetch("${landingUrl}/script")</script><p style="background:url(${landingUrl}/style)">Thanks\r\n`,
].join("\r\n");

async function asAdministrator(page: Page): Promise<Page> {
  await page.goto((await site.gateway.cli("sign-in")).stdout.trim());
  await press(page, "Sign in");
  return page;
}

test("from SMTP to report mail, sign-in, review, release and delivery", async (t) => {
  assert.match(await site.gateway.send({ to: ["ann@example.org"], raw: RISKY }), /^250/);
  // Another node runs the reports of the day after tomorrow.
  await withSession({ config: site.gateway.configFile }, async (node) => {
    const links = (user: string) => reportLinks(new Passes(node.store), publicUrl, user);
    await JOBS.reports.run({ ...node, links }, Date.now() + 2 * DAY_MS);
  });
  const report = await simpleParser((await until("the report", () => site.hop.deliveries[0])).raw);

  const page = await newPage(browser, t);
  await page.goto(
    (await page
      .setContent(report.html || "")
      .then(() => page.locator('a[href*="quarantine%2F"]').getAttribute("href"))) ?? "",
  );
  await assertAccessible(page);
  await press(page, "Sign in");
  assert.equal(await page.locator("h1").textContent(), "<script>alert(1)</script> Invoice");
  await page.frameLocator("iframe").getByText("See the invoice").click();
  await assertAccessible(page);

  await page.getByRole("link", { name: "Preferences" }).click();
  await page.getByLabel("Time zone").waitFor();
  await assertAccessible(page);
  await page.goto(publicUrl);
  await assertAccessible(page);
  assert.ok(await page.getByRole("button", { name: "Release", exact: true }).isDisabled());
  for (const key of ["j", "x"]) await page.keyboard.press(key);

  await press(page, "Release");
  assert.match((await page.getByRole("status").textContent()) ?? "", /Messages released: 1/);
  assert.deepEqual(site.hop.deliveries[1].recipients, ["ann@example.org"]);
  const released = await simpleParser(site.hop.deliveries[1].raw);
  assert.match(released.html || "", /confirm your payment details today.*href="[^"]*\/click\//s);
  assert.deepEqual(visits, [], "the preview loaded nothing and led nowhere");

  await press(page, "Sign out");
  await assertAccessible(page);
});

test("a rewritten link leads to the click page, and from there to its target", async (t) => {
  await site.gateway.send({ to: ["bob@example.org"], raw: RISKY });
  const page = await newPage(browser, t);
  await page.goto(
    /href="(.*?)">See the invoice/.exec((await simpleParser(site.hop.deliveries[0].raw)).html || "")?.[1] ?? "",
  );
  assert.equal(await page.locator(".target .address").textContent(), `${landingUrl}/invoice?id=7`);
  await assertAccessible(page);
  assert.deepEqual(visits, []);
  await press(page, "Go to the site");
  assert.equal(page.url(), `${landingUrl}/invoice?id=7`);
});

test("a threshold is previewed and changed without any script, and the next message obeys it", async (t) => {
  await site.gateway.send({ to: ["cy@example.org"], raw: sample("clean", "Before") });
  const page = await asAdministrator(await newPage(browser, t, { javaScriptEnabled: false }));
  await page.getByRole("link", { name: "Thresholds" }).click();
  await page.getByLabel("Domain or address").fill("cy@example.org");
  await press(page, "Open");
  await page.getByLabel("Phishing from a risk of").fill("0");
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  assert.match((await page.getByRole("status").textContent()) ?? "", /1 of 1 recent messages would change outcome/);
  await press(page, "Save");
  await page.getByText("Set here").waitFor();
  await site.gateway.send({ to: ["cy@example.org"], raw: sample("clean", "After") });
  assert.deepEqual(
    (await site.gateway.held()).map(({ subject }) => subject),
    ["After"],
  );
  assert.equal(site.hop.deliveries.length, 1);
});

test("axe-core finds nothing on the administrators' pages", async (t) => {
  await site.gateway.send({ to: ["ann@example.org"], raw: sample("phishing") });
  const page = await asAdministrator(await newPage(browser, t));
  for (const path of [
    "overview",
    "clicks",
    "settings",
    "lists",
    "lists/people",
    "lists/feedback",
    "access",
    "audit",
    "log",
    "quarantine",
    "check",
  ]) {
    await page.goto(`${publicUrl}/${path}`);
    await assertAccessible(page);
    if (path !== "log" && path !== "quarantine") continue;
    await page.goto(publicUrl + (await page.locator("a.subject").first().getAttribute("href")));
    await assertAccessible(page);
  }
  await page
    .getByLabel("Drop an .eml file here")
    .setInputFiles({ name: "a.eml", mimeType: "message/rfc822", buffer: sample("phishing") });
  await page.getByText("Your account has been limited").first().waitFor();
  await assertAccessible(page);
});
