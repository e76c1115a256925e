// From a trial to enforcing, in Chromium, with Debian's Postfix and a sender whom SPF vouches for.
// All mail for wary@ is suspicious, so no test rests on a score.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { assertAccessible, launchBrowser, newPage, press } from "../support/browser.js";
import { install, OUTSIDE, startZone } from "../support/installed.js";
import { sample } from "../support/samples.js";
import { until } from "../support/until.js";

const FORGER = { address: "198.51.100.9", name: "forger.example" };
const dns = await startZone();
const [browser, site] = await Promise.all([launchBrowser(), install("milter", dns.address)]);
afterAll(() => Promise.all([browser.close(), site.stop(), dns.close()]));

async function copiesOf(subject: string): Promise<number> {
  await site.postfix.settled();
  return site.postfix.copies("wary", subject).length;
}

/** Gives how many copies have reached the mailbox. */
async function send(subject: string, client = OUTSIDE): Promise<number> {
  const mail = { from: "news@supplier.example", to: ["wary@example.org"], raw: sample("clean", subject) };
  assert.match(await site.send(mail, client), /^250 /);
  return copiesOf(subject);
}

test("a trial, then release, not phishing and allowing, each proved by the next message", async (t) => {
  const page = await newPage(browser, t);
  page.on("dialog", (dialog) => dialog.accept());
  const open = (path: string) => page.goto(site.gateway.addresses.web + path);
  const told = async () => (await page.getByRole("status").textContent()) ?? "";
  async function follow(list: string, subject: string): Promise<void> {
    await open(list);
    await page.getByRole("link", { name: subject }).click();
    await page.getByRole("heading", { name: subject }).waitFor();
  }

  await open("/settings?scope=wary@example.org");
  await page.goto((await site.cli("sign-in")).stdout.trim());
  await page.getByRole("button", { name: "Sign in" }).dblclick();
  await page.getByLabel("Suspicious mail").selectOption("quarantine");
  await page.getByLabel("Mode").selectOption("true");
  await press(page, "Save");

  assert.equal(await send("In the trial"), 1);
  await until("its entry", () => site.gateway.log.some(({ msg }) => msg === "message"));
  await follow("/trial", "In the trial");
  assert.match((await page.frameLocator("iframe").locator("body").textContent()) ?? "", /\w{4}/);
  await assertAccessible(page);
  await open("/trial");
  await assertAccessible(page);
  await press(page, "Start enforcing for wary@example.org");

  assert.equal(await send("To release"), 0);
  await open("/quarantine");
  await page.setViewportSize({ width: 360, height: 640 });
  await page.getByRole("checkbox", { name: "To release" }).check();
  await page.keyboard.press("Enter");
  assert.ok(((await page.locator(".bulk").boundingBox())?.height ?? 640) < 80, "the buttons leave the list in sight");
  assert.equal(await send("Mistaken"), 0, "Enter released nothing, and nothing was learnt");
  assert.equal(await copiesOf("To release"), 0);
  await press(page, "Release");
  assert.match(await told(), /Messages released: 1\./);
  assert.equal(await copiesOf("To release"), 1);

  await follow("/quarantine", "Mistaken");
  await press(page, "Release as not phishing");
  assert.equal((await told()).trim(), "Released as not phishing: 1.");
  assert.deepEqual([await copiesOf("Mistaken"), await send("Similar"), await send("Forged", FORGER)], [1, 1, 0]);

  await open("/lists/feedback");
  await press(page, "Forget");
  assert.equal(await send("Forgotten"), 0);
  await follow("/quarantine", "Forgotten");
  await press(page, "Allow sender");
  assert.equal((await told()).trim(), "Senders allowed: 1.");
  assert.deepEqual([await send("Allowed"), await send("Forged again", FORGER)], [1, 0]);
});
