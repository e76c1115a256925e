// Who the site's people are, and what is done with risky mail. Most of it can also be changed in the pages.

import { z } from "zod";
import { DEFAULT_THRESHOLDS } from "../../detect/verdict.js";
import { mailAddress } from "../../policy/address.js";
import { groupName } from "../../policy/directory.js";
import { blockEntry, listEntry, simulationEntry } from "../../policy/list-entry.js";
import { GLOBAL, SCOPED } from "../../policy/settings.js";
import { siteRules } from "../../policy/site-rule.js";
import { domainName } from "../../values.js";
import { aliasSettings } from "../alias-tables.js";

/** Held mail below this is doubtful; most phishing scores above it. */
const USER_RELEASE_BELOW = 0.98;
const IN_ORDER = "set suspicious no higher than phishing";
const inOrder = ({ suspicious = 0, phishing = 1 }): boolean => suspicious <= phishing;

const overrides = z
  .strictObject({
    thresholds: z
      .strictObject({ suspicious: SCOPED["thresholds.suspicious"], phishing: SCOPED["thresholds.phishing"] })
      .partial()
      .refine(inOrder, IN_ORDER),
    actions: z
      .strictObject({ suspicious: SCOPED["actions.suspicious"], phishing: SCOPED["actions.phishing"] })
      .partial(),
    monitorOnly: SCOPED.monitorOnly,
    userReleaseBelow: SCOPED.userReleaseBelow,
    language: SCOPED.language,
    timeZone: SCOPED.timeZone,
    reports: z
      .strictObject({
        frequency: SCOPED["reports.frequency"],
        hour: SCOPED["reports.hour"],
        weekday: SCOPED["reports.weekday"],
      })
      .partial(),
  })
  .partial();

export const policySection = {
  admins: z
    .array(mailAddress)
    .default([])
    .describe("The administrators. They get summaries, alerts and requests for release, and review shared addresses."),
  ...aliasSettings,
  recipientDelimiter: z
    .string()
    .regex(/^[^\w\s@]*$/, 'write it as in Postfix, such as "+"')
    .default("+")
    .describe("The characters that begin an address's extension, as Postfix's recipient_delimiter."),
  policy: z
    .strictObject({
      monitorOnly: SCOPED.monitorOnly.default(false).describe("Adds headers only, and holds nothing."),
      outgoing: z
        .enum(["alert", "hold", "unscanned"])
        .default("alert")
        .describe("For risky mail from the site's own accounts: alert the administrators, or also hold it."),
      thresholds: z
        .strictObject({
          suspicious: SCOPED["thresholds.suspicious"]
            .default(DEFAULT_THRESHOLDS.suspicious)
            .describe("The lowest risk that is suspicious."),
          phishing: SCOPED["thresholds.phishing"]
            .default(DEFAULT_THRESHOLDS.phishing)
            .describe("The lowest risk that is phishing."),
        })
        .refine(inOrder, IN_ORDER)
        .prefault({})
        .describe("Where each band of risk begins, from 0 to 1."),
      actions: z
        .strictObject({
          suspicious: SCOPED["actions.suspicious"].default("rewrite").describe("What is done with suspicious mail."),
          phishing: SCOPED["actions.phishing"].default("quarantine").describe("What is done with phishing."),
        })
        .prefault({})
        .describe("For each band: deliver, tag, rewrite, quarantine or reject."),
      userReleaseBelow: SCOPED.userReleaseBelow
        .default(USER_RELEASE_BELOW)
        .describe("Users may release held mail below this risk, and must ask for the rest."),
      domains: z.record(domainName, overrides).default({}).describe("Other values for a domain's recipients."),
      groups: z
        .record(groupName, overrides)
        .default({})
        .describe("Other values for the members of a directory's group."),
      users: z.record(mailAddress, overrides).default({}).describe("Other values for one recipient."),
      allow: z
        .array(listEntry)
        .default([])
        .describe(
          "Senders whose wording is not held against them, if SPF, DKIM or their network vouches for the mail.",
        ),
      block: z
        .array(blockEntry)
        .default([])
        .describe(
          "Senders whose mail is always held, as is mail that links to their domain, or to a page that is named.",
        ),
      simulation: z
        .array(simulationEntry)
        .default([])
        .describe("Networks that send phishing simulations. All their mail is delivered."),
      rules: siteRules.default([]).describe("The site's own rules for incoming mail, as CEL conditions."),
      exempt: GLOBAL.exempt.default([]).describe("Recipients and domains whose mail is never changed or held."),
      headersOnly: GLOBAL.headersOnly
        .default([])
        .describe("Mailing lists and addresses that forward outside. Their mail may be held, but is never edited."),
      reviewers: GLOBAL.reviewers.default({}).describe("Shared addresses, each with the people who review its mail."),
      protectedNames: GLOBAL.protectedNames
        .default([])
        .describe("People whom a phisher might pose as, with the outside addresses that are really theirs."),
    })
    .prefault({})
    .describe("What is done with risky mail."),
};
