// The facts that a rule may name, each with its CEL type. The type checker, the limit on a rule's work and the page
// of rules all read this one table.
import { REASONS } from "../catalogue/reasons.js";
import { ASKS } from "../detect/ask.js";
import { LURES } from "../detect/lure.js";

const HEADER_CHARS = 1000;

export interface Fact {
  /** For a fact with `fields`, the name of its type, or of a list of it. */
  readonly type: string;
  readonly fields?: Readonly<Record<string, string>>;
  readonly meaning: string;
  /** How many items or characters it, or one of its fields, has in a large message. */
  readonly most: number;
  /** All that it, its items or its text fields can be. */
  readonly values?: readonly string[];
  /** What the message log lacks of it. */
  readonly unlogged?: string;
}

const CODES = Object.keys(REASONS.en).filter((code) => code !== "site-rule");
const MAILBOX = { type: "Mailbox", fields: { address: "string", domain: "string", name: "string" } };

const TABLE = {
  from: { ...MAILBOX, meaning: "The From header", most: HEADER_CHARS },
  replyTo: { type: "string", meaning: 'The Reply-To address, or "" if it is that of From', most: HEADER_CHARS },
  sender: { type: "string", meaning: "The envelope sender", most: HEADER_CHARS },
  client: { type: "string", meaning: "The IP address of the sending server", most: 45 },
  recipients: {
    type: "list<string>",
    meaning: "The envelope recipients, and the mailboxes behind their aliases and extensions",
    most: 1000,
  },
  auth: {
    type: "Auth",
    fields: { spf: "string", dkim: "string", dmarc: "string", aligned: "bool" },
    meaning: "aligned is true if SPF or DKIM vouches for the From domain. The others are one of",
    most: 7,
    values: ["pass", "fail", "none", "unknown"],
  },
  history: {
    type: "History",
    fields: { known: "bool", writtenTo: "bool", days: "int" },
    meaning: "Whether the site knows the sender, whether it has written to them, and for how long it has known them",
    most: 0,
    unlogged: "The log cannot test history.",
  },
  subject: { type: "string", meaning: "The subject", most: HEADER_CHARS },
  text: {
    type: "string",
    meaning: "The visible text, then that of files and pictures",
    most: 50_000,
    unlogged: "The log cannot test text.",
  },
  links: {
    type: "list<Link>",
    fields: { url: "string", host: "string", domain: "string" },
    meaning: "Where each link leads",
    most: 1000,
    unlogged: "Of a message with many links, the log keeps only the hosts.",
  },
  attachments: {
    type: "list<Attachment>",
    fields: { name: "string", extension: "string", type: "string", sha256: "string" },
    meaning: "The files, also those in archives. Only the message's own have a hash",
    most: 1000,
    unlogged: "The log keeps 20 attachments of a message, and not the files inside them.",
  },
  asks: { type: "list<string>", meaning: "What the reader is asked to do", most: ASKS.length, values: ASKS },
  lure: { type: "string", meaning: "The kind of scam that it would be", most: 20, values: [...LURES, ""] },
  reasons: {
    type: "list<string>",
    meaning: "The codes of the reasons that raise the risk",
    most: CODES.length,
    values: CODES,
    unlogged: "The log keeps only the three main reasons, and those about attachments.",
  },
  risk: { type: "double", meaning: "From 0 to 1, before the rules", most: 0 },
  size: { type: "int", meaning: "Of the message, in bytes", most: 0 },
} satisfies Record<string, Fact>;

export type FactName = keyof typeof TABLE;
export const FACTS: Readonly<Record<FactName, Fact>> = TABLE;
export const isFactName = (name: string): name is FactName => Object.hasOwn(FACTS, name);
