import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, test, vi } from "vitest";
import { BlockList } from "../../plugins/block-list/list.js";
import { readMessage } from "../../src/mail/read-message.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { mail, plainPart } from "../support/mime.js";

const folder = mkdtempSync(join(tmpdir(), "mailweir-lists-"));
afterAll(() => rmSync(folder, { recursive: true }));
const file = join(folder, "list.txt");
const PAGE = "https://evil.example/login";

async function load(content) {
  writeFileSync(file, content);
  const plugins = await loadPlugins({ blockLists: [file] });
  return { plugins, blocks: (url) => plugins.inspectUrl(url).length > 0 };
}

for (const [format, content] of Object.entries({
  "plain addresses": `# feed\n\n${PAGE}\nhttp://other.example/a,b`,
  "hosts with a title, a BOM and CRLF": "\ufeffBlocked sites\r\n  EVIL.example  # seen twice\r\n",
  "a hosts file": "127.0.0.1 localhost\n::1 ip6-localhost\n0.0.0.0 0.0.0.0\n0.0.0.0\ta.example evil.example",
  Adblock: "[Adblock Plus]\n! note\n||evil.example^\n@@||lists.example^",
  "defanged addresses": "hxxps://evil[.]example/login",
  "PhishTank CSV": `phish_id,url,phish_detail_url\n1,"${PAGE}",https://lists.example/\n`,
  "URLhaus CSV": `#####\n# Terms: https://lists.example/\n# id,dateadded,url,urlhaus_link\n"1","2027-01-01 10:00","${PAGE}","https://lists.example/"\n`,
  "CSV with semicolons": `Report\nURL;Source\n${PAGE};https://lists.example/\n;\n`,
  "CSV without a header": `"1","${PAGE}","https://lists.example/"`,
  JSON: JSON.stringify([{ url: PAGE, phish_detail_url: "https://lists.example/" }]),
  "one minified JSON object": JSON.stringify({ url: "https://lists.example/", data: { urls: [PAGE] } }),
  "JSON records by their number": JSON.stringify({ 17: [{ url: PAGE, link: "https://lists.example/" }] }),
  "JSON below a comment": `# Updated hourly\n${JSON.stringify([{ url: PAGE }])}`,
  "JSON keyed by host": JSON.stringify({ "evil.example": { seen: 1 } }),
  "JSON with sites that are allowed": JSON.stringify({ whitelist: ["lists.example"], blacklist: ["evil.example"] }),
  "JSON lines": `{"url":"http://a.example/x"}\n{"URL":"${PAGE}"}\n`,
  "UTF-16": Buffer.from(`\ufeff${PAGE}\r\n`, "utf16le"),
})) {
  test(`reads ${format}`, async () => {
    const { blocks } = await load(content);
    assert.deepEqual([PAGE, "https://lists.example/", "https://notevil.example/login"].map(blocks), [
      true,
      false,
      false,
    ]);
  });
}

test("a host blocks its subdomains, and an address only its page", async () => {
  const { blocks } = await load(
    "bücher.example\nhttp://shared.example/a/\nhttps://forms.example/f?id=1\nhttps://site.example/\nhttps://google.com/url?q=https://good.example/",
  );
  for (const url of [
    "https://a.xn--bcher-kva.example/x",
    "https://www.shared.example/a?x#y",
    "https://forms.example/f?id=1",
    "https://forms.example/f?id=1&utm=2",
    "http://site.example/x",
  ])
    assert.ok(blocks(url), url);
  for (const url of [
    "https://shared.example/ab",
    "https://forms.example/f?id=12",
    "https://a.site.example/",
    "https://good.example/x",
    "https://good.example/",
  ])
    assert.ok(!blocks(url), url);
});

test("a bare number is no host", () => {
  assert.equal(new BlockList(["404", "2130706433", "192.0.2.1"]).size, 1);
});

test("a CSV file with only its header is an empty list", async () => {
  assert.equal((await load("id,url\n")).blocks(PAGE), false);
});

test("a blocked link behind a redirector is reported with its list", async () => {
  const { plugins } = await load(PAGE);
  const { reasons } = await plugins.inspect(readMessage(mail(plainPart(`https://www.google.com/url?q=${PAGE}`))));
  assert.deepEqual(
    reasons.map(({ code, evidence }) => [code, evidence]),
    [["blocked-link", { host: "evil.example", list: "list.txt" }]],
  );
});

test("a changed file is read again, and a spoilt one leaves the last list in force", async (_context) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { blocks } = await load("old.example");
  for (const change of [
    () => writeFileSync(file, "evil.example"),
    () => writeFileSync(file, "<html>Too many requests"),
    () => rmSync(file),
  ]) {
    change();
    vi.advanceTimersByTime(2000);
    assert.deepEqual([blocks(PAGE), blocks("https://old.example/")], [true, false]);
  }
  assert.equal(warned.mock.calls.length, 2);
});

test("a file that is missing or no list stops nothing: its last good copy serves after a restart, and the fault is told", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10_000 });
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const restart = (dataDir?: string) => loadPlugins({ blockLists: [file], dataDir });
  writeFileSync(file, "evil.example");
  assert.deepEqual((await restart(folder)).faults(), []);
  for (const [content, cause] of [
    [gzipSync(PAGE), /unpack it/],
    ["just some words", /one on each line/],
    ["<html>502 at proxy.example", /one on each line/],
    ['{"error":"slow down","url":"https://lists.example/limits"}', /JSON holds no/],
    ['[{"url":"https://a.exa', /not valid JSON; it may be cut short/],
    ['["a.example",\n]', /a comma too many/],
    [undefined, /no such file/],
  ]) {
    if (content) writeFileSync(file, content);
    else rmSync(file);
    const [kept, fresh] = [await restart(folder), await restart()];
    assert.deepEqual([kept.inspectUrl(PAGE).length, fresh.inspectUrl(PAGE).length], [1, 0]);
    assert.match(kept.faults().join(), cause);
    assert.match(kept.faults().join(), /stay in force/);
    assert.match(fresh.faults().join(), /blocks nothing/);
  }
  writeFileSync(file, "");
  assert.equal((await restart(folder)).inspectUrl(PAGE).length, 1, "a download is under way");
});

test("a file that is being written in place leaves the last list in force until it rests", async (_context) => {
  vi.useFakeTimers({ toFake: ["Date"], now: 0 });
  const { blocks } = await load("evil.example");
  const written = (content, secondsAgo) => {
    if (content !== undefined) writeFileSync(file, content);
    vi.setSystemTime(statSync(file).ctimeMs + secondsAgo * 1000);
    return [blocks(PAGE), blocks("https://new.example/")];
  };
  assert.deepEqual(written("", 20), [true, false]);
  assert.deepEqual(written("new.example\nevil.exa", 0.1), [true, false]);
  assert.deepEqual(written("new.example\nevil.example\n", 2), [true, true]);
  assert.deepEqual(written("", 5), [true, true]);
  assert.deepEqual(written(undefined, 61), [false, false]);
});
