// Times the way from a report to every copy gone, for a campaign with one message for each mailbox, against Debian's
// Dovecot. It needs root. Usage: node dist/bench/retraction.js [MAILBOXES] [postgres]
import { execFileSync } from "node:child_process";
import { linkSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../src/config/load-config.js";
import { Passes } from "../src/store/access/passes.js";
import { openStore } from "../src/store/store.js";
import { HOUR_MS, SECOND_MS } from "../src/time.js";
import { compose } from "../tests/support/compose.js";
import { Dovecot } from "../tests/support/dovecot.js";
import { ANY_PORT, Gateway } from "../tests/support/gateway.js";
import { FakeNextHop } from "../tests/support/next-hop.js";
import { newDatabase, startPostgres } from "../tests/support/postgres.js";

const [count = "1000", kind] = process.argv.slice(2);
const OLDER_MESSAGES = 50;
const users = Array.from({ length: Number(count) }, (_, n) => `user${n}@example.org`);
const text = "The new salary statement for this month is waiting for you. Please confirm your details before Friday at";

const [dovecot, hop] = [await Dovecot.start(users), await FakeNextHop.start()];
const postgres = kind === "postgres" ? await startPostgres() : undefined;
const gateway = await Gateway.start({
  relay: { to: hop.address },
  web: { listen: ANY_PORT },
  store: postgres && { url: await newDatabase(postgres.folder) },
  policy: { monitorOnly: true },
  mailboxes: dovecot.access,
});

/** Dovecot has yet to index it, and to make the other five folders. */
function fillMailbox(user: string, raw: Buffer, older: string): void {
  const maildir = dovecot.store(user, raw);
  writeFileSync(older, compose({ subject: "Lunch", text: "See you at noon." }));
  utimesSync(older, new Date("2020-01-01"), new Date("2020-01-01"));
  for (let n = 0; n < OLDER_MESSAGES; n++) linkSync(older, join(maildir, "cur", `${n}.old:2,S`));
}

/** With the processes that it has seen end, which is one or two for each sign-in. */
function dovecotSeconds(): number {
  const master = readFileSync(join(dovecot.folder, "run/master.pid"), "latin1").trim();
  const ticks = readFileSync(`/proc/${master}/stat`, "latin1").split(" ").slice(13, 17);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

const cpuMs = (): number => Number.parseInt(readFileSync(`/proc/${gateway.process.pid}/schedstat`, "latin1"), 10) / 1e6;
async function timed<T>(name: string, work: () => Promise<T>): Promise<T> {
  const [start, used] = [performance.now(), cpuMs()];
  const result = await work();
  console.log(
    `${name}: ${(performance.now() - start).toFixed(0)} ms, and ${(cpuMs() - used).toFixed(0)} ms of the gateway's CPU`,
  );
  return result;
}

try {
  for (const [n, user] of users.entries()) {
    const from = `pay${n % 20}@gmail.com`;
    await gateway.send({
      from,
      to: [user],
      raw: compose({ from, subject: `Statement ${n}`, text: `${text} https://payroll-desk.example/${n}` }),
    });
    fillMailbox(user, hop.deliveries[n]?.raw ?? Buffer.alloc(0), join(dovecot.folder, "mail", `older${n}`));
  }
  execFileSync("chown", ["-R", "65534:65534", join(dovecot.folder, "mail")]);
  const store = await openStore(loadConfig(gateway.configFile, {}));
  const grant = { holder: "benchmark", role: "admin", origin: "benchmark" } as const;
  const headers = {
    authorization: `Bearer ${await new Passes(store).issue("token", grant, HOUR_MS)}`,
    cookie: `mailweir-sign-in=${await new Passes(store).issue("cookie", grant, HOUR_MS)}`,
  };
  await store.close();
  const ask = async (path: string, body?: string): Promise<string> =>
    (await fetch(gateway.addresses.web + path, { headers, body, method: body ? "POST" : "GET" })).text();
  await sleep(2 * SECOND_MS);

  const report = await timed("The report", () =>
    ask(`/api/v1/reports?reporter=${users[0]}`, `${hop.deliveries[0]?.raw}`),
  );
  const path = `/campaigns/${JSON.parse(report).id}`;
  for (let view = 1; view <= 5; view++) await timed(`The campaign's page, view ${view}`, () => ask(path));
  await timed(`Taking back ${users.length} copies`, async () => {
    await timed("The action's answer", () => ask(`/api/v1${path}/stop`, "{}"));
    const done = (): number => gateway.log.filter(({ msg }) => msg === "retraction").length;
    while (done() < users.length) await sleep(SECOND_MS / 10);
  });
  console.log(`Dovecot took ${dovecotSeconds().toFixed(1)} s of CPU`);
  const left = users.filter((user) => dovecot.copies(user, text).length > 0).length;
  const page = await ask(path);
  const isWhole = page.includes(`Taken back</span><strong>${users.length.toLocaleString("en")}<`);
  console.log(
    `${left} copies are left in the mailboxes; the page ${isWhole ? "has" : "does not have"} all as taken back`,
  );
  if (left > 0 || !isWhole) process.exitCode = 1;
} finally {
  await gateway.stop();
  await Promise.all([dovecot.stop(), hop.stop(), postgres?.stop()]);
}
