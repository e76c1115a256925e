// Checks that Postfix hands the mail from outside to Mailweir, and in a way that loses and changes nothing.
import type { Config } from "../../config/schema.js";
import { isAt } from "../milters.js";
import { type Postfix, portIn } from "../postfix.js";
import { itemsOf, keyOf, type Service } from "../postfix-files.js";
import { type Check, type Finding, fail, off, ok, RUN_SETUP, warn } from "./check.js";

export const checkPostfix: Check = ({ config, postfix, entrance: { port } }) => {
  if (!postfix || config.maildir) return off(postfix ? "mail goes into a Maildir" : "it is not on this machine");
  if (postfix.bypassed) return fail("Mailweir is bypassed", "postconf mailweir_bypass=no && postfix reload");
  const smtpds = postfix.smtpdsOn(port);
  if (config.smtp?.mode === "front" && config.smtp.listen.port === port) {
    const disabled = itemsOf(postfix.value("master_service_disable"));
    const rival = postfix.listenersOn(port).find((listener) => !disabled.includes(keyOf(listener)));
    return rival
      ? fail(`${keyOf(rival)} also wants port ${port}`, RUN_SETUP)
      : ok(`it leaves port ${port} to Mailweir`);
  }
  if (smtpds.length === 0) {
    return fail(`master.cf has no smtpd for port ${port}`, "name the port of your mail with --smtp");
  }
  const faults = [...smtpds.flatMap((smtpd) => faultsOf(smtpd, postfix, config)), ...sizeFaults(postfix, config)];
  return faults.length > 0 ? faults : ok(`${smtpds.map(keyOf).join(" and ")} hands mail to Mailweir`);
};

function faultsOf(smtpd: Service, postfix: Postfix, { milter, smtp }: Config): Finding[] {
  const key = keyOf(smtpd);
  const filter = postfix.value("content_filter", smtpd);
  const asMilter = milter && postfix.milters(smtpd).some((each) => isAt(each, milter.listen));
  if (!smtp || portIn(filter) !== smtp.listen.port)
    return asMilter ? [] : [fail(`${key} does not call Mailweir`, RUN_SETUP)];

  const transport = postfix.services.find(({ name, type }) => type === "unix" && filter.startsWith(`${name}:`));
  const expandsAliases = !itemsOf(postfix.value("receive_override_options", smtpd)).includes("no_address_mappings");
  return [
    asMilter ? fail(`${key} calls Mailweir as milter and as content_filter`, "remove one of the two") : [],
    smtp.mode === "front" ? fail("the proxy would bounce queued mail", "set smtp.mode: content_filter") : [],
    expandsAliases ? fail(`${key} lacks no_address_mappings, so aliases are expanded twice`, RUN_SETUP) : [],
    postfix.value("disable_mime_output_conversion", transport) === "yes"
      ? []
      : warn("the filter's transport lacks disable_mime_output_conversion, and may break DKIM", RUN_SETUP),
  ].flat();
}

function sizeFaults(postfix: Postfix, { limits }: Config): Finding[] {
  const limit = Number(postfix.value("message_size_limit"));
  if (limit > 0 && limit <= limits.messageSize) return [];
  const text = `Postfix takes larger mail (${limit || "any number of"} bytes) than Mailweir (${limits.messageSize})`;
  return [warn(text, "raise limits.messageSize, or lower Postfix's message_size_limit")];
}
