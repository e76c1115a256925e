// The reason codes about attachments, and what could not be read, with the evidence that each names.

type OfFile = { filename: string };

export interface FileEvidence {
  "qr-code": { host: string };
  "attachment-sign-in-form": OfFile;
  "attachment-frame": OfFile;
  "attachment-redirect": OfFile;
  "attachment-unpacks": OfFile;
  "risky-attachment": OfFile;
  /** A plugin could not finish reading this attachment within its limits. */
  "attachment-not-read": OfFile;
  /** A user's own plugin, in its own words. */
  plugin: { plugin: string; text: string };
  "not-scanned": { cause: string };
}
