// A site without a gateway: a real store, policy and outbox in a temporary folder, in front of a fake next hop.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simpleParser } from "mailparser";
import { inject, type TestContext } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/config/load-config.js";
import type { Assessment } from "../../src/detect/assessment.js";
import type { Authentication } from "../../src/detect/context.js";
import { planEdits } from "../../src/edit/plan-edits.js";
import { JOBS } from "../../src/jobs/jobs.js";
import { createServices } from "../../src/jobs/services.js";
import { openPolicy } from "../../src/live-policy/live-policy.js";
import { Review } from "../../src/review/review.js";
import { newId } from "../../src/store/ids.js";
import { openStore } from "../../src/store/store.js";
import { FakeNextHop } from "./next-hop.js";
import { newDatabase } from "./postgres.js";

export const ADMIN = { name: "admin@example.org", administrator: true };
export const user = (name: string) => ({ name, administrator: false });

export interface MailOptions extends Partial<Assessment> {
  to?: string[];
  from?: string;
  name?: string;
  sender?: string;
  subject?: string;
  client?: string;
  queueId?: string;
  messageId?: string;
  /** Whether SPF and DKIM vouch for the From address; undefined if they were not checked. */
  aligned?: boolean;
  raw?: Buffer;
  at?: number;
}

let serial = 0;

/** A scanned message; phishing for ann@example.org unless told otherwise. */
export function mail(options: MailOptions = {}) {
  const { to = ["ann@example.org"], from = "billing@shop.example", subject = `Invoice ${++serial}`, aligned } = options;
  const { risk = 0.95, lure = "payment", links = [], action = "payment" } = options;
  const { reasons = [{ code: "link-odd-name", evidence: { host: "pay.odd.example" }, weight: 2 }] } = options;
  const messageId = options.messageId ?? `<m${++serial}@shop.example>`;
  const result = aligned ? "pass" : "fail";
  const authentication: Authentication | undefined =
    aligned === undefined
      ? undefined
      : {
          spf: result,
          dkim: result,
          dmarc: "none",
          arc: "none",
          ...(aligned && { alignedDomain: from.split("@")[1] }),
        };
  return {
    envelope: {
      sender: options.sender ?? from,
      recipients: to,
      client: { address: options.client ?? "192.0.2.1" },
      queueId: options.queueId,
    },
    scan: {
      from: { name: options.name ?? "Shop", address: from },
      subject,
      messageId,
      assessment: { risk, lure, reasons, contributions: reasons, sentences: [], action, links },
    },
    authentication,
    raw:
      options.raw ?? Buffer.from(`From: ${from}\r\nTo: list@lists.example\r\nMessage-ID: ${messageId}\r\n\r\nPay.\r\n`),
    trace: "Received: from mx.shop.example by gateway.example.org\r\n",
    at: options.at,
  };
}

export const link = (target: string, risk: number) => ({
  url: target,
  target,
  text: "",
  foundIn: "html",
  hidden: false,
  risk,
});

/** `settings` replace the usual ones, key by key. `aliases` is the text of that file. */
export async function openSite(t: TestContext, { aliases, ...settings }: Record<string, unknown> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  const hop = await FakeNextHop.start();
  const configFile = join(folder, "mailweir.yaml");
  const postgres = inject("postgres");
  const store = postgres ? { url: await newDatabase(postgres) } : undefined;
  const usual = {
    store,
    dataDir: "data",
    domains: ["example.org"],
    admins: [ADMIN.name],
    timeZone: "UTC",
    hostname: "gateway.example.org",
  };
  if (aliases !== undefined) writeFileSync(join(folder, "virtual"), aliases as string);
  writeFileSync(
    configFile,
    stringify({
      ...usual,
      relay: { to: hop.address },
      aliases: aliases === undefined ? undefined : "virtual",
      ...settings,
    }),
  );
  const closers: (() => Promise<void>)[] = [];
  t.onTestFinished(async () => {
    for (const close of closers) await close();
    await hop.stop();
    rmSync(folder, { recursive: true, force: true });
  });

  /** Each call is another node, or a restart, on the same store. */
  async function node() {
    const config = loadConfig(configFile, {});
    const errors: unknown[] = [];
    const logged: string[] = [];
    const store = await openStore(config, (error) => errors.push(error));
    const policy = await openPolicy(config, store, (error) => errors.push(error)).catch(async (error) => {
      await store.close();
      throw error;
    });
    const note = (_: object, message: string) => void logged.push(message);
    const links = async () => ({
      review: (id = "") => `https://review.example.org/r/${id}`,
      preferences: "https://review.example.org/p",
    });
    const rewriter = { planEdits: async (...input: Parameters<typeof planEdits>) => planEdits(...input) };
    const logger = { info: note, warn: note, error: note };
    const services = createServices({ config, store, policy, links, logger }, rewriter);
    let closing: Promise<void> | undefined;
    const close = () =>
      (closing ??= services.post
        .idle()
        .then(() => policy.close())
        .then(() => store.close()));
    closers.push(close);
    return {
      ...services,
      services,
      errors,
      logged,
      close,
      review: new Review(services),
      /** Does what the gateway does with a scanned message. */
      async receive(options: MailOptions = {}) {
        const message = mail(options);
        const outcomes = policy.decide(message);
        const held = outcomes.filter(({ action }) => action === "quarantine");
        const hold = held.length > 0 ? await store.quarantine.hold({ ...message, outcomes: held }) : undefined;
        store.log.add({
          ...message,
          id: newId(options.at),
          size: message.raw.length,
          result: "accepted",
          outcomes,
          hold,
        });
        return { ...message, outcomes, hold, id: hold?.copies[0].id ?? "" };
      },
      /** Runs a job as of that time, and sends what it queued. */
      async run(job: keyof typeof JOBS, now: number | string = Date.now()) {
        await store.log.flush();
        await JOBS[job].run(services, new Date(now).getTime());
        await JOBS.outbox.run(services, Date.now());
      },
    };
  }
  const letters = () =>
    Promise.all(hop.deliveries.map(async ({ raw, recipients }) => ({ ...(await simpleParser(raw)), recipients })));
  return { ...(await node()), node, hop, folder, configFile, letters };
}
