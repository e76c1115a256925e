// Checks that Postfix hands the mail from outside to Mailweir, and in a way that loses and changes nothing.
import type { Config } from "../../config/schema.js";
import { isAt } from "../milters.js";
import { type Postfix, portIn } from "../postfix.js";
import { itemsOf, keyOf, type Service } from "../postfix-files.js";
import { type Check, type Finding, fail, off, ok, runSetup, type SiteUnderCheck, warn } from "./check.js";

export const checkPostfix: Check = (site) => {
  const { config, postfix } = site;
  const { port } = site.entrance;
  if (!postfix || config.maildir) return off(postfix ? "mail goes into a Maildir" : "it is not on this machine");
  if (postfix.bypassed) return fail("Mailweir is bypassed", "postconf mailweir_bypass=no && postfix reload");
  const smtpds = postfix.smtpdsOn(port);
  if (config.smtp?.mode === "front" && config.smtp.listen.port === port) {
    const disabled = itemsOf(postfix.value("master_service_disable"));
    const rival = postfix.listenersOn(port).find((listener) => !disabled.includes(keyOf(listener)));
    if (rival) return fail(`${keyOf(rival)} also wants port ${port}`, runSetup(site));
    const needsNames = config.dns.enabled ? undefined : restrictionOnNames(postfix, config);
    return needsNames
      ? fail(`${needsNames} needs the client's name, which is not looked up`, "set dns.enabled: true")
      : ok(`it leaves port ${port} to Mailweir`);
  }
  if (smtpds.length === 0) {
    return fail(`master.cf has no smtpd for port ${port}`, "name the port of your mail with --smtp");
  }
  const faults = [...smtpds.flatMap((smtpd) => faultsOf(smtpd, postfix, site)), ...sizeFaults(postfix, config)];
  return faults.length > 0 ? faults : ok(`${smtpds.map(keyOf).join(" and ")} hands mail to Mailweir`);
};

function restrictionOnNames(postfix: Postfix, { relay }: Config): string | undefined {
  const nextHops = relay?.to && relay.xclient ? postfix.smtpdsOn(relay.to.port) : [];
  const lists = [...postfix.parameters.keys()].filter((name) => /^smtpd_\w+_restrictions$/.test(name));
  return nextHops
    .flatMap((smtpd) => lists.flatMap((list) => itemsOf(postfix.value(list, smtpd))))
    .find((restriction) => /^(reject_unknown_(reverse_)?client|check_reverse_client_hostname)/.test(restriction));
}

function faultsOf(smtpd: Service, postfix: Postfix, site: SiteUnderCheck): Finding[] {
  const { milter, smtp } = site.config;
  const key = keyOf(smtpd);
  if (postfix.value("smtpd_proxy_filter", smtpd)) {
    const fix = "take the lines out (docs/postfix.md), and as root, run: mailweir init --force --place front";
    return [fail(`${key} hands its mail to an smtpd_proxy_filter, so Mailweir gets no message`, fix)];
  }
  const filter = postfix.value("content_filter", smtpd);
  const asMilter = milter && postfix.milters(smtpd).some((each) => isAt(each, milter.listen));
  if (!smtp || portIn(filter) !== smtp.listen.port) {
    if (!asMilter) return [fail(`${key} does not call Mailweir`, runSetup(site))];
    if (postfix.value("enable_original_recipient", postfix.cleanupOf(smtpd)) !== "no") return [];
    return [fail("with enable_original_recipient=no, holding an alias drops its members' own copies", runSetup(site))];
  }

  const transport = postfix.services.find(({ name, type }) => type === "unix" && filter.startsWith(`${name}:`));
  const expandsAliases = !itemsOf(postfix.value("receive_override_options", smtpd)).includes("no_address_mappings");
  return [
    asMilter ? fail(`${key} calls Mailweir as milter and as content_filter`, "remove one of the two") : [],
    smtp.mode === "front" ? fail("the proxy would bounce queued mail", "set smtp.mode: content_filter") : [],
    expandsAliases ? fail(`${key} lacks no_address_mappings, so aliases are expanded twice`, runSetup(site)) : [],
    postfix.value("disable_mime_output_conversion", transport) === "yes"
      ? []
      : warn("the filter's transport lacks disable_mime_output_conversion, and may break DKIM", runSetup(site)),
  ].flat();
}

function sizeFaults(postfix: Postfix, { limits }: Config): Finding[] {
  const limit = Number(postfix.value("message_size_limit"));
  if (limit > 0 && limit <= limits.messageSize) return [];
  const text = `Postfix takes larger mail (${limit || "any number of"} bytes) than Mailweir (${limits.messageSize})`;
  return [warn(text, "raise limits.messageSize, or lower Postfix's message_size_limit")];
}
