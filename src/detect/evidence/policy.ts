// The reason codes about the site's own lists, with the evidence that each names.

export interface PolicyEvidence {
  /** `list` names the file, feed or DNS block list, and is "" for a domain that an administrator has blocked. */
  "blocked-link": { host: string; list: string };
  /** A DNS block list names the sender's domain, or names a link's for less than phishing or malware. */
  "listed-domain": { domain: string; list: string };
  /** The sender is on a block list of the administrator or the recipient. */
  "blocked-sender": { address: string };
  /** It was delivered, and taken back from the mailbox. */
  retracted: { mailbox: string };
}
