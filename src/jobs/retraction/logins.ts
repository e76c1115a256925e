// The names under which Dovecot may know an account: its address, or the part before the @. Each wrong try costs seconds
// of Dovecot's penalty, so the form that last led to a copy at a domain is tried first.
import { domainOf, localPartOf } from "../../mail/address.js";
import { type ImapAccess, ImapFault, ImapSession } from "./imap-session.js";

export class Logins {
  readonly #isBareAt = new Map<string, boolean>();

  constructor(
    private readonly access: ImapAccess,
    private readonly localDomains: readonly string[],
  ) {}

  /**
   * Runs `work` in the account's mailbox. A static userdb opens an empty one for any name, so until a form has
   * proved right, an empty mailbox is a cause to try the other.
   */
  async inMailbox(account: string, work: (session: ImapSession) => Promise<void>): Promise<void> {
    const domain = domainOf(account);
    const known = this.#isBareAt.get(domain);
    const names = [account, localPartOf(account)];
    if (known ?? this.localDomains.includes(domain)) names.reverse();
    const refusals: ImapFault[] = [];
    for (const login of names) {
      const session = await ImapSession.open(this.access, login).catch((error: unknown) => {
        if (!(error instanceof ImapFault)) throw error;
        refusals.push(error);
      });
      if (!session) continue;
      await work(session).finally(() => session.close());
      if (session.hadCopy) this.#isBareAt.set(domain, login !== account);
      if (session.hasMail || known !== undefined) return;
    }
    if (refusals.length === names.length) throw refusals.find(({ extent }) => extent === "account") ?? refusals[0];
  }
}
