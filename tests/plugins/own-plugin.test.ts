import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { installedPath } from "../../src/installation.js";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { attachment, mail, multipart, plainPart } from "../support/mime.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-plugins-"));
afterAll(() => rmSync(folder, { recursive: true }));
const message = readMessage(mail(multipart("mixed", plainPart("Our IBAN has changed"), attachment("a.exe", "x"))));
let modules = 0;

function load(source, options = {}, timeLimit = 60_000) {
  const module = join(folder, `plugin-${modules++}.mjs`);
  writeFileSync(module, source);
  return loadPlugins({ modules: [{ module, options }], disabled: ["risky-files"], timeLimit });
}

test("the example in the manual works", async () => {
  const [, source] = /```js\n(.*?)```/s.exec(readFileSync(installedPath("docs", "plugins.md"), "utf8"));
  const { reasons } = await (await load(source, { words: ["iban"] })).inspect(message);
  assert.deepEqual(
    reasons.map(({ code, weight }) => [code, weight]),
    [["plugin", 3]],
  );
});

test("a plugin that fails or hangs on a file leaves it reported as not read", async () => {
  for (const [body, cause] of [
    ["throw new Error('no')", "damaged"],
    ["return new Promise(() => {})", "limit"],
  ]) {
    const { unread } = await (await load(`export default () => ({ inspectFile() { ${body} } })`, {}, 500)).inspect(
      message,
    );
    assert.deepEqual([unread.filename, unread.cause], ["a.exe", cause]);
  }
});

test("a plugin that fails on the message, or gives no weight, fails the scan", async () => {
  for (const body of [
    "throw new Error('no')",
    "report.reason({ code: 'plugin', evidence: { plugin: 'a', text: 'b' } })",
  ]) {
    await assert.rejects(
      (await load(`export default () => ({ inspectMessage(report) { ${body} } })`)).inspect(message),
    );
  }
});

test("a module that cannot be used stops the start, and says why", async () => {
  const refusal = (pattern) => ({ name: "UserError", message: pattern });
  await assert.rejects(loadPlugins({ modules: [{ module: join(folder, "none.mjs") }] }), refusal(/no plugin at/));
  await assert.rejects(load("export const a = 1"), refusal(/function as its default/));
  await assert.rejects(load("export default () => ({ inspect() {} })"), refusal(/inspectMessage/));
  await assert.rejects(load("export default () => { throw new Error('bad option') }"), refusal(/bad option/));
});

test("the bundled plugins import nothing private", () => {
  const root = installedPath("plugins");
  const sources = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const imports = sources.flatMap((name) => readFileSync(join(root, name), "utf8").match(/"\.\.\/[^"]*"/g) ?? []);
  const outside = imports.filter((path) => path.startsWith('"../../'));
  assert.deepEqual([...new Set(outside)], ['"../../src/plugins/api.js"']);
});
