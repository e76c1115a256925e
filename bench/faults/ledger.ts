// Keeps what each sender was told and what each recipient got, and reconciles the two. It believes no log of the
// gateway. A second copy is excused only by a fault that struck that very attempt after its final dot (RFC 1047).
import type { Store } from "../../src/store/store.js";
import { ATTACHMENTS_START, type Mail, UNFILTERED } from "../traffic/mail.js";
import type { Mailboxes } from "./mailboxes.js";

export type Window =
  "the next hop's reply was lost" | "the gateway died before its reply" | "the gateway died before noting a delivery";

export interface Attempt {
  /** The final dot has been sent, and no reply has come. */
  awaited: boolean;
  /** When the final dot was sent. */
  endedAt?: number;
  accepted: boolean;
  window?: Window;
  byOutbox?: boolean;
}

const OUR_HEADERS = /^(?:(?:Received|X-Mailweir-[\w-]+): .*\r\n(?:[ \t].*\r\n)*)+$/;

export class Ledger {
  /** Each is a broken promise. */
  readonly failures: string[] = [];
  readonly #attempts = new Map<string, Attempt>();
  /** By sender and recipient. A held copy belongs to no single attempt. */
  readonly #copies = new Map<string, (Attempt | "held")[]>();
  /** The outbox is a sender of its own, whose attempts are seen only where they arrive. */
  readonly #ofOutbox: Attempt[] = [];
  #rewritten = 0;

  constructor(
    private readonly mailFrom: (sender: string) => Mail,
    private readonly mailboxes?: Mailboxes,
  ) {}

  begin({ from }: Mail): Attempt {
    const attempt = { awaited: false, accepted: false };
    this.#attempts.set(from, attempt);
    return attempt;
  }

  isAccepted(sender: string): boolean {
    return this.#attempts.get(sender)?.accepted === true;
  }

  /** What the outbox has delivered since `unsureSince` may not have been noted. */
  gatewayKilled(unsureSince: number = Date.now()): void {
    for (const attempt of this.#attempts.values()) {
      if (attempt.awaited) attempt.window ??= "the gateway died before its reply";
    }
    for (const attempt of this.#ofOutbox.splice(0)) {
      if ((attempt.endedAt ?? 0) >= unsureSince) attempt.window ??= "the gateway died before noting a delivery";
    }
  }

  delivered(sender: string, recipients: readonly string[], raw: Buffer, byOutbox = false): Attempt {
    const sent = this.mailFrom(sender).raw;
    const isRewritten = /^X-Mailweir-Verdict: (?!clean)/m.test(raw.toString("latin1")) && raw.includes("\nSubject: [");
    const kept = isRewritten ? sent.subarray(sent.indexOf(ATTACHMENTS_START)) : sent;
    const added = raw.toString("latin1", 0, raw.length - kept.length);
    const wantsEdit = recipients.length === 1 && !recipients.includes(UNFILTERED);
    const isWhole = isRewritten ? wantsEdit && added.includes("PayPal Security Team") : OUR_HEADERS.test(added);
    if (!isWhole || !raw.subarray(added.length).equals(kept)) this.failures.push(`${sender}: delivered with damage`);
    if (isRewritten) this.#rewritten++;
    this.mailboxes?.deliver(sender, recipients, raw);
    const attempt = byOutbox
      ? { awaited: false, accepted: false, endedAt: Date.now(), byOutbox }
      : (this.#attempts.get(sender) as Attempt);
    if (byOutbox) this.#ofOutbox.push(attempt);
    for (const recipient of recipients) this.#add(sender, recipient, attempt);
    return attempt;
  }

  async readQuarantine({ quarantine }: Store): Promise<void> {
    let cursor: string | undefined;
    do {
      const page = await quarantine.list({ cursor, limit: 1000 });
      for (const { id, sender, recipient, reasons, rule } of page.items) {
        if (rule === "retracted") continue;
        const raw = await quarantine.raw(id);
        if (!raw?.equals(this.mailFrom(sender).raw)) this.failures.push(`${sender}: held with damage`);
        if (reasons.some(({ code }) => code === "not-scanned")) this.failures.push(`${sender}: held for our fault`);
        this.#add(sender, recipient, "held");
      }
      cursor = page.next;
    } while (cursor);
  }

  /** Once, at the end. Counts copies, one for each recipient. */
  reconcile(): { delivered: number; held: number; rewritten: number; doubles: Partial<Record<Window, number>> } {
    const totals = { delivered: 0, held: 0, rewritten: this.#rewritten };
    const doubles: Partial<Record<Window, number>> = {};
    for (const [sender, { accepted }] of this.#attempts) {
      if (!accepted) this.failures.push(`${sender}: never accepted`);
      for (const recipient of this.mailFrom(sender).to) {
        const key = `${sender} to ${recipient}`;
        const copies = this.#copies.get(key) ?? [];
        this.#copies.delete(key);
        const due = copies.findLast((copy) => copy === "held" || copy.accepted || copy.byOutbox);
        if (due) totals[due === "held" ? "held" : "delivered"]++;
        else if (accepted) this.failures.push(`${key}: lost`);
        for (const copy of due ? copies.toSpliced(copies.indexOf(due), 1) : []) {
          const window = due !== "held" && copy !== "held" && !copy.accepted && copy.window;
          if (window) doubles[window] = (doubles[window] ?? 0) + 1;
          else this.failures.push(`${key}: doubled without need`);
        }
      }
    }
    for (const key of this.#copies.keys()) this.failures.push(`${key}: not a recipient`);
    return { ...totals, doubles };
  }

  #add(sender: string, recipient: string, copy: Attempt | "held"): void {
    const key = `${sender} to ${recipient}`;
    this.#copies.set(key, [...(this.#copies.get(key) ?? []), copy]);
  }
}
