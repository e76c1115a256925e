import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { runCli } from "../support/gateway.js";
import { ADMIN, link, openSite } from "../support/site.js";

test("the log tells who got a link that is now blocked, also by a release, and who clicked it", async (t) => {
  const site = await openSite(t, { plugins: { blockLists: ["list"] } });
  const bad = "https://bad.example/login";
  const links = [link(bad, 0.1), link("https://fine.example/", 0.1)];
  await site.receive({ risk: 0.1, subject: "delivered\x1b[2J", to: ["ann@example.org", "bob@example.org"], links });
  await site.receive({ risk: 0.1, subject: "harmless", links: links.slice(1) });
  await site.receive({ subject: "held", links });
  await site.review.release(ADMIN, (await site.receive({ subject: "released", links })).id);
  const [{ id: logId }] = (await site.store.log.search({ search: "delivered" })).items;
  const click = { logId, client: "192.0.2.7", risk: 0.1, step: "continued" } as const;
  await site.store.clicks.record({ ...click, target: bad, recipient: "bob@example.org" });
  await site.store.clicks.record({ ...click, target: "https://fine.example/", recipient: "ann@example.org" });

  writeFileSync(join(site.folder, "list"), `${bad}\n`);
  const sweep = (...args: string[]) => runCli(["sweep", "log", "--config", site.configFile, ...args]);
  const { stdout, stderr } = await sweep("--json");
  const found = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    found.map((each) => [each.subject, each.links, each.recipients, each.clicks.map(({ recipient }) => recipient)]),
    [
      ["delivered\x1b[2J", [bad], ["ann@example.org", "bob@example.org"], ["bob@example.org"]],
      ["released", [bad], ["ann@example.org"], []],
    ],
  );
  assert.equal(stderr, "4 messages in the log: 2 delivered with a link that is now blocked, 1 of them clicked\n");
  const text = (await sweep()).stdout;
  assert.match(text, /CLICKED by bob@example.org at .*, from 192.0.2.7/);
  assert.ok(!text.includes("\x1b"));
  assert.match((await sweep("--since", "2999-01-01")).stderr, /^0 messages/);
});
