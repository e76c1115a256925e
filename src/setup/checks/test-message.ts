// Sends one harmless message in where mail from outside arrives, and looks for it in Mailweir's log.
// Its sender is empty, so that it can cause no bounce.
import { randomUUID } from "node:crypto";
import type { Config } from "../../config/schema.js";
import { createDeliver } from "../../delivery/deliver.js";
import { asMailError } from "../../delivery/mail-error.js";
import { domainOf } from "../../mail/address.js";
import { formatEndpoint } from "../../values.js";
import { type Check, causeOf, fail, ok, reachable, runSetup, warn, within } from "./check.js";
import { withStore } from "./machine.js";

const REPLY_TIMEOUT_MS = 60_000;

function usualRecipient({ admins, domains, hostname }: Config): string {
  return admins.find((admin) => domains.includes(domainOf(admin))) ?? `postmaster@${domains[0] ?? hostname}`;
}

function testMessage(id: string, recipient: string, hostname: string): Buffer {
  const lines = [
    `From: Mailweir <mailweir@${hostname}>`,
    `To: <${recipient}>`,
    "Subject: Mailweir test message",
    `Date: ${new Date().toUTCString().replace("GMT", "+0000")}`,
    `Message-ID: <${id}>`,
    "Auto-Submitted: auto-generated",
    "",
    'This is the test message of "mailweir doctor". Its X-Mailweir-Verdict header shows that it was scanned.',
  ];
  return Buffer.from(`${lines.join("\r\n")}\r\n`);
}

export const checkTestMessage: Check = (site) =>
  withStore(site.config, async (store) => {
    const { config, entrance, recipient = usualRecipient(config), waitMs } = site;
    const { hostname } = config;
    const id = `${randomUUID()}@${hostname}`;
    const door = formatEndpoint(reachable(entrance));
    const relay = { reinject: reachable(entrance), xclient: false, tls: "may" as const, timeout: REPLY_TIMEOUT_MS };
    try {
      await createDeliver({ ...config, relay })(
        { sender: "", recipients: [recipient], port: "reinject" },
        testMessage(id, recipient, hostname),
      );
    } catch (error) {
      const fix = asMailError(error).temporary
        ? "mend the failures above, read Postfix's log, or name the address of your mail with --smtp"
        : "name a recipient that exists with --to";
      return fail(`${door} did not take it for ${recipient}: ${causeOf(error)}`, fix);
    }

    const entry = await within(waitMs, async () => (await store.log.search({ search: id, limit: 1 })).items[0]);
    if (!entry)
      return fail(`${door} took it, but Mailweir has not scanned it`, `look for it with "mailq"; ${runSetup(site)}`);
    if (entry.result !== "accepted")
      return fail(`Mailweir said: ${entry.reply}`, '"journalctl -u mailweir" has the cause');
    if (entry.action === "quarantine") return warn("it was held", "check policy.thresholds and policy.block");
    return ok(`scanned (${entry.verdict}), and on its way to ${recipient}`);
  });
