// The checks of `doctor`, by the name that it prints, in the order in which they run. To add one, write a `Check`
// (see check.ts) and list it here.

import type { Check } from "./check.js";
import { checkDirectory } from "./directory.js";
import { checkFeeds } from "./feeds.js";
import { checkFollowing } from "./following.js";
import { checkCertificate, checkDns, checkModels, checkStore } from "./machine.js";
import { checkMailboxes } from "./mailboxes.js";
import { checkMilterOrder } from "./milter-order.js";
import { checkPlugins } from "./plugins.js";
import { checkNextHop, checkService } from "./ports.js";
import { checkPostfix } from "./postfix-settings.js";
import { checkSubmission } from "./submission.js";
import { checkDirect, checkReinjection, checkRelease } from "./ways-back.js";
import { checkWebhook } from "./webhook.js";

/** The service comes first, as one that has only just been started has yet to make its store. */
export const CHECKS: Readonly<Record<string, Check>> = {
  service: checkService,
  models: checkModels,
  plugins: checkPlugins,
  "block lists": checkFeeds,
  store: checkStore,
  directory: checkDirectory,
  webhook: checkWebhook,
  DNS: checkDns,
  certificate: checkCertificate,
  Postfix: checkPostfix,
  "milter order": checkMilterOrder,
  submission: checkSubmission,
  settings: checkFollowing,
  "next hop": checkNextHop,
  "re-injection": checkReinjection,
  release: checkRelease,
  "sign-in": checkDirect,
  mailboxes: checkMailboxes,
};
