// Lets a search for a user find what went to their aliases, and to the shared addresses that they review.
import type { Policy } from "../live-policy/live-policy.js";
import type { MailboxesOf } from "../store/log-terms.js";

export function mailboxesOf({ ownership }: Policy): MailboxesOf {
  return (typed) => {
    if (typed.indexOf("@") < 1) return [];
    const mailbox = ownership.mailboxOf(typed);
    // Administrators review every address that is nobody's.
    const isTheirs = (address: string): boolean =>
      !ownership.isAdministrator(mailbox) || ownership.holderOf(address).owner === mailbox;
    return [mailbox, ...ownership.addressesOf(mailbox).filter(isTheirs)];
  };
}
