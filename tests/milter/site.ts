// A milter on the real pipeline, policy and store. Its scanner takes the risk from the subject, so that a test of
// the protocol does not depend on what the models think.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import type { TestContext } from "vitest";
import { configSchema } from "../../src/config/schema.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import { startMilter } from "../../src/gateway/milter/server.js";
import { openPolicy } from "../../src/live-policy/live-policy.js";
import { readMessage } from "../../src/mail/read-message.js";
import { openFilter } from "../../src/service/open-filter.js";
import { openStore } from "../../src/store/store.js";
import { ASSESSMENT, CLICK } from "../support/edited.js";

export async function startSite(context: Pick<TestContext, "onTestFinished">, settings = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), "mailweir-"));
  const usual = { dataDir, hostname: "mx.example.org", milter: { listen: "127.0.0.1:0" }, dns: { enabled: false } };
  const config = configSchema.parse({ ...usual, web: { publicUrl: CLICK.publicUrl }, ...settings });
  const log: ReturnType<typeof JSON.parse>[] = [];
  const logger = pino({}, { write: (line) => log.push(JSON.parse(line)) });
  const store = await openStore(config);
  const policy = await openPolicy(config, store);
  const scanner = {
    scanned: [] as Buffer[],
    /** Each scan waits for this. */
    gate: async (): Promise<unknown> => undefined,
    planEdits: async (...input: Parameters<typeof planEdits>) => planEdits(...input),
    async scan(raw: Buffer) {
      scanner.scanned.push(Buffer.from(raw));
      await scanner.gate();
      const { from, subject } = readMessage(raw);
      return {
        from,
        subject,
        messageId: "",
        assessment: { ...ASSESSMENT, risk: Number(/risk ([\d.]+)/.exec(subject)?.[1] ?? 0) },
      };
    },
  };
  const parts = await openFilter({ config, store, policy, scanner, logger });
  const { pipeline } = parts;
  const milter = await startMilter(config.milter.listen, parts);
  context.onTestFinished(async () => {
    await milter.close();
    await pipeline.settled();
    await policy.close();
    await store.close();
    rmSync(dataDir, { recursive: true });
  });
  return { milter, address: milter.address, parts, pipeline, scanner, store, log };
}
