// Measures what a message costs a gateway and its PostgreSQL, which syncs to disk: processor time, rows and their
// bytes, and write-ahead log. Mail comes by the milter, with sender checks against a DNS stub that knows no name.
// Usage: node dist/bench/cluster.js LEGITIMATE PHISHING, each a folder or mbox file.
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { readMail } from "../src/sources/read-mail.js";
import { openStore } from "../src/store/store.js";
import { startDnsStub } from "../tests/support/dns-stub.js";
import { ANY_PORT, Gateway } from "../tests/support/gateway.js";
import { newDatabase, startPostgres } from "../tests/support/postgres.js";
import { overMilter, waitsFor } from "./speed/stream.js";
import { cpuMsOf } from "./speed/usage.js";

const MESSAGES = { legitimate: 4000, phishing: 1500 };
const WARM_UP_SHARE = 0.25;
/** Longer than the gateway keeps log entries back. */
const SETTLE_MS = 1500;

async function firstOf(path: string, count: number): Promise<Buffer[]> {
  const raws: Buffer[] = [];
  for await (const message of readMail([path])) {
    if (!("raw" in message)) continue;
    if (raws.push(Buffer.from(message.raw.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1")) === count) break;
  }
  return raws;
}

const paths = process.argv.slice(2);
if (paths.length !== 2) throw new Error("Name legitimate mail and phishing, each a folder or mbox file");
const [postgres, dns] = await Promise.all([startPostgres("on"), startDnsStub()]);
const settings = { store: { url: await newDatabase(postgres.folder) } };
const store = await openStore({ dataDir: "", ...settings });
const gateway = await Gateway.start({
  ...settings,
  milter: { listen: ANY_PORT },
  dns: { servers: [dns.address] },
  scanners: { processes: 1 },
});

async function send(raws: readonly Buffer[]): Promise<void> {
  await waitsFor(overMilter(gateway.addresses.milter ?? ""), raws);
  await sleep(SETTLE_MS);
}

async function readings(): Promise<Record<string, number>> {
  const { rows } = await sql<Record<string, number>>`select
    (select count(*) from held_messages) as "share held",
    (select sum(pg_total_relation_size(relid))::bigint from pg_stat_user_tables where relname ~ '^log') as "log, bytes",
    pg_total_relation_size('held_messages') + pg_total_relation_size('held_copies') as "quarantine, bytes",
    (pg_current_wal_insert_lsn() - '0/0')::bigint as "write-ahead log, bytes"`.execute(store.db);
  return {
    "gateway, CPU ms": cpuMsOf([gateway.process.pid ?? 0]),
    "its scanner, CPU ms": cpuMsOf(gateway.scanners()),
    "PostgreSQL, CPU ms": cpuMsOf([postgres.pid()]),
    ...rows[0],
  };
}

try {
  for (const [index, [kind, count]] of Object.entries(MESSAGES).entries()) {
    const raws = await firstOf(paths[index] ?? "", count);
    await send(raws.splice(0, raws.length * WARM_UP_SHARE));
    const before = await readings();
    await send(raws);
    const size = raws.reduce((sum, raw) => sum + raw.length, 0) / raws.length;
    console.log(`${kind}: ${raws.length} messages of ${Math.round(size)} bytes. For each:`);
    for (const [name, value] of Object.entries(await readings()))
      console.log(`  ${name.padEnd(24)}${((value - (before[name] ?? 0)) / raws.length).toFixed(2)}`);
  }
} finally {
  await Promise.all([gateway.stop(), store.close()]);
  await postgres.remove();
  dns.close();
}
