// The reason codes about attachments, and what could not be read, with the evidence that each names.

type OfFile = { filename: string };

/**
 * "length" is a long document whose beginning was read, "format" a kind of container that no plugin opens,
 * and "fault" a fault of the installation.
 */
export type UnreadCause = "limit" | "length" | "password" | "format" | "damaged" | "fault";

export interface FileEvidence {
  "qr-code": { host: string };
  "attachment-sign-in-form": OfFile;
  "attachment-frame": OfFile;
  "attachment-redirect": OfFile;
  "attachment-unpacks": OfFile;
  "risky-attachment": OfFile;
  /** Older entries of the log and the quarantine have no cause. */
  "attachment-not-read": OfFile & { cause?: UnreadCause };
  /** A user's own plugin, in its own words. */
  plugin: { plugin: string; text: string };
  "not-scanned": { cause: string };
}
