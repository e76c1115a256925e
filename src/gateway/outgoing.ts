// Looks at mail from the site's own accounts, one of which may have been taken over. The message is never edited,
// beyond losing forged headers of ours, and a scan that fails or cannot be made never stops it.
import type { Logger } from "pino";
import type { Config } from "../config/schema.js";
import { authservIdOf } from "../config/sections/dns.js";
import type { ScanContext } from "../detect/context.js";
import { verdictOf } from "../detect/verdict.js";
import { removeForged } from "../edit/forged-headers.js";
import type { JudgedScan } from "../history/history.js";
import { alertOnAccount } from "../jobs/account-alert.js";
import { orPostmaster } from "../jobs/post.js";
import type { Services } from "../jobs/services.js";
import type { Envelope } from "../mail/envelope.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import type { Outcome } from "../policy/outcome.js";
import { SITE, thresholdsIn } from "../policy/settings.js";
import type { Hold } from "../store/quarantine.js";
import type { HandOver } from "./send-on.js";

export interface OutgoingParts {
  readonly config: Config;
  readonly services: Services;
  readonly logger: Logger;
  scan(raw: Buffer, context: ScanContext): Promise<JudgedScan>;
}

interface Outgoing {
  readonly envelope: Envelope;
  /** Empty if the front had no room for it. */
  readonly raw: Buffer;
  readonly trace: () => string;
}

interface Account {
  readonly id: string;
  scan?: JudgedScan | undefined;
  outcomes?: readonly Outcome[] | undefined;
  hold?: Hold | undefined;
}

export async function sendOutgoing(
  message: Outgoing,
  handOver: HandOver,
  account: Account,
  parts: OutgoingParts,
): Promise<string> {
  const { config, services, logger } = parts;
  const { envelope, raw } = message;
  const { recipients } = envelope;
  const pass = (): Promise<string> =>
    handOver({ recipients, edits: removeForged(raw, splitHeaderBlock(raw), authservIdOf(config)) });
  if (raw.length === 0 || config.policy.outgoing === "unscanned") return pass();
  const scan = await parts.scan(raw, { outgoingTo: recipients }).catch((err: unknown) => {
    logger.warn({ err }, "Outgoing mail passes unscanned");
  });
  if (!scan || scan.assessment.action === "not-scanned") return pass();

  const { policy, store } = services;
  const settings = policy.settingsFor(SITE);
  const verdict = verdictOf(scan.assessment.risk, thresholdsIn(settings));
  const isToHold = verdict !== "clean" && config.policy.outgoing === "hold";
  const holds = isToHold && !settings.monitorOnly;
  const trial = isToHold && !holds && ({ enforced: { action: "quarantine", rule: "outgoing" } } as const);
  const outcomes = recipients.map((recipient): Outcome => {
    const mailbox = policy.ownership.mailboxOf(recipient);
    return { recipient, mailbox, verdict, action: holds ? "quarantine" : "deliver", rule: "outgoing", ...trial };
  });
  Object.assign(account, { scan, outcomes });
  if (holds) {
    // Filed under the postmaster, so that no recipient is told of it or can release it.
    const [mailbox = ""] = orPostmaster(config, []);
    const copies = outcomes.map((outcome) => ({ ...outcome, mailbox }));
    account.hold = await store.quarantine.hold({
      logId: account.id,
      envelope,
      raw,
      trace: message.trace(),
      scan,
      outcomes: copies,
    });
  }
  const reply = await (holds ? handOver({ recipients: [], edits: [] }) : pass());
  if (verdict !== "clean") {
    await alertOnAccount(services, { logId: account.id, envelope, scan, held: holds }).catch((err: unknown) => {
      logger.error({ err }, "The administrators could not be told of risky outgoing mail");
    });
  }
  return reply;
}
