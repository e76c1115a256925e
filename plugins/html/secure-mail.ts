// Knows the envelopes of secure-mail services: attached pages that ask for a password, and send it to the service.
import { addressOf, type HtmlElement } from "../../src/plugins/api.js";

/** Only hosts at which the service itself takes the form, and none at which a customer could. */
const PROVIDER =
  /^(?:res\.cisco\.com|outlook\.office365\.com|encrypt\.barracudanetworks\.com|(?:[\w-]+\.)*(?:zixmail\.net|zixmessagecenter\.com|secureemailportal\.com|pphosted\.com|voltage\.com|seppmail\.cloud))$/;
/** Tags that can run code, lay another page over the form, or make programs differ on what is a tag. */
const ACTIVE = /<(?:[\w-]{1,40}:)?(?:script|i?frame|frameset|embed|object|base|svg|math|noscript|template|select)\b/i;

/** Whether what is typed into the page can go nowhere but to such a service. */
export function isSecureEnvelope(elements: readonly HtmlElement[], source: string): boolean {
  if (ACTIVE.test(source)) return false;
  const senders = elements.filter((element) => element.name.endsWith("form") || element.attributes.has("formaction"));
  return senders.length > 0 && senders.every(postsToProvider) && !elements.some(runsCode);
}

function postsToProvider(element: HtmlElement): boolean {
  const url = URL.parse(addressOf(element) ?? "");
  // An address that it carries may be where the service sends the form on.
  return (
    url?.protocol === "https:" && PROVIDER.test(url.host) && !/\/\/|%2f|\\|%5c|aHR0c/i.test(url.pathname + url.search)
  );
}

function runsCode({ attributes }: HtmlElement): boolean {
  const isCode = ([key, value]: [string, string]): boolean =>
    key.startsWith("on") || /javascript:/i.test(value.replace(/[\t\r\n]/g, ""));
  return [...attributes].some(isCode);
}
