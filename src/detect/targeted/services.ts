// Tells mail that a service sends for one of its customers from the service's own notices. The service vouches that
// it sent the message, and for nothing that the customer put into it.
import { domainOf, localPartOf } from "../../mail/address.js";
import type { Mailbox } from "../../mail/message.js";
import { brandOwning, isRunBy } from "../brands/ownership.js";
import { type Site, siteOf } from "../links/site.js";
import { type Case, standingOf } from "../signals/signal.js";
import { fitsAddress, ownNameKeys } from "./person-names.js";

/** One that writes in many people's names. */
export const SYSTEM_MAILBOX =
  /^[^@]*(?:reply|notif|messages|support|ticket|helpdesk|servicedesk|workflow|jira|issues?|cases?|tasks?|system)/;

/** Where signing, sharing, form, invoice and calendar services show what a customer made. */
const CUSTOMERS_PAGE = new RegExp(
  `^https://(?:[\\w-]+\\.)*(?:${String.raw`docusign\.(?:net|com)/(?:signing|member/(?:powerform|email))
  (?:adobesign|echosign|documents\.adobe)\.com/public acrobat\.adobe\.com/(?:id|link) (?:hellosign|signnow|pandadoc|yousign|signrequest)\.(?:com|app)/\w
  sign\.dropbox\.com/ dropbox\.com/(?:l/scl|scl|s|sh|t|request)/ (?:docs|drive|sites|script|lookerstudio|classroom)\.google\.com/\w
  calendar\.google\.com/calendar/event forms\.gle/ forms\.(?:office|microsoft)\.com/ forms\.cloud\.microsoft/ sharepoint\.com/: 1drv\.ms/
  onedrive\.live\.com/\S wetransfer\.com/downloads we\.tl/ box\.com/s/ docsend\.com/view sharefile\.com/\w canva\.com/design notion\.(?:so|site)/\w
  (?:jotform|typeform|surveymonkey|smartsheet|airtable)\.com/\w paypal\.com/(?:\w\w/)?(?:invoice|myaccount/transfer/(?:payRequest|requestDetails))
  (?:connect|links\.notification)\.intuit\.com/ in\.xero\.com/ invoice\.stripe\.com/ squareup\.com/pay-invoice waveapps\.com/\w`
    .split(/\s+/)
    .join("|")})`,
  "i",
);

/** "document" leads to a page that the customer made. "note" only names the customer, as a ticket or a comment does. */
export function customersShare({ message, sender, links }: Case): "document" | "note" | undefined {
  if (standingOf(sender) === 0 && !sender.reputation.sharedHosting) return undefined;
  // Any firm's newsletter may link to a form of its own, so the page must be the sending service's.
  const stem = sender.site.name.slice(0, 5);
  const brand = brandOwning(sender.site.host);
  const isServices = ({ host }: Site): boolean => host.includes(stem) || (brand !== undefined && isRunBy(host, brand));
  if (links.some(({ link, site }) => isServices(site) && CUSTOMERS_PAGE.test(link.target))) return "document";
  if (/\bvia\b/i.test(message.from.name)) return "note";
  const answersElsewhere = message.replyTo.some(({ address }) => siteOf(domainOf(address)).name !== sender.site.name);
  return answersElsewhere && !isOwnMailbox(message.from) ? "note" : undefined;
}

/** Someone at a university or a large firm writes for themselves, wherever they take the answers. */
function isOwnMailbox({ name, address }: Mailbox): boolean {
  const local = localPartOf(address);
  return (
    /^[ -ɏ]+$/.test(name) && ownNameKeys(name).length > 0 && !SYSTEM_MAILBOX.test(local) && fitsAddress(name, local)
  );
}
