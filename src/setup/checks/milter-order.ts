// Checks Mailweir's place among the milters: after those that verify, whose DKIM check its edits would fail,
// and before those that seal, whose seal its edits would break.
import { defaultActionOf, isAt, seals, verifies } from "../milters.js";
import { keyOf } from "../postfix-files.js";
import { type Check, fail, off, ok, warn } from "./check.js";

export const checkMilterOrder: Check = ({ config: { milter }, postfix, entrance }) => {
  if (!milter) return off("Mailweir is no milter here");
  if (!postfix) return off("Postfix is not on this machine");
  const isOurs = (each: string): boolean => isAt(each, milter.listen);
  const smtpds = postfix.smtpdsOn(entrance.port).filter((smtpd) => postfix.milters(smtpd).some(isOurs));
  if (smtpds.length === 0) return off("mail from outside does not pass the milter");

  return smtpds.flatMap((smtpd) => {
    const milters = postfix.milters(smtpd);
    const at = milters.findIndex(isOurs);
    const list = postfix.parameters.has("mailweir_smtpd_milters") ? "mailweir_smtpd_milters" : "smtpd_milters";
    const action = defaultActionOf(milters[at] ?? "", postfix, smtpd);
    const move = (where: string): string => `move it ${where} Mailweir in ${list}, and run "postfix reload"`;
    const late = milters.slice(at + 1).filter((each) => !seals(each));
    const early = milters.slice(0, at).filter(seals);
    const missing = postfix.milters().filter((each) => !isOurs(each) && !milters.includes(each));
    const faults = [
      ...late.map((each) =>
        verifies(each)
          ? fail(`${each} verifies mail after Mailweir has edited it`, move("before"))
          : warn(`${each} sees mail after Mailweir has edited it`, `unless it only seals, ${move("before")}`),
      ),
      ...early.map((each) => fail(`${each} seals mail before Mailweir edits it`, move("after"))),
      ...missing.map((each) => warn(`${each} is in smtpd_milters, but ${keyOf(smtpd)} lacks it`, `add it to ${list}`)),
    ];
    if (action !== "tempfail") {
      const text = `while Mailweir is down, Postfix will ${action} all mail`;
      faults.push((action === "reject" ? fail : warn)(text, "give the milter default_action=tempfail"));
    }
    return faults.length > 0 ? faults : ok(milters.map((each) => (isOurs(each) ? "Mailweir" : each)).join(", then "));
  });
};
