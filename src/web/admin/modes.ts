// Where monitor-only mode is on, and where it is not, as the overview and the trial's page say it.
import type { Policy } from "../../live-policy/live-policy.js";
import { type Scope, SITE } from "../../policy/settings.js";

const MAX_NAMED = 3;

/** The whole site, if it is monitored, and the scopes that say so themselves. */
export const monitoredScopes = (policy: Policy): Scope[] => scopesWith(policy, true);

function scopesWith(policy: Policy, monitorOnly: boolean): Scope[] {
  return [SITE, ...policy.scopes].filter((scope) => {
    const setting = policy.setting(scope, "monitorOnly");
    return setting.scope === scope && setting.value === monitorOnly;
  });
}

function named(scopes: readonly Scope[]): string {
  const more = scopes.length > MAX_NAMED ? [`${scopes.length - MAX_NAMED} more`] : [];
  return new Intl.ListFormat("en-GB").format([...scopes.slice(0, MAX_NAMED), ...more]);
}

/** Undefined where nobody's mail is only monitored. */
export function modeText(policy: Policy): string | undefined {
  const monitored = monitoredScopes(policy);
  if (monitored.length === 0) return undefined;
  if (monitored[0] !== SITE) return `Monitor-only mode is on for ${named(monitored)}, whose mail only gets headers.`;
  const enforced = scopesWith(policy, false);
  if (enforced.length > 0)
    return `Monitor-only mode is on, except for ${named(enforced)}, where risky mail is acted on.`;
  return "Monitor-only mode is on: mail gets headers, and nothing is held.";
}
