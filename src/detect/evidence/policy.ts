// The reason codes about the site's own lists, with the evidence that each names.

export interface PolicyEvidence {
  /** `list` names the file, and is "" for a domain that an administrator has blocked. */
  "blocked-link": { host: string; list: string };
  /** The sender is on a block list of the administrator or the recipient. */
  "blocked-sender": { address: string };
}
