// The reason codes about a message's links, with the evidence that each names.

type OfLink = { host: string };

export interface LinkEvidence {
  "lookalike-domain": { host: string; brand: string };
  "link-ip-address": OfLink;
  "link-unusual-port": { host: string; port: string };
  "link-shortener": OfLink;
  "link-shared-hosting": OfLink;
  "link-sign-in-words": { host: string; word: string };
  /** The site's name resembles those of phishing sites. */
  "link-odd-name": OfLink;
  "link-odd-ending": { host: string; ending: string };
  "link-odd-path": OfLink;
  /** A name before an @, escapes or other symbols hide where it leads. */
  "link-disguised": OfLink;
  /** The link model doubts it, and no single trait stands out. */
  "risky-link": OfLink;
  "link-unknown-site": OfLink;
  /** The link's text names a brand, and it leads to a site that is not that brand's. */
  "link-text-brand": { brand: string; host: string };
  /** The link's text is one address, and it leads to another. */
  "link-text-address": { shown: string; host: string };
  /** The link leads to a site that has nothing to do with the sender's. */
  "link-not-senders": { host: string; domain: string };
  /** Next to no text: the message is a picture that links to this host. */
  "picture-only": OfLink;
  "links-to-sender": { domain: string };
  "link-well-known": OfLink;
  "link-ordinary": OfLink;
}
