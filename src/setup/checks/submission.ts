// Checks that Mailweir sees the mail that users send, knows it for theirs, and does not stop it while it is down.
import { defaultActionOf, isAt } from "../milters.js";
import { itemsOf, keyOf } from "../postfix-files.js";
import { type Check, type Finding, fail, off, ok, runSetup, warn } from "./check.js";

export const checkSubmission: Check = (site) => {
  const { config, postfix, entrance } = site;
  if (!postfix || config.maildir || postfix.bypassed) return off("no Postfix here calls Mailweir");
  const smtpds = postfix.submissionSmtpds(entrance.port);
  if (smtpds.length === 0) return off("Postfix has no submission port at which a milter gets mail");
  const isOurs = (each: string): boolean => config.milter !== undefined && isAt(each, config.milter.listen);

  const faults = smtpds.flatMap((smtpd): Finding | Finding[] => {
    const key = keyOf(smtpd);
    const ours = postfix.milters(smtpd).find(isOurs);
    if (!ours) return fail(`${key} does not call Mailweir, so outgoing mail is not seen`, runSetup(site));
    if (defaultActionOf(ours, postfix, smtpd) !== "accept")
      return fail(`while Mailweir is down, nobody can send at ${key}`, runSetup(site));
    if (itemsOf(postfix.value("milter_mail_macros", smtpd)).includes("{auth_authen}")) return [];
    return fail(`${key} does not say who signed in`, "add {auth_authen} to milter_mail_macros");
  });
  if (postfix.parameters.has("mailweir_submission_milters")) {
    const copied = itemsOf(postfix.value("mailweir_submission_milters"));
    const missing = postfix.milters().filter((each) => !isOurs(each) && !copied.includes(each));
    const fix = "add it to mailweir_submission_milters";
    faults.push(...missing.map((each) => warn(`${each} is in smtpd_milters, but submitted mail passes it by`, fix)));
  }
  return faults.length > 0
    ? faults
    : ok(`Mailweir sees the mail of ${smtpds.map(keyOf).join(" and ")}, and fails open`);
};
