// Chooses the edits for the one copy that all delivered recipients share: the strictest among them.
// This process plans only headers; a change to the subject or body is planned in a scanner process.
import type { Logger } from "pino";
import type { Authenticated } from "../auth/authenticator.js";
import type { Config } from "../config/schema.js";
import { authservIdOf } from "../config/sections/dns.js";
import { clickPageUrlOf } from "../config/sections/web.js";
import { MailError } from "../delivery/mail-error.js";
import { VERDICTS } from "../detect/verdict.js";
import { createSealer } from "../edit/arc-sealer.js";
import type { Edit } from "../edit/edit.js";
import { changesContent, type EditPlan, planEdits } from "../edit/plan-edits.js";
import type { Policy } from "../live-policy/live-policy.js";
import { ACTIONS, type Outcome } from "../policy/outcome.js";
import { reasonsFor } from "../policy/reasons.js";
import { SITE } from "../policy/settings.js";
import type { ScannerPool } from "../scan/pool/pool.js";
import type { Scan } from "../scan/scanner.js";
import type { Store } from "../store/store.js";

interface ScannedMessage {
  /** In the message log. */
  readonly id: string;
  readonly raw: Buffer;
  readonly scan: Scan;
  readonly authenticated: Authenticated | undefined;
}

export interface Editor {
  editsFor(message: ScannedMessage, delivered: readonly Outcome[]): Promise<readonly Edit[]>;
}

interface EditorParts {
  readonly config: Config;
  readonly policy: Policy;
  readonly store: Store;
  readonly scanner: Pick<ScannerPool, "planEdits">;
  readonly logger: Logger;
}

export async function createEditor({ config, policy, store, scanner, logger }: EditorParts): Promise<Editor> {
  const authservId = authservIdOf(config);
  const publicUrl = clickPageUrlOf(config);
  const key = await store.keys.secret("click");
  const seal = await createSealer(config.arc);

  async function planned(raw: Buffer, plan: EditPlan): Promise<Edit[]> {
    if (!changesContent(plan)) return planEdits(raw, plan);
    try {
      return await scanner.planEdits(raw, plan);
    } catch (err) {
      if (err instanceof MailError) throw err;
      // The next attempt would fail in the same way, until the sender gave up.
      logger.warn({ err }, "A message could not be rewritten, and is only tagged");
      return planEdits(raw, { ...plan, action: "tag" });
    }
  }

  return {
    async editsFor({ id, raw, scan, authenticated }, delivered) {
      const [strictest] = delivered.toSorted((a, b) => strictnessOf(b) - strictnessOf(a));
      if (!strictest) return [];
      const languages = new Set(delivered.map(({ recipient }) => policy.settingsFor(recipient).language));
      const recipient = delivered.length === 1 ? strictest.recipient : undefined;
      const edits = await planned(raw, {
        assessment: { ...scan.assessment, reasons: reasonsFor(scan, strictest) },
        verdict: strictest.verdict,
        action: strictest.action,
        language: policy.settingsFor(languages.size === 1 ? strictest.recipient : SITE).language,
        authservId,
        authenticationResults: authenticated?.results,
        click: publicUrl ? { publicUrl, key, message: id, recipient } : undefined,
      });
      return seal && authenticated ? seal(raw, edits, authenticated) : edits;
    },
  };
}

function strictnessOf({ action, verdict }: Outcome): number {
  return ACTIONS.indexOf(action) * VERDICTS.length + VERDICTS.indexOf(verdict);
}
