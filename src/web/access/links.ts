// Makes one-time sign-in links. They start with the configured address, never with a request's Host header.

import type { Config } from "../../config/schema.js";
import type { ReportLinks } from "../../jobs/services.js";
import type { Passes } from "../../store/access/passes.js";
import type { StaffRole } from "../../store/access/tables.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../time.js";
import { formatEndpoint } from "../../values.js";

export type WebSettings = NonNullable<Config["web"]>;

/** By where the link comes from. A weekly report's link outlasts the week. */
export const LINK_LIFETIMES_MS = {
  mail: 15 * MINUTE_MS,
  report: 8 * DAY_MS,
  "command line": HOUR_MS,
  invitation: HOUR_MS,
} as const;

/** The name in the audit log of an administrator who gave none. */
export const ADMINISTRATOR = "administrator";

/** Where a browser on this machine finds a listener at "host:port". */
export function localUrlOf(address: string): string {
  return `http://${address.replace(/^(?:0\.0\.0\.0|\[::\]):/, "127.0.0.1:")}`;
}

/** For a process other than the one that serves the pages. */
export const pagesUrlOf = (web: WebSettings): string => web.publicUrl ?? localUrlOf(formatEndpoint(web.listen));

/** Gives the link for any page to land on. A mailed link makes a user, unless it is given a role. */
export async function issueLink(
  passes: Passes,
  publicUrl: string,
  holder: string,
  origin: keyof typeof LINK_LIFETIMES_MS,
  staffRole?: StaffRole,
): Promise<(next?: string) => string> {
  const role = staffRole ?? (origin === "command line" || origin === "invitation" ? "admin" : "user");
  const token = await passes.issue("link", { holder, role, origin }, LINK_LIFETIMES_MS[origin]);
  return (next = "/") => `${publicUrl}/sign-in/link?${new URLSearchParams(next === "/" ? { token } : { token, next })}`;
}

export async function reportLinks(passes: Passes, publicUrl: string, user?: string): Promise<ReportLinks> {
  const linkTo = user ? await issueLink(passes, publicUrl, user, "report") : (path: string) => publicUrl + path;
  return { review: (id) => linkTo(id ? `/quarantine/${id}` : "/quarantine"), preferences: linkTo("/preferences") };
}
