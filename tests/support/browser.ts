// Chromium from PATH, kept to loopback, with axe-core to judge its pages.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import type { TestContext } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchBrowser(): Promise<Browser> {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = candidates.find((path) => existsSync(path));
  assert.ok(executablePath, "these tests need chromium on PATH");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** On a desktop in light and on a phone in dark: axe-core finds nothing, and the page does not scroll sideways. */
export async function assertAccessible(page: Page): Promise<void> {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["dark", 360],
    ["light", 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    // The preview's frame holds the sender's markup, and runs no script.
    const { violations }: axe.AxeResults = await page.evaluate(
      "axe.run({ iframes: false, resultTypes: ['violations'] })",
    );
    const where = `${new URL(page.url()).pathname} in ${colorScheme}`;
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
      where,
    );
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, where);
  }
}

export async function newPage(browser: Browser, t: TestContext, options = {}): Promise<Page> {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => void (/Content Security Policy/.test(line.text()) && faults.push(line.text())));
  t.onTestFinished(() => page.close().then(() => assert.deepEqual(faults, [])));
  return page;
}

export async function press(page: Page, name: string): Promise<void> {
  const button = page.getByRole("button", { name, exact: true });
  // The load that is waited for must be the next page's, not that of the page with the button.
  await button.waitFor();
  await page.waitForLoadState();
  await Promise.all([page.waitForEvent("load"), button.click()]);
}
