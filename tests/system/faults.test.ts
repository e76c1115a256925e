import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "vitest";
import { Ledger } from "../../bench/faults/ledger.js";
import { mailOf } from "../../bench/traffic/mail.js";
import { installedPath } from "../../src/installation.js";

test("a short fault run loses, damages and refuses nothing, and doubles only what SMTP must", () => {
  const run = [process.execPath, installedPath("dist/bench/faults.js"), "400"];
  const { status, stdout, stderr } = spawnSync("unshare", ["--map-root-user", "--mount", ...run], { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  const { messages, faults, deferrals, delivered, held, rewritten, byOutbox, releases } = JSON.parse(stdout);
  assert.equal(messages, 400);
  assert.ok(delivered > 0 && held > 0 && rewritten > 0 && byOutbox > 0 && Object.keys(releases).length > 0, stdout);
  for (const fault of ["gateway killed", "scanners killed", "next hop stalls its reply", "disk full"]) {
    assert.ok(faults[fault] > 0, fault);
  }
  assert.match(Object.keys(deferrals).join(), /451 4\.4\.1/);
});

test("the ledger notices a loss, damage and a needless double, and excuses one that a fault explains", () => {
  const mailFrom = (sender: string) => mailOf(sender.split("@")[0], "clean", ["you@example.org"], 100);
  const ledger = new Ledger(mailFrom);
  function attempt(name: string, accepted: boolean, change = (text: string): string | undefined => text) {
    const mail = mailFrom(name);
    const begun = Object.assign(ledger.begin(mail), { accepted, awaited: name === "killed" });
    const text = change(`X-Mailweir-Verdict: clean; risk=0.00\r\n${mail.raw.toString("latin1")}`);
    if (text) ledger.delivered(mail.from, mail.to, Buffer.from(text, "latin1"));
    ledger.gatewayKilled();
    begun.awaited = false;
  }
  attempt("whole", true);
  attempt("missing", true, () => undefined);
  attempt("undotted", true, (text) => text.replace("\n..", "\n."));
  for (const name of ["twice", "killed"]) for (const accepted of [false, true]) attempt(name, accepted);
  attempt("sent twice", true, () => undefined);
  const { from, to, raw } = mailFrom("sent twice");
  for (const _ of [1, 2]) ledger.delivered(from, to, Buffer.concat([Buffer.from("X-Mailweir-ID: 1\r\n"), raw]), true);

  assert.deepEqual(ledger.reconcile().doubles, { "the gateway died before its reply": 1 });
  assert.deepEqual(ledger.failures, [
    "undotted@sender.example: delivered with damage",
    "missing@sender.example to you@example.org: lost",
    "twice@sender.example to you@example.org: doubled without need",
    "sent twice@sender.example to you@example.org: doubled without need",
  ]);
});
