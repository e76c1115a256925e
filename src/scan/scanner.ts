// The one way from bytes to an assessment, shared by the gateway's scanner processes, the CLI and the API.

import type { Assessment, UrlAssessment } from "../detect/assessment.js";
import type { ScanContext } from "../detect/context.js";
import type { Facts } from "../detect/targeted/facts.js";
import type { Mailbox } from "../mail/message.js";
import type { Effort } from "../plugins/inspection.js";
import type { AttachmentNote } from "./attachments.js";
import type { Contents } from "./contents.js";

export interface Scan {
  readonly from: Mailbox;
  readonly subject: string;
  readonly messageId: string;
  readonly assessment: Assessment;
  /** These three are absent if the message could not be read. */
  readonly facts?: Facts;
  readonly attachments?: readonly AttachmentNote[];
  readonly fingerprint?: string;
  /** Only with `forRules`. */
  readonly contents?: Contents | undefined;
}

export interface Scanner {
  /** A message past a limit comes back as `not-scanned`; a rejection is a fault of ours. */
  scan(raw: Buffer, context?: ScanContext, effort?: Effort): Promise<Scan>;
  /** Throws a UserError for text that is no web address. */
  checkUrl(url: string, context?: ScanContext): UrlAssessment;
  /** Faults of the installation that scanning goes on despite, in words for its administrator. */
  faults(): readonly string[];
  close(): Promise<void>;
}
