// What `mailweir directory` does.
import { censusText, updateCopy } from "../directory/copy.js";
import { safe } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import type { ConfigOption } from "./quarantine/options.js";
import { withSession } from "./quarantine/session.js";

export function update(options: ConfigOption & { force?: boolean }): Promise<void> {
  return withSession(options, async ({ config, store, record }) => {
    const { changed, ...census } = await updateCopy(config, store.directory, options);
    const result = `${censusText(census)}; changed: ${changed}`;
    await record("update-directory", result);
    process.stdout.write(`The directory is in force (${result}).\n`);
  });
}

export function show(address: string, options: ConfigOption): Promise<void> {
  return withSession(options, async ({ policy }) => {
    const { directory, ownership } = policy;
    const mailbox = ownership.mailboxOf(address);
    if (directory.size === 0) throw new UserError('There is no copy of a directory; run "mailweir directory update".');
    if (!directory.has(mailbox)) throw new UserError(`The directory has no address ${safe(mailbox)}.`);
    const person = directory.person(directory.mailboxBehind(mailbox) ?? mailbox);
    const lines = {
      Mailbox: person ? `${person.address}${person.disabled ? " (disabled)" : ""}` : "shared",
      Name: person?.name,
      Aliases: person?.aliases.join(", "),
      Groups: directory
        .groupsOf(person?.address ?? "")
        .map(({ name }) => name)
        .sort()
        .join(", "),
      Role: ownership.directoryRolesOf(person?.address ?? "").join(", "),
      "Held mail": `goes to ${ownership.holderOf(mailbox).reviewers.join(", ") || "postmaster"}`,
    };
    for (const [label, text] of Object.entries(lines)) {
      if (text) process.stdout.write(`${label.padEnd(11)}${safe(text)}\n`);
    }
  });
}
