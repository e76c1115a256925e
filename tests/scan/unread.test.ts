// An unread file tags a stranger's mail and no more, and does not keep its sender a stranger.
import assert from "node:assert/strict";
import { afterAll, test } from "vitest";
import { trustedAuthentication } from "../../src/auth/trusted-authentication.js";
import { verdictOf } from "../../src/detect/verdict.js";
import { openHistory } from "../../src/history/open-history.js";
import { pastMessage, replay } from "../../src/history/replay.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { withUnread } from "../../src/scan/unread.js";
import { DAY_MS } from "../../src/time.js";
import { letter, ORDER } from "../history/firm.js";
import { mail, openSite } from "../support/site.js";

const scanner = await loadScanner();
afterAll(() => scanner.close());

test("a sender whose every mail has an unread file becomes known, unless the mail is forged", async (t) => {
  const history = await openHistory((await openSite(t)).store, (error) => assert.fail(error));
  t.onTestFinished(() => history.close());
  const sent = async (daysAgo: number, auth = "pass") => {
    const attachments = [{ filename: "plan", content: "1234567**ACE**" }];
    const raw = await letter({ daysAgo, auth, text: ORDER, attachments });
    return {
      raw,
      context: { ownDomains: ["example.org"], authentication: trustedAuthentication(raw, "mx.example.org") },
    };
  };
  const judged = async (auth?: string) => {
    const { raw, context } = await sent(0, auth);
    const { risk, reasons } = (await history.scan(scanner, raw, context)).assessment;
    assert.ok(reasons.some(({ code }) => code === "attachment-not-read"));
    return verdictOf(risk);
  };
  assert.equal(await judged(), "suspicious");
  const earlier = [];
  for (const daysAgo of [150, 120, 90, 60, 30]) {
    const { raw, context } = await sent(daysAgo);
    earlier.push(pastMessage(await scanner.scan(raw, context), context, Date.now() - daysAgo * DAY_MS));
  }
  await history.add(replay(earlier, history.hashed).records);
  assert.equal(await judged(), "clean");
  assert.notEqual(await judged("fail"), "clean");
});

test("under strict settings an unread file holds no mail, and frees none that would be held without it", async (t) => {
  const policy = {
    thresholds: { suspicious: 0.2, phishing: 0.4 },
    actions: { suspicious: "quarantine", phishing: "reject" },
  };
  const site = await openSite(t, { policy });
  const actions = [0.1, 0.3, 0.45, 0.95].map((risk) => {
    const scanned = mail({ risk });
    const assessment = withUnread(scanned.scan.assessment, { filename: "a.7z", cause: "password", warns: true });
    return site.policy.decide({ ...scanned, scan: { ...scanned.scan, assessment } })[0].action;
  });
  assert.deepEqual(actions, ["tag", "quarantine", "reject", "reject"]);
});
