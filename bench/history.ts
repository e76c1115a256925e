// Times the history's look-ups for one message, with a million correspondents, on SQLite and on PostgreSQL.
// Usage: node dist/bench/history.js [CORRESPONDENTS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import type { Facts } from "../src/detect/targeted/facts.js";
import { addressKey } from "../src/history/keys.js";
import { openHistory } from "../src/history/open-history.js";
import { furtherKeys, keysFor, type ReadScan } from "../src/history/recall.js";
import { openStore, type StoreSettings } from "../src/store/store.js";
import { table } from "../src/terminal/text.js";
import { newDatabase, startPostgres } from "../tests/support/postgres.js";
import { correspondent, fillHistory } from "./correspondents.js";

const COUNT = Number(process.argv[2] ?? 1_000_000);
const LOOK_UPS = 5000;

function letterFrom(number: number): ReadScan {
  const sender = correspondent(number);
  const facts: Partial<Facts> = {
    sender,
    standing: 0,
    references: [`<${number}@mail.example>`],
    links: [],
    accounts: [],
    quotations: [],
  };
  return { from: sender, subject: "Our order of last week", messageId: "", facts } as unknown as ReadScan;
}

async function measure(name: string, settings: StoreSettings): Promise<string[]> {
  const store = await openStore(settings);
  const history = await openHistory(store);
  await fillHistory(history, COUNT);
  await sql`analyze`.execute(store.db);
  const times: string[] = [];
  for (const first of [0, 2 * COUNT]) {
    const waits: number[] = [];
    for (let turn = 0; turn < LOOK_UPS; turn++) {
      const scan = letterFrom(first + ((turn * 7919) % COUNT));
      const key = addressKey(scan.from.address);
      const started = performance.now();
      const records = await history.read([key]);
      const found = await history.read(keysFor(scan, false, records.get(key), history.hashed));
      await history.read(furtherKeys(scan, found));
      waits.push(performance.now() - started);
    }
    times.push(waits.sort((a, b) => a - b)[LOOK_UPS / 2]?.toFixed(3) ?? "");
  }
  await store.close();
  return [name, ...times];
}

const dataDir = mkdtempSync(join(tmpdir(), "mailweir-history-"));
const postgres = await startPostgres();
try {
  const rows = [
    await measure("SQLite", { dataDir }),
    await measure("PostgreSQL", { dataDir, store: { url: await newDatabase(postgres.folder) } }),
  ];
  process.stdout.write(table(["Median, ms", "Known sender", "Stranger"], rows));
} finally {
  await postgres.remove();
  rmSync(dataDir, { recursive: true });
}
