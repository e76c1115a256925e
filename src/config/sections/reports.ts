// Settings of the mail that Mailweir writes itself: reports to users, and summaries and alerts to administrators.
import { z } from "zod";
import { mailAddress } from "../../policy/address.js";
import { SCOPED } from "../../policy/settings.js";

export const reportsSection = {
  language: SCOPED.language.default("en").describe("The language of banners, reports and pages."),
  timeZone: SCOPED.timeZone
    .default(() => new Intl.DateTimeFormat().resolvedOptions().timeZone)
    .describe("The time zone of reports, such as Europe/Berlin. Defaults to this machine's."),
  reports: z
    .strictObject({
      from: mailAddress.optional().describe("The sender of reports. Defaults to postmaster at the first domain."),
      frequency: SCOPED["reports.frequency"].default("daily").describe("How often users hear of newly held mail."),
      hour: SCOPED["reports.hour"].default(8).describe("The hour of daily and weekly reports, from 0 to 23."),
      weekday: SCOPED["reports.weekday"].default("monday").describe("The day of weekly reports."),
      summary: SCOPED["reports.frequency"].default("daily").describe("How often administrators get a summary."),
      alerts: z.boolean().default(true).describe("Tells the administrators when the share of held mail jumps."),
    })
    .prefault({})
    .describe("Mail about held mail."),
};
