// Made-up mail for benchmarks: a month of it for 10,000 users, of which a tenth is held.
import { hash, randomBytes, randomUUID } from "node:crypto";
import { LURES } from "../src/detect/lure.js";
import type { Reason } from "../src/detect/reason.js";
import type { Policy } from "../src/live-policy/live-policy.js";
import type { AttachmentNote } from "../src/scan/attachments.js";
import type { Scan } from "../src/scan/scanner.js";
import { newId } from "../src/store/ids.js";
import type { LogInput } from "../src/store/log-rows.js";
import type { Store } from "../src/store/store.js";
import { DAY_MS } from "../src/time.js";

export const HELD_ONE_IN = 10;
const WITH_FILE_ONE_IN = 25;
const USERS = 10_000;
const SENDERS = 50_000;
export const SPAN_MS = 30 * DAY_MS;

export type Mail = Pick<LogInput, "id" | "envelope" | "authentication"> & { scan: Scan };

export const fileOf = (n: number): AttachmentNote => ({
  name: `Rechnung-${n}.pdf`,
  type: "application/pdf",
  size: 30_000,
  sha256: hash("sha256", String(n)),
});

/** Every fiftieth message is for one busy mailbox. */
export function message(n: number, at: number, risky: boolean): Mail {
  const domain = `sender${(n * 7919) % SENDERS}.example`;
  const reasons: Reason[] = risky ? [{ code: "link-odd-name", evidence: { host: domain }, weight: 2 }] : [];
  const links = [1, 2, 3, 4, 5].map((link) => {
    const target = `https://links.${domain}/${link}/${randomBytes(30).toString("hex")}`;
    return { url: target, target, text: "Read more", foundIn: "html", hidden: false, risk: link / 20 };
  });
  const lure = (risky && LURES[(n / HELD_ONE_IN) % LURES.length]) || null;
  const risk = risky ? 0.9 + Math.random() / 10 : Math.random() ** 4 * 0.6;
  return {
    id: newId(Math.floor(at)),
    envelope: {
      sender: `bounce-${n % 3 === 0 ? n : 0}@${domain}`,
      recipients: [n % 50 === 0 ? "busy@example.org" : `user${Math.floor(Math.random() * USERS)}@example.org`],
      client: { address: "192.0.2.7", name: `mx.${domain}`, helo: domain },
      queueId: randomBytes(5).toString("hex").toUpperCase(),
    },
    authentication: { spf: "pass", dkim: "pass", dmarc: "pass", arc: "none", alignedDomain: domain },
    scan: {
      from: { name: "Customer Service", address: `news@${domain}` },
      subject: `Your order ${n} is on its way to you`,
      messageId: `<${randomUUID()}@${domain}>`,
      attachments: n % WITH_FILE_ONE_IN === 0 ? [fileOf(n)] : [],
      assessment: { risk, lure, reasons, contributions: reasons, sentences: [], action: "none", links },
    },
  };
}

export async function pass(store: Store, policy: Policy, mail: Mail, at: number): Promise<void> {
  const outcomes = policy.decide(mail);
  const held = outcomes.filter(({ action }) => action === "quarantine");
  const hold =
    held.length > 0
      ? await store.quarantine.hold({ ...mail, raw: randomBytes(4000), trace: "", outcomes: held, at })
      : undefined;
  store.log.add({ ...mail, size: 35_000, result: "accepted", reply: "250 2.0.0 Ok", outcomes, hold });
}

/** Leaves a store that holds mail already as it is. */
export async function fillStore(store: Store, policy: Policy, logged: number): Promise<void> {
  if ((await store.quarantine.count()) > 0) return;
  for (let n = 0, start = Date.now() - SPAN_MS; n < logged; n++) {
    const at = Math.floor(start + (n * SPAN_MS) / logged);
    await pass(store, policy, message(n, at, n % HELD_ONE_IN === 0), at);
    if (n % 1000 === 0) await store.log.flush();
  }
}
