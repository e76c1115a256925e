// What the help desk and read-only staff can do with held mail, and that their pages offer nothing else.
import assert from "node:assert/strict";
import { DomUtils } from "htmlparser2";
import { test } from "vitest";
import { issueLink } from "../../src/web/access/links.js";
import { elementsOf, WebClient } from "../support/web-client.js";
import { openWeb } from "../support/web-site.js";

async function staff(site: Awaited<ReturnType<typeof openWeb>>, role: "help-desk" | "read-only") {
  return new WebClient(site.web.url).signIn((await issueLink(site.passes, site.web.url, role, "command line", role))());
}
const actionsIn = (html: string) =>
  elementsOf(html).flatMap(({ name, attribs }) => (name === "button" && (attribs.value ?? attribs.formaction)) || []);

test("the help desk releases anyone's mail, but no program, nothing blocked or confirmed, and teaches nothing", async (t) => {
  const site = await openWeb(t);
  const desk = await staff(site, "help-desk");
  const plain = await site.receive({ risk: 0.99, to: ["ann@example.org"] });
  assert.deepEqual(actionsIn((await desk.get(`/quarantine/${plain.id}`)).body), ["release", "confirm"]);
  for (const action of ["not-phishing", "allow", "block", "delete"])
    assert.equal((await desk.post("/quarantine", { action, id: plain.id })).status, 403, action);
  await desk.submit("/quarantine", { action: "release", id: plain.id });
  assert.deepEqual(site.hop.deliveries[0].recipients, ["ann@example.org"]);
  assert.equal((await site.audited())[0], "help-desk release");

  const reasons = [{ code: "risky-attachment", evidence: { filename: "a.exe", kind: "program" }, weight: 9 }];
  const program = await site.receive({ risk: 0.99, subject: "program", reasons });
  const confirmed = await site.receive({ risk: 0.99, subject: "confirmed" });
  await desk.submit("/quarantine", { action: "confirm", id: confirmed.id });
  const blocked = await site.receive({ risk: 0.99, subject: "blocked", sender: "a@blocked.example" });
  await site.policy.addEntries([{ list: "block", sender: "blocked.example", network: "", for: "", note: "" }], "admin");
  await desk.submit("/quarantine", { action: "release", id: [program.id, confirmed.id, blocked.id] });
  assert.equal(site.hop.deliveries.length, 1);
});

test("read-only staff see why mail was held and the settings, without the mail's text or a button that saves", async (t) => {
  const site = await openWeb(t);
  const reader = await staff(site, "read-only");
  const { id } = await site.receive({ risk: 0.99, subject: "Parcel" });
  const page = await reader.get(`/quarantine/${id}`);
  assert.match(page.text, /Parcel/);
  assert.doesNotMatch(page.body, /<iframe|href="\/access"/);
  assert.deepEqual(actionsIn(page.body), []);
  const forms = elementsOf((await reader.get("/settings")).body).filter(({ attribs }) => attribs.method === "post");
  assert.ok(forms.length > 1);
  for (const form of forms.filter(({ attribs }) => attribs.action !== "/sign-out")) {
    const controls = DomUtils.findAll(({ name }) => ["button", "select"].includes(name), form.children);
    assert.ok(controls.every(({ attribs }) => "disabled" in attribs || "hidden" in attribs));
  }
});
