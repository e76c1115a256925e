import assert from "node:assert/strict";
import { test } from "vitest";
import { formsOn } from "../support/forms.js";
import { openWeb } from "../support/web-site.js";

const listed = ({ policy }) => policy.entries.map(({ list, sender, scope }) => `${list} ${sender} ${scope}`.trim());

test("an entry is edited in its place, and the audit log says whom it is for", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  await admin.submit("/lists", { list: "allow", sender: "shop.example", for: "ann@example.org", note: "Supplier" });
  const [form] = formsOn((await admin.get(`/lists?edit=${site.policy.entries[0].id}`)).body, "/lists");
  assert.deepEqual([form.sender, form.for, form.note], ["shop.example", "ann@example.org", "Supplier"]);
  await admin.submit("/lists", { ...form, list: "block", for: "bob@example.org" });
  assert.deepEqual(listed(site), ["block shop.example bob@example.org"]);
  assert.match((await admin.post("/lists", form)).text, /changed or removed meanwhile/);
  assert.match(
    (await admin.get("/audit")).text,
    /block shop\.example for bob@example\.org in place of allow shop\.example for ann@example\.org/,
  );
});

test("an edited export changes its entries, and copies none of the file's", async (t) => {
  const site = await openWeb(t, { policy: { block: ["file.example"] } });
  const admin = await site.admin();
  for (const sender of ["a.example", "b.example", "c.example"]) await admin.submit("/lists", { list: "allow", sender });
  const csv = (await admin.get("/lists/export")).body;
  const edited = `${csv.replace("allow,a.example", "block,a.example").replace("b.example", "bb.example")}block,d.example\r\n`;
  const importing = async () => (await admin.submit("/lists", { file: new Blob([edited]) })).text;
  assert.match(await importing(), /New entries: 1\. Earlier entries replaced: 2\./);
  assert.match(await importing(), /New entries: 0\./);
  assert.deepEqual(listed(site).sort(), [
    ...["allow bb.example", "allow c.example"],
    ...["block a.example", "block d.example", "block file.example"],
  ]);
});

test("an import names every bad row, and a long one is whole in the audit log", async (t) => {
  const site = await openWeb(t);
  const admin = await site.admin();
  const bad = "list,sender\nblock,not one\nblock,a.example\nallow,a.example\nmaybe,b.example\n";
  assert.deepEqual((await admin.post("/lists", { file: new Blob([bad]) })).text.match(/Line \d/g), [
    ...["Line 2", "Line 4", "Line 5"],
  ]);
  assert.deepEqual(listed(site), []);
  const senders = Array.from({ length: 300 }, (_, at) => `sender${at}.example`);
  await admin.submit("/lists", { unnamed: "block", file: new Blob([senders.join("\n")]) });
  assert.match((await admin.get("/audit?search=sender299.example")).text, /300 new.*sender299\.example for everyone/s);
});
