// After delivery: where users report mail, and how Mailweir reaches the mailboxes to take it back.
import { z } from "zod";
import { mailAddress } from "../../policy/address.js";
import { filePath } from "../../values.js";

function isImapUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^imaps?:$/.test(url.protocol) && url.hostname !== "" && url.username + url.password === "";
}

export const mailboxesSection = {
  reportAddress: mailAddress.optional().describe("The address to which the site's users forward mail that they doubt."),
  mailboxes: z
    .strictObject({
      url: z
        .string()
        .refine(isImapUrl, 'write it as "imap://127.0.0.1:143" or "imaps://mail.example.org", without a user')
        .describe("The IMAP server. Beyond loopback it must offer TLS, with a certificate for its name."),
      masterUser: z.string().min(1).describe("Dovecot's master user, who signs in as USER*MASTER."),
      password: z.string().min(1).describe("The master user's password."),
      ca: filePath
        .optional()
        .describe("The authorities for the server's certificate, as PEM, instead of the usual ones."),
      retractListed: z
        .boolean()
        .default(false)
        .describe("Takes back mail of the last two days when a block list newly names one of its links."),
    })
    .optional()
    .describe("Access to the mailboxes, for retraction."),
};
