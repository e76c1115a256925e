// Feeds, from a server of our own: what is asked, what is kept when it fails, and what doctor says.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type TestContext, test } from "vitest";
import { configOf } from "../../src/config/load-config.js";
import { feedsOf } from "../../src/feeds/feed-state.js";
import { listStatuses } from "../../src/feeds/list-status.js";
import { refresh, refreshFeeds } from "../../src/feeds/refresh.js";
import { blockListsOf } from "../../src/plugins/block-lists.js";
import { loadPlugins } from "../../src/plugins/load-plugins.js";
import { checkFeeds } from "../../src/setup/checks/feeds.js";
import { DAY_MS } from "../../src/time.js";
import { startHttpStub } from "../support/http-stub.js";
import { until } from "../support/until.js";

const LIST = "https://evil.example/login\nbad.example\n";
const quiet = { info() {}, warn() {}, error() {} };

async function openFeed(t: TestContext, feeds = {}) {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-feeds-"));
  t.onTestFinished(() => rmSync(folder, { recursive: true }));
  const server = await startHttpStub(t);
  const url = `${server.url.replace("//", "//ann:p%40ss@")}/SECRETKEY/list.txt?key=SECRETKEY`;
  const configWith = (blockLists) =>
    configOf({ plugins: { blockLists, feeds: { maxSize: "10KB", ...feeds } } }, join(folder, "mailweir.yaml"), {});
  const config = configWith([url]);
  const [feed] = feedsOf(config.plugins);
  async function fetchAs(answer: typeof server.answer) {
    server.answer = answer;
    await refresh(feed, config, quiet, new AbortController().signal);
    return listStatuses(config)[0];
  }
  const doctor = async (of = config) => [await checkFeeds({ config: of })].flat().map((f) => `${f.status} ${f.text}`);
  return { folder, server, config, configWith, feed, fetchAs, doctor };
}

test("a feed is asked only for changes, and is as old as its entries", async (t) => {
  const { server, config, feed, fetchAs, doctor } = await openFeed(t);
  assert.deepEqual((await loadPlugins(config.plugins)).faults(), []);
  assert.deepEqual(await doctor(), ["warn 127.0.0.1/list.txt has not been downloaded yet"]);

  const modified = new Date(Date.now() - 120.5 * DAY_MS).toUTCString();
  await fetchAs((response) => response.writeHead(200, { etag: '"1"', "last-modified": modified }).end(LIST));
  assert.equal(server.requests[0].headers.authorization, `Basic ${btoa("ann:p@ss")}`);
  const [reason] = (await loadPlugins(config.plugins)).inspectUrl("https://bad.example/");
  assert.deepEqual(reason.evidence, { host: "bad.example", list: "127.0.0.1/list.txt" });

  const { ino } = statSync(feed.path);
  await fetchAs((response) => response.writeHead(304).end());
  const { "if-none-match": etag, "if-modified-since": since } = server.requests[1].headers;
  assert.deepEqual([etag, since], ['"1"', modified]);
  await fetchAs((response) => response.end(LIST));
  assert.equal(statSync(feed.path).ino, ino);
  assert.deepEqual(await doctor(), ["warn 127.0.0.1/list.txt is 120 days old, with 2 items"]);

  await fetchAs((response, { url }) =>
    url === "/moved" ? response.end(gzipSync("new.example")) : response.writeHead(302, { location: "/moved" }).end(),
  );
  assert.deepEqual(await doctor(), ["ok 127.0.0.1/list.txt is 0 minutes old, with 1 item"]);
});

test("whatever goes wrong, the last good copy stays, and the cause is told without the key", async (t) => {
  const { feed, fetchAs, doctor } = await openFeed(t);
  await fetchAs((response) => response.writeHead(403).end());
  assert.match((await doctor())[0], /^FAIL .*answered 403.*blocks nothing yet/);
  await fetchAs((response) => response.end(LIST));

  const long = "a.example\n".repeat(2000);
  const faults: [RegExp, Parameters<typeof fetchAs>[0]][] = [
    [/answered 500/, (response) => response.writeHead(500).end(LIST)],
    [/answered 206/, (response) => response.writeHead(206).end("a.example")],
    [/no addresses or hosts/, (response) => response.end("<html>\nstatus.example\n</html>")],
    [/a message/, (response) => response.end("Rate limit exceeded. See\nhttps://feeds.example/pricing\n")],
    [/a message/, (response) => response.end("Your key has expired; renew it at\nfeeds.example\n")],
    [/not valid JSON/, (response) => response.end('[{"url": "http://a.example/"}, {"ur')],
    [/empty/, (response) => response.end()],
    [/empty/, (response) => response.end("404: Not Found")],
    [/empty/, (response) => response.end('{"error": "unknown key", "data": []}')],
    [/empty/, (response) => response.end("# export\nid,url\n")],
    [/maxSize/, (response) => response.writeHead(200, { "content-length": 1e9 }).write("a")],
    [/maxSize/, (response) => response.write(long)],
    [/maxSize/, (response) => response.end(gzipSync(long))],
    [/maxSize/, (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(long))],
    [/gzip/, (response) => response.end(gzipSync(LIST).subarray(0, 30))],
    [/closed|RESET/, (response) => response.write("a.example\n", () => response.destroy())],
  ];
  for (const [cause, answer] of faults) {
    assert.match((await fetchAs(answer)).failure?.cause ?? "", cause);
    assert.equal(readFileSync(feed.path, "utf8"), LIST);
    const [finding] = await doctor();
    assert.match(finding, /^warn .*last good entries stay/);
    assert.doesNotMatch(finding, /SECRETKEY|p%40ss/);
  }
  assert.equal(readdirSync(dirname(feed.path)).length, 2);
  const emptied = await fetchAs((response) => response.end("# nothing today\n"));
  assert.deepEqual([emptied.entries, emptied.failure], [0, undefined]);
});

test("the job tries again, tells of a feed that never came, and stops in the middle of a download", async (t) => {
  const { server, config } = await openFeed(t, { every: "40ms" });
  server.answer = (response) => response.writeHead(503).end();
  const job = refreshFeeds(config, quiet);
  t.onTestFinished(job.close);
  assert.match(await until("a fault", () => job.takeFaults()[0]), /cannot be downloaded \(the server answered 503\)/);
  server.answer = (response) => response.end(LIST);
  await until("the list", () => listStatuses(config)[0].entries);
  await new Promise((resolve) => Object.assign(server, { answer: resolve }));
  await job.close();
  assert.equal(listStatuses(config)[0].failure, undefined);
});

test("doctor tells of an old file too", async (t) => {
  const { folder, configWith, doctor } = await openFeed(t);
  writeFileSync(join(folder, "own.txt"), LIST);
  const then = new Date(Date.now() - 120.5 * DAY_MS);
  utimesSync(join(folder, "own.txt"), then, then);
  assert.deepEqual(await doctor(configWith(["own.txt"])), ["warn own.txt is 120 days old"]);
  assert.throws(() => configWith(["ftp://lists.example/a"]), /begins with https/);
});

test("names tell lists apart, and hold no key", () => {
  const blockLists = ["https://a.example/0123456789abcdef0123456789.csv", "https://a.example/?key=1", "/x/l", "/y/l"];
  assert.deepEqual(
    blockListsOf({ blockLists }).map(({ name }) => name),
    ["a.example", "a.example (2)", "l", "l (2)"],
  );
});
