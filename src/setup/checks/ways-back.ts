// Checks the ports by which Mailweir gives mail to Postfix: none leads back to Mailweir, released mail skips no
// check, and a sign-in link follows no alias.
import { endpointOf } from "../../delivery/deliver.js";
import { expandsNothing } from "../../jobs/letters/route.js";
import { isLoopback } from "../../net/networks.js";
import { formatEndpoint, type TcpEndpoint } from "../../values.js";
import { localDomainsOf } from "../follow-postfix.js";
import { isAt } from "../milters.js";
import type { Postfix } from "../postfix.js";
import { itemsOf, keyOf, type Service } from "../postfix-files.js";
import { type Check, type Finding, fail, off, ok, runSetup, type SiteUnderCheck, warn } from "./check.js";
import { greet } from "./ports.js";

const FILTERS = ["content_filter", "smtpd_proxy_filter"];
const TEXT_CHECKS = ["header_checks", "mime_header_checks", "nested_header_checks", "body_checks"];

/** `faultOf` says what is wrong with the port's entry in master.cf, and `fit` what holds if nothing is. */
async function examine(
  site: SiteUnderCheck,
  endpoint: TcpEndpoint,
  { fit, needs, faultOf }: { fit: string; needs?: string; faultOf(postfix: Postfix, smtpd: Service): string | false },
): Promise<Finding> {
  const { config, postfix } = site;
  const name = formatEndpoint(endpoint);
  const isHere = isLoopback(endpoint.host);
  if (isHere && endpoint.port === config.smtp?.listen.port)
    return fail(`${name} is Mailweir's own proxy`, runSetup(site));
  const extensions = await greet(endpoint, config);
  if (typeof extensions === "string") return fail(extensions, `start Postfix, or ${runSetup(site)}`);
  if (needs && !extensions.has(needs)) return fail(`${name} offers no ${needs}, so its mail waits`, runSetup(site));
  const [smtpd] = (isHere && postfix?.smtpdsOn(endpoint.port)) || [];
  if (!postfix || !smtpd) return ok(`${name} answers; what it does cannot be seen from here`);
  const fault = faultOf(postfix, smtpd);
  return fault ? fail(`${keyOf(smtpd)} ${fault}`, runSetup(site)) : ok(`${name} answers, and ${fit}`);
}

const overrides = (postfix: Postfix, smtpd: Service, option: string): boolean =>
  itemsOf(postfix.value("receive_override_options", smtpd)).includes(option);

const filtersOf = (postfix: Postfix, smtpd: Service): string[] => [
  ...postfix.milters(smtpd),
  ...FILTERS.flatMap((parameter) => postfix.value(parameter, smtpd) || []),
];

function filterFault(postfix: Postfix, smtpd: Service): string | false {
  const filters = filtersOf(postfix, smtpd);
  return filters.length > 0 && `passes Mailweir's mail to ${filters.join(", ")}, which may hold or sign it`;
}

export const checkReinjection: Check = (site) => {
  const endpoint = endpointOf(site.config, "reinject");
  if (!endpoint) return off(`mail goes into ${site.config.maildir}`);
  return examine(site, endpoint, { fit: "has no filter and no milters", faultOf: filterFault });
};

function checksAt(postfix: Postfix, smtpd: Service): string[] {
  const parameters = overrides(postfix, smtpd, "no_header_body_checks") ? [] : TEXT_CHECKS;
  const tables = parameters.flatMap((parameter) => itemsOf(postfix.value(parameter, postfix.cleanupOf(smtpd))));
  return [...filtersOf(postfix, smtpd), ...tables];
}

/** What mail from outside meets after Mailweir. A verdict of header_checks, too, takes effect only then. */
function checksAfter(isOurs: (check: string) => boolean, postfix: Postfix, site: SiteUnderCheck): string[] {
  const { smtp, relay } = site.config;
  if (smtp?.mode === "content_filter") return [];
  if (smtp) return postfix.smtpdsOn(relay?.to?.port ?? 0).flatMap((smtpd) => checksAt(postfix, smtpd));
  return postfix.smtpdsOn(site.entrance.port).flatMap((smtpd) => {
    const all = checksAt(postfix, smtpd);
    const late = itemsOf(postfix.value("milter_header_checks", postfix.cleanupOf(smtpd)));
    return all.some(isOurs) ? [...all.slice(all.findIndex(isOurs) + 1), ...late] : [];
  });
}

export const checkRelease: Check = (site) => {
  const { config, postfix } = site;
  const { smtp, milter, relay } = config;
  if (!relay) return off(`mail goes into ${config.maildir}`);
  const isOurs = (check: string): boolean =>
    (milter !== undefined && isAt(check, milter.listen)) || check === postfix?.value("mailweir_filter");
  const unmet = postfix ? checksAfter(isOurs, postfix, site) : [];
  const skips = (checks: string[]): string => `lets released mail skip ${[...new Set(checks)].join(", ")}`;

  if (!relay.release) {
    if (unmet.length > 0) return fail(`the lack of relay.release ${skips(unmet)}`, runSetup(site));
    if (postfix || smtp?.mode === "content_filter") return ok("by re-injection, as no check comes after Mailweir");
    return warn("released mail skips the checks that come after Mailweir", "set relay.release (docs/postfix.md)");
  }
  return examine(site, relay.release, {
    fit: "has the checks that come after Mailweir",
    needs: "XCLIENT",
    faultOf(postfix, smtpd) {
      const checks = checksAt(postfix, smtpd);
      if (checks.some(isOurs)) return "passes released mail to Mailweir again";
      const skipped = unmet.filter((check) => !checks.includes(check));
      return skipped.length > 0 && skips(skipped);
    },
  });
};

export const checkDirect: Check = async (site) => {
  const { config } = site;
  if (!config.web) return off("there are no pages to sign in to");
  if (!config.relay?.direct) {
    if (await expandsNothing(config).catch(() => false)) return off("links go the way of Mailweir's other mail");
    return fail("relay.direct is not set, so users get no sign-in links", runSetup(site));
  }
  return examine(site, config.relay.direct, {
    fit: "expands no alias",
    faultOf(postfix, smtpd) {
      const routes = postfix.value("smtpd_recipient_restrictions", smtpd);
      const accounts = postfix.deliversToAccounts ? localDomainsOf(postfix) : [];
      const expands =
        !overrides(postfix, smtpd, "no_address_mappings") ||
        postfix.value("virtual_alias_maps", smtpd) !== "" ||
        accounts.some((domain) => !routes.includes(`{${domain} = FILTER mailweir-local:}`));
      return expands ? "expands aliases, so a sign-in link may reach a group" : filterFault(postfix, smtpd);
    },
  });
};
