// Checks that Mailweir knows Postfix's domains, networks and aliases, as far as they can be read.
import { strayScopes } from "../../config/stray-scopes.js";
import { isLoopback } from "../../net/networks.js";
import { correctionsFor, hostedDomains } from "../follow-postfix.js";
import { type Check, fail, off, ok, runSetup } from "./check.js";

export const checkFollowing: Check = async (site) => {
  const { config, postfix } = site;
  const corrections = postfix && !config.maildir ? await correctionsFor(config, postfix) : [];
  const failures = [
    ...corrections.map(({ harm }) => fail(harm, runSetup(site))),
    ...strayScopes(config).map(({ fault }) => fail(fault, "correct or remove it, or add it to domains")),
  ];
  if (failures.length > 0) return failures;
  if (!postfix || config.maildir) return off("there is no Postfix to compare them with");
  const { unread } = hostedDomains(postfix);
  const mayMatter = config.ownNetworks.some((network) => !isLoopback(network.split("/")[0] ?? ""));
  const unseen = mayMatter && unread.length > 0 ? `; see yourself that domains has all of ${unread.join(", ")}` : "";
  return ok(`domains, networks and aliases agree with what can be read of Postfix's${unseen}`);
};
