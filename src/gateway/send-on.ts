// Sees that each recipient of a judged message gets their copy. A milter has one body and SMTP one reply, so the front
// passes on one copy, the mildest. All others are synced to the quarantine or the outbox before it may signal success.
import type { Authenticated } from "../auth/authenticator.js";
import type { Config } from "../config/schema.js";
import { clickPageUrlOf } from "../config/sections/web.js";
import { MailError } from "../delivery/mail-error.js";
import { growthBy } from "../edit/apply-edits.js";
import type { Edit } from "../edit/edit.js";
import { type Editor, isTooLarge } from "../edit/editor.js";
import { changesContent } from "../edit/plan-edits.js";
import type { Policy } from "../live-policy/live-policy.js";
import type { DsnOf } from "../mail/dsn.js";
import type { Envelope } from "../mail/envelope.js";
import type { Action, Outcome } from "../policy/outcome.js";
import type { Scan } from "../scan/scanner.js";
import type { Hold, HoldInput, Share } from "../store/quarantine.js";
import type { Store } from "../store/store.js";
import type { Front } from "./journal.js";
import { asOneShare, sharesOf } from "./shares.js";

/** Postfix's limit is on its queue file, which also has its Received line, the envelope, and a byte more for a long line. */
const QUEUE_FILE = { bytes: 4096, perRecipient: 512, growth: 1 / 128 };
const NO_ROOM = new MailError(552, "5.3.4", "The edited message would pass the mail server's size limit");

export interface Passage {
  /** Those who get this copy. With none, the front discards the message. */
  readonly recipients: readonly string[];
  readonly edits: readonly Edit[];
}

/** Passes the message on, and gives the reply for the log. It throws if that was refused, and may then be called again. */
export type HandOver = (passage: Passage) => Promise<string>;

export interface Judged {
  readonly logId: string;
  readonly front: Front;
  readonly envelope: Envelope;
  readonly raw: Buffer;
  readonly trace: () => string;
  readonly dsnOf?: DsnOf;
  /** A refusal would become a bounce from one of the site's own servers. */
  readonly queued: boolean;
  readonly scan: Scan;
  readonly authenticated: Authenticated | undefined;
  readonly outcomes: readonly Outcome[];
}

/** Kept up to date at each step, as a later one may throw. */
interface Account {
  hold?: Hold | undefined;
  outcomes?: readonly Outcome[] | undefined;
}

export interface Copying {
  readonly config: Config;
  readonly policy: Policy;
  readonly store: Store;
  readonly editor: Editor;
}

export async function sendOn(message: Judged, handOver: HandOver, account: Account, parts: Copying): Promise<string> {
  const { config, policy, store, editor } = parts;
  const { logId, envelope, raw, scan, authenticated, outcomes } = message;
  const { assessment } = scan;

  async function keep(copies: Pick<HoldInput, "outcomes" | "ownCopies" | "reply">): Promise<void> {
    const trace = message.trace() + (authenticated ? `Authentication-Results: ${authenticated.results}\r\n` : "");
    const original = {
      logId,
      envelope,
      raw,
      trace,
      dsnOf: message.dsnOf,
      scan,
      authenticated,
      authentication: authenticated?.authentication,
    };
    const hold = await store.quarantine.hold({ ...original, ...copies });
    const before = account.hold ?? { copies: [], queued: [] };
    account.hold = { copies: [...before.copies, ...hold.copies], queued: [...before.queued, ...hold.queued] };
  }
  function amend(share: Share, action: Action): void {
    const changed = new Set(share.outcomes);
    account.outcomes = outcomes.map((outcome) => (changed.has(outcome) ? { ...outcome, action } : outcome));
  }

  const held = outcomes.filter(({ action }) => action === "quarantine");
  const delivered = outcomes.filter(({ action }) => action !== "quarantine");
  const hasClickPage = clickPageUrlOf(config) !== undefined;
  const shares = sharesOf(delivered, { scan, size: raw.length, hasClickPage }, policy);
  // A milter's recipients do not read the Maildir, to which an outbox without a relay leads.
  const hasOutbox = message.front !== "milter" || config.relay !== undefined;
  const [first, ...ownCopies] = hasOutbox ? shares : asOneShare(shares);
  if (held.length + ownCopies.length > 0) await keep({ outcomes: held, ownCopies });
  if (!first) return handOver({ recipients: [], edits: [] });

  const room = hasOutbox ? roomFor(message, first, config) : Number.POSITIVE_INFINITY;
  try {
    return await editor.pass({ logId, raw, assessment, authenticated }, first.edition, (edits, action) => {
      if (growthBy(raw, edits) > room) throw NO_ROOM;
      if (action !== first.edition.action || !hasOutbox) amend(first, action);
      return handOver({ recipients: first.outcomes.map(({ recipient }) => recipient), edits });
    });
  } catch (error) {
    if (error === NO_ROOM) await keep({ outcomes: [], ownCopies: [first] });
    else if (mustHold(error, first, message)) {
      await keep({ outcomes: first.outcomes, reply: error.reply });
      amend(first, "quarantine");
    } else throw error;
    return handOver({ recipients: [], edits: [] });
  }
}

/** How many bytes edits may add. A next hop says when they are too many; Postfix refuses after its milter has gone. */
function roomFor({ front, raw, envelope }: Judged, { edition }: Share, { milter }: Config): number {
  if (front !== "milter" || !milter) return Number.POSITIVE_INFINITY;
  // Postfix has taken it, so its limit is not the one that we were told, and a few headers will hardly reach it.
  if (raw.length > milter.messageSizeLimit && !changesContent(edition)) return Number.POSITIVE_INFINITY;
  const { bytes, perRecipient, growth } = QUEUE_FILE;
  return milter.messageSizeLimit * (1 - growth) - raw.length - bytes - perRecipient * envelope.recipients.length;
}

/**
 * A refusal of an edited copy may be our edit's doing, and its bounce would go to a sender who may be forged. But a
 * message that is too large for the smallest edit is refused like any other, while its sender is there to hear it.
 */
function mustHold(error: unknown, { edition }: Share, { queued }: Judged): error is MailError {
  return error instanceof MailError && !error.temporary && changesContent(edition) && (queued || !isTooLarge(error));
}
