// Checks that Dovecot's master user opens a mailbox and lists its folders. It changes nothing there.
import { ImapFault } from "../../jobs/retraction/imap-session.js";
import { Logins } from "../../jobs/retraction/logins.js";
import { Policy } from "../../live-policy/live-policy.js";
import { type Check, fail, off, ok, warn } from "./check.js";
import { withStore } from "./machine.js";

const SEE_DOCS = "docs/after-delivery.md has Dovecot's lines";

export const checkMailboxes: Check = ({ config, recipient }) => {
  const { mailboxes, admins, localDomains } = config;
  if (!mailboxes) return off("the section mailboxes is not set, so delivered mail cannot be taken back");
  return withStore(config, async (store) => {
    const policy = new Policy(config, store);
    await policy.refresh();
    const { ownership } = policy;
    const named = recipient ? [recipient] : admins;
    const [account] = named.flatMap((address) => ownership.accountsOf(ownership.mailboxOf(address)));
    if (!account) return warn("there is no mailbox to try the access on", "name an address of this site with --to");
    let opened = "";
    try {
      await new Logins(mailboxes, localDomains).inMailbox(account, async (session) => {
        const { length } = await session.folders();
        if (!session.expungesByUid) throw new ImapFault("server", "The IMAP server lacks UIDPLUS");
        opened ||= `${mailboxes.masterUser} opens the mailbox of ${session.login}, and sees its folders (${length})`;
      });
    } catch (error) {
      if (!(error instanceof ImapFault)) throw error;
      const fix =
        error.extent === "account"
          ? "name a user who has a mailbox with --to"
          : "check mailboxes.url, masterUser and password";
      return fail(error.message, `${fix}; ${SEE_DOCS}`);
    }
    return ok(opened);
  });
};
