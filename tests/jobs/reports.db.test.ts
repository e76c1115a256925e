import assert from "node:assert/strict";
import { find } from "linkifyjs";
import { test } from "vitest";
import { LANGUAGES } from "../../src/catalogue/words.js";
import { lastPeriod } from "../../src/jobs/periods.js";
import { startJobs } from "../../src/jobs/timer.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/time.js";
import { ADMIN, openSite } from "../support/site.js";
import { until } from "../support/until.js";

const at = (time: string) => Date.parse(`2026-${time}Z`);

test("a user gets one report for all their addresses, at their hour, only of what is new and still held", async (t) => {
  const policy = {
    users: { "ann@example.org": { timeZone: "Asia/Kolkata" }, "cy@example.org": { reports: { frequency: "never" } } },
  };
  const site = await openSite(t, {
    policy,
    aliases: "boss@example.org ann@example.org\nteam@example.org a@example.org b@example.org",
  });
  const held = at("05-04T12:00");
  await site.receive({ at: held, subject: "First", to: ["Ann+x@example.org", "cy@example.org", "team@example.org"] });
  await site.receive({ at: held, subject: "Second", to: ["boss@example.org"] });
  await site.review.delete(ADMIN, (await site.receive({ at: held, subject: "Deleted" })).id);
  const sent = async (time: string) => {
    site.hop.deliveries.length = 0;
    await site.run("reports", at(time));
    return (await site.letters()).map(({ recipients, text }) => [...recipients, ...text.match(/(?<=^\* ).*/gm).sort()]);
  };
  assert.deepEqual(await sent("05-05T02:20"), []);
  assert.deepEqual(await sent("05-05T02:35"), [["ann@example.org", "First", "Second"]]);
  assert.deepEqual(await sent("05-05T08:05"), [[ADMIN.name, "First"]]);
  await site.receive({ at: at("05-06T09:00"), subject: "Third" });
  assert.deepEqual(await sent("05-06T09:05"), []);
  assert.deepEqual(await sent("05-10T00:00"), [["ann@example.org", "Third"]]);
});

for (const [change, first] of [
  ["begins", "03-27T12:00"],
  ["ends", "10-23T12:00"],
]) {
  test(`one report a day across restarts and two nodes, when summer time ${change} at the report's hour`, async (t) => {
    const site = await openSite(t, { timeZone: "Europe/Berlin", reports: { hour: 2 } });
    let other = await site.node();
    for (let now = at(first); now < at(first) + 3 * DAY_MS; now += 35 * MINUTE_MS) {
      await site.receive({ at: now });
      await Promise.all([site.run("reports", now), other.run("reports", now)]);
      if (new Date(now).getUTCHours() > 1) continue;
      await other.close();
      other = await site.node();
    }
    const letters = await site.letters();
    const titles = letters.flatMap(({ text }) => text.match(/^\* .*/gm));
    assert.equal(letters.length, 3);
    assert.equal(new Set(titles).size, titles.length);
  });
}

test("periods follow one another without gap or overlap through a year of clock changes", () => {
  const zones = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"];
  for (const [timeZone, hour] of zones.flatMap((zone) => [0, 2, 23].map((hour) => [zone, hour] as const))) {
    for (const [frequency, count] of [
      ["daily", 364],
      ["weekly", 52],
    ] as const) {
      const schedule = { frequency, hour, weekday: "sunday", timeZone } as const;
      let end = lastPeriod(schedule, at("12-30T12:00")).until;
      const last = end;
      for (let n = 0; n < count; n++) {
        const period = lastPeriod(schedule, end + 30 * MINUTE_MS);
        assert.equal(period.until, end);
        end = period.since;
      }
      assert.equal(last - end, 364 * DAY_MS, `${timeZone} ${hour} ${frequency}`);
    }
  }
  const hourly = { frequency: "hourly", hour: 8, weekday: "monday", timeZone: "Asia/Kolkata" } as const;
  assert.deepEqual(lastPeriod(hourly, at("05-04T10:40")), { since: at("05-04T09:30"), until: at("05-04T10:30") });
});

test("in every language a report holds nothing live or executable from the held mail", async (t) => {
  const users = Object.fromEntries(LANGUAGES.map((language) => [`${language}@example.org`, { language }]));
  const site = await openSite(t, { policy: { users } });
  await site.receive({
    to: Object.keys(users),
    subject: "<img src=x onerror=a()> https://evil.com/a\r\nBcc: x@evil.com\u202e call +1 (800) 555-0199",
    name: '"><a href="http://192.0.2.9">www.evil.com</a>',
    from: "pay@evil.com",
    reasons: [{ code: "link-text-address", evidence: { shown: "bank.com", host: "evil.com" }, weight: 1 }],
  });
  await site.run("reports", Date.now() + 2 * DAY_MS);
  const letters = await site.letters();
  assert.equal(new Set(letters.map(({ subject }) => subject)).size, LANGUAGES.length);
  for (const { text, html, headers, bcc } of letters) {
    assert.deepEqual([...new Set(find(text).map(({ href }) => new URL(href).host))], ["review.example.org"]);
    assert.doesNotMatch(html, /<img|<a href="(?!https:\/\/review\.example\.org)|\u202e|555-0199/);
    assert.match(html, /evil\[\.\]com/);
    assert.deepEqual([headers.get("auto-submitted"), bcc], ["auto-generated", undefined]);
  }
});

test("a flood gives one report of bounded size with the true count", async (t) => {
  const site = await openSite(t);
  await site.receive({ to: Array.from({ length: 300 }, (_, n) => `ann+${n}@example.org`) });
  await site.run("reports", Date.now() + 2 * DAY_MS);
  const [{ subject, html }, ...others] = await site.letters();
  assert.deepEqual([subject, others], ["300 messages were held for you", []]);
  assert.ok(html.length < 100_000);
});

test("administrators get one summary of a period with mail, and none of one without", async (t) => {
  const site = await openSite(t);
  for (const risk of [0.1, 0.1, 0.95]) await site.receive({ risk, at: at("05-04T12:00") });
  await site.receive({ at: at("05-03T12:00") });
  for (const time of ["05-05T08:05", "05-05T09:00", "05-06T08:05"]) await site.run("summary", at(time));
  const letters = await site.letters();
  assert.deepEqual(
    letters.map(({ subject }) => subject),
    ["Mail summary: 1 of 3 held"],
  );
  assert.match(letters[0].text, /In the quarantine now: 2/);
});

test("a jump in the share of held mail is told once, and the usual share is not", async (t) => {
  const site = await openSite(t);
  const now = at("05-04T12:30");
  for (const time of [now - 2 * DAY_MS, now])
    for (let n = 0; n < 100; n++) await site.receive({ at: time, risk: n < 12 ? 0.95 : 0.1 });
  await site.run("jump", now);
  assert.equal(site.hop.deliveries.length, 0);
  for (let n = 0; n < 60; n++) await site.receive({ at: now });
  for (const time of [now, now + HOUR_MS]) await site.run("jump", time);
  const letters = await site.letters();
  assert.equal(letters.length, 1);
  assert.match(letters[0].text, /72 of 160 messages \(45%\).*it was 12%/);
});

test("released mail goes to relay.reinject, so it is not held again and no loop is reported", async (t) => {
  const filterless = (await openSite(t)).hop;
  const site = await openSite(t, { relay: { to: (await openSite(t)).hop.address, reinject: filterless.address } });
  await site.review.release(ADMIN, (await site.receive()).id);
  await site.run("loop");
  assert.deepEqual(
    filterless.deliveries.map(({ recipients }) => recipients),
    [["ann@example.org"]],
  );
});

test("a release or a report that passes the filter again is reported as a loop, once", async (t) => {
  for (const kind of ["release", "report"]) {
    const site = await openSite(t);
    const { id } = await site.receive();
    await (kind === "release" ? site.review.release(ADMIN, id) : site.run("reports", Date.now() + 2 * DAY_MS));
    const [{ raw }] = site.hop.deliveries;
    const again = { raw, messageId: (await site.letters())[0].messageId, risk: kind === "release" ? 0.95 : 0.1 };
    await site.receive({ ...again, to: ["colleague@example.org"] });
    await site.run("loop");
    assert.equal(site.hop.deliveries.length, 1);

    await site.receive(again);
    await site.run("loop");
    await site.run("loop");
    assert.deepEqual(
      (await site.letters()).slice(1).map(({ subject }) => subject),
      ["Released mail is passing the filter again"],
    );
    assert.equal(site.logged.filter((line) => line.includes("mailweir doctor")).length, 1);
  }
});

test("the timer runs the jobs, and stops when closed", async (t) => {
  // For some minutes of each day, the period of the summary would take in this message too.
  const site = await openSite(t, { reports: { summary: "never" } });
  await site.receive({ at: Date.now() - 2 * DAY_MS });
  const jobs = startJobs(site.services);
  await until("the report", () => site.hop.deliveries.length > 0).finally(() => jobs.close());
  assert.deepEqual(site.hop.deliveries[0].recipients, ["ann@example.org"]);
});
