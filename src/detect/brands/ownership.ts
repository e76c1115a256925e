// Whose host this is. A brand may run a host that does not speak for it: anyone can have a mailbox at gmail.com
// or a page on sites.google.com.
import { CLOSED_HOSTS } from "../links/place.js";
import { siteOf } from "../links/site.js";
import { BRANDS, type Brand, domainsOf } from "./brand-table.js";

/** Customers have addresses at exactly these; subdomains such as account.live.com are the brand's own. */
const OPEN_MAILBOXES = new Set(
  domainsOf(`gmail.com googlemail.com outlook.{*} hotmail.{*} live.{*} msn.com icloud.com me.com mac.com
  yahoo.{*} ymail.com aol.{com,de,fr,co.uk} proton.me protonmail.{com,ch} zoho.com zohomail.{com,eu} naver.com
  gmx.{net,de,at,ch,com,fr} web.de t-online.de freenet.de vodafone.de bluewin.ch orange.fr wanadoo.fr sfr.fr
  laposte.net ziggo.nl btinternet.com sky.com virginmedia.com o2.co.uk tim.it aruba.it telia.com uol.com.br
  att.net verizon.net comcast.net charter.net cox.net rogers.com bell.net telus.net bigpond.com optusnet.com.au
  docomo.ne.jp softbank.ne.jp au.com rakuten.jp`),
);

/** Customers publish, redirect or send on these and on all under them. */
const OPEN_SERVICES = new Set(
  domainsOf(`{sites,docs,drive,script,forms,groups,lookerstudio,firebase,storage.cloud}.google.com googlegroups.com
  googleapis.com googleusercontent.com googleadservices.com goo.gl forms.gle translate.goog share.google
  onmicrosoft.com sharepoint.com 1drv.ms onedrive.live.com {forms,sway}.office.com
  {forms,customervoice}.microsoft.com {forms,sway}.cloud.microsoft dynamics.com cloudapp.azure.com
  safelinks.protection.outlook.com amazonaws.com amazonses.com on.aws dropboxusercontent.com docsend.com we.tl
  {express,spark,indd,acrobat}.adobe.com github.io githubusercontent.com sendgrid.net mailchimpapp.com
  secureserver.net force.com my.salesforce.com t.co t.me wa.me m.me lnkd.in cdn.discordapp.com discord.gg
  paypal.me awstrack.me myshopify.com free.fr ovh.net forms.zoho.com`),
);

const RUNNERS = new Map<string, Brand[]>();
for (const brand of BRANDS) {
  for (const domain of brand.domains) RUNNERS.set(domain, [...(RUNNERS.get(domain) ?? []), brand]);
}

/** The brand that this host speaks for. */
export function brandOwning(host: string): Brand | undefined {
  const brand = RUNNERS.get(listedPart(host, RUNNERS) ?? "")?.[0];
  return brand && !isOpenToAll(host) ? brand : undefined;
}

/** Use this to test a claim, as brands share domains: facebookmail.com speaks for Instagram too. */
export function speaksFor(host: string, brand: Brand): boolean {
  return isRunBy(host, brand) && !isOpenToAll(host);
}

/** True also where the brand's customers publish: a link that says Google Drive may well lead to drive.google.com. */
export function isRunBy(host: string, brand: Brand): boolean {
  return listedPart(host, { has: (domain) => RUNNERS.get(domain)?.includes(brand) === true }) !== undefined;
}

/** Of a host that a listed brand runs, the labels that a customer chose ("" if none); otherwise undefined. */
export function customersPart(host: string): string | undefined {
  const site = siteOf(host);
  const service = listedPart(host, OPEN_SERVICES);
  if (service) return site.host.slice(0, Math.max(0, site.host.length - service.length - 1));
  return OPEN_MAILBOXES.has(site.domain) || brandOwning(host) ? "" : undefined;
}

/** Whether anyone can have a mailbox or a page there. */
export function isOpenToAll(host: string): boolean {
  const site = siteOf(host);
  if (CLOSED_HOSTS.has(site.host)) return false;
  if (OPEN_MAILBOXES.has(site.host) || listedPart(host, OPEN_SERVICES)) return true;
  // Governments list suffixes such as service.gov.uk too, but hand out no names to the public.
  return site.isPrivateSuffix && site.domain !== site.suffix && !/(?:^|\.)gov\./.test(site.suffix);
}

/** The longest ending of the host, in whole labels, that is on the list. */
function listedPart(host: string, list: { has(domain: string): boolean }): string | undefined {
  const name = siteOf(host).host;
  let start = 0;
  do {
    const ending = name.slice(start);
    if (list.has(ending)) return ending;
    start = name.indexOf(".", start) + 1;
  } while (start > 0);
  return undefined;
}
