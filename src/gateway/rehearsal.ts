// Sends invented mail through a throwaway gateway before the real one listens, so that V8 has compiled the way of a
// message. It has default settings and a store in memory, and it delivers, logs and looks up nothing.
import { type Config, configSchema } from "../config/schema.js";
import { optimiseLater, optimiseSooner } from "../jit.js";
import { openPolicy } from "../policy/live-policy.js";
import { openStoreInMemory } from "../store/store.js";
import { openFilter, scannerOn } from "./filter.js";
import { createLogger } from "./logger.js";
import { type Front, milterFront, proxyFront } from "./rehearsal-fronts.js";
import { inventedMail } from "./scanners/invented-mail.js";
import type { ScannerPool } from "./scanners/pool.js";

/** Messages for each gateway. V8 compiles code for the very objects that it has seen, until it has seen five kinds. */
const ACTS = [10, 10, 10, 10, 1000];
/** On a slow or busy machine, taking mail matters more. */
const MAX_MS = 2000;
const CLIENTS = 4;
const HEADERS = [
  "Received: from mx.mailweir.invalid\r\n\tby relay.mailweir.invalid; Mon, 4 Jan 2027 09:00:00 +0000\r\n",
  "Authentication-Results: mailweir.invalid; spf=pass (as expected) smtp.mailfrom=mailweir.invalid\r\n",
  "Comments: Grüße\r\n",
];
const BLANK_LINE = `${" ".repeat(78)}\r\n`;

export async function rehearse(real: Config, pool: ScannerPool): Promise<void> {
  const deadline = performance.now() + MAX_MS;
  optimiseSooner();
  try {
    for (const messages of ACTS) await play(real, pool, messages, deadline);
  } finally {
    optimiseLater();
  }
}

async function play(real: Config, pool: ScannerPool, messages: number, deadline: number): Promise<void> {
  const config = configSchema.parse({ dns: { enabled: false } });
  const store = await openStoreInMemory();
  const policy = await openPolicy(config, store);
  const scanner = scannerOn(pool, "pretendToScan");
  const logger = createLogger("info", "blank");
  // Spool files have no name, so without a folder of their own they leave nothing behind.
  const filter = await openFilter({ config, store, policy, scanner, logger }, real.dataDir);
  const mail = inventedMail()(0);
  const fronts: Front[] = [];
  let turn = 0;
  async function client(): Promise<void> {
    while (++turn <= messages && performance.now() < deadline) {
      const round = Math.floor(turn / mail.length);
      await fronts[round % fronts.length]?.send(varied(mail[turn % mail.length] as Buffer, turn));
    }
  }
  try {
    if (real.milter) fronts.push(await milterFront(filter));
    if (real.smtp) fronts.push(await proxyFront(filter));
    await Promise.all(Array.from({ length: CLIENTS }, client));
  } finally {
    for (const part of [...fronts, policy, store]) await part.close();
  }
}

/** Compiled code is thrown away when it meets a branch that it has not seen, such as those for large mail. */
function varied(raw: Buffer, turn: number): Buffer {
  const head = Buffer.from(HEADERS.slice(turn % HEADERS.length).join(""));
  const padding = turn % 51 === 0 ? 400_000 : turn % 7 === 0 ? 40_000 : 0;
  return Buffer.concat([head, raw, Buffer.alloc(padding, BLANK_LINE)]);
}
