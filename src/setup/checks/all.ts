// The checks of `doctor`, by the name that it prints, in the order in which they run. To add one, write a `Check`
// (see check.ts) and list it here.
import type { Check } from "./check.js";
import { checkCertificate, checkDns, checkModels, checkStore } from "./machine.js";
import { checkMilterOrder } from "./milter-order.js";
import { checkNextHop, checkReinjection, checkService } from "./ports.js";
import { checkPostfix } from "./postfix-settings.js";

/** The service comes first, as one that has only just been started has yet to make its store. */
export const CHECKS: Readonly<Record<string, Check>> = {
  service: checkService,
  models: checkModels,
  store: checkStore,
  DNS: checkDns,
  certificate: checkCertificate,
  Postfix: checkPostfix,
  "milter order": checkMilterOrder,
  "next hop": checkNextHop,
  "re-injection": checkReinjection,
};
