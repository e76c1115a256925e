// Real Dovecot mailboxes for a sample of the delivered mail, and an account of every copy that was put there.
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../../src/jobs/services.js";
import { everyCopy } from "../../src/review/bulk-release.js";
import { Review } from "../../src/review/review.js";
import type { HeldCopy } from "../../src/store/held-mail.js";
import { LEASE_MS } from "../../src/store/retractions.js";
import { DAY_MS, MINUTE_MS } from "../../src/time.js";
import { Dovecot } from "../../tests/support/dovecot.js";
import { ImapRelay } from "../../tests/support/imap-relay.js";
import { RECIPIENTS } from "../traffic/mail.js";

const digestOf = (mail: Buffer): string => hash("sha256", mail.toString("latin1").replaceAll("\r\n", "\n"));

export class Mailboxes {
  /** The log's IDs of the messages here, the newest last. */
  readonly logIds: string[] = [];
  /** By digest, which a header of the delivery makes unique. */
  readonly #copies = new Map<string, string>();

  private constructor(
    private readonly dovecot: Dovecot,
    readonly relay: ImapRelay,
    private readonly isSampled: (sender: string) => boolean,
  ) {}

  static async start(isSampled: (sender: string) => boolean): Promise<Mailboxes> {
    const dovecot = await Dovecot.start(RECIPIENTS);
    return new Mailboxes(dovecot, await ImapRelay.before(dovecot), isSampled);
  }

  deliver(sender: string, recipients: readonly string[], raw: Buffer): void {
    if (!this.isSampled(sender)) return;
    this.logIds.push(/^X-Mailweir-ID: (\w+)/m.exec(raw.toString("latin1"))?.[1] ?? "");
    for (const user of recipients) {
      const mail = Buffer.concat([Buffer.from(`Received: by dovecot with LMTP id ${this.#copies.size}\r\n`), raw]);
      this.dovecot.store(user, mail);
      this.#copies.set(digestOf(mail), user);
    }
  }

  /** After the last kill. It lets the work finish, looks for every copy, undoes all, and looks again. */
  async reconcile(services: Services, failures: string[]): Promise<Record<string, number>> {
    const { store, retractor, post } = services;
    await sleep(LEASE_MS);
    await retractor.runDue(Date.now() + 10 * MINUTE_MS);
    await post.sendDue(Date.now() + DAY_MS);
    const rows = await store.retractions.of([...new Set(this.logIds)]);
    for (const { log_id, account, state, reply } of rows)
      if (state === "queued" || state === "failed") failures.push(`${log_id} in ${account}: ${state} ${reply}`);

    const held = new Map<string, HeldCopy[]>();
    for await (const copy of everyCopy(store.quarantine, { reason: "retracted" })) {
      const parts = [(await store.retractions.originOf(copy.id))?.top, await store.quarantine.raw(copy.id)];
      const digest = digestOf(Buffer.concat(parts.filter((part) => part !== undefined)));
      held.set(digest, [...(held.get(digest) ?? []), copy]);
    }
    const before = this.#inMailboxes();
    for (const [digest, user] of this.#copies)
      if (!before.includes(`${user} ${digest}`) && !held.has(digest)) failures.push(`${digest} of ${user}: nowhere`);

    const review = new Review(services);
    for (const { id } of [...held.values()].flat()) await review.release({ name: "bench", administrator: true }, id);
    const after = this.#inMailboxes();
    for (const [digest, user] of this.#copies) {
      const { length } = after.filter((each) => each === `${user} ${digest}`);
      if (length !== 1) failures.push(`${digest} of ${user}: in the mailbox ${length} times after the undo`);
    }
    if (after.length > this.#copies.size) failures.push("the mailboxes have more than was delivered");
    const count = async (state: "any" | "released"): Promise<number> => {
      let copies = 0;
      for await (const _ of everyCopy(store.quarantine, { reason: "retracted", state })) copies++;
      return copies;
    };
    return {
      copies: this.#copies.size,
      takenBack: await count("any"),
      heldAtEnd: held.size,
      putBack: await count("released"),
    };
  }

  /** Without those that are marked as deleted, which their user's mail program will expunge. */
  #inMailboxes(): string[] {
    return RECIPIENTS.flatMap((user) =>
      this.dovecot
        .copies(user, "")
        .flatMap(({ file, mail }) => (/:2,.*T/.test(file) ? [] : `${user} ${digestOf(Buffer.from(mail, "latin1"))}`)),
    );
  }

  stop(): Promise<void> {
    this.relay.close();
    return this.dovecot.stop();
  }
}
