// Reads the directory as the gateway does, without changing its copy, and looks for the groups that settings name.
import { censusOf, censusText, readServer, suspicionOf } from "../../directory/copy.js";
import { Policy } from "../../live-policy/live-policy.js";
import { Directory } from "../../policy/directory.js";
import { MINUTE_MS } from "../../time.js";
import { type Check, type Finding, off, ok, warn } from "./check.js";
import { withStore } from "./machine.js";

const MISSED_READINGS = 3;

export const checkDirectory: Check = async ({ config }) => {
  const { directory: settings } = config;
  if (!settings) return off("none is configured");
  const entries = await readServer(config);
  const directory = new Directory();
  for (const entry of entries) directory.add(entry);
  const census = censusOf(entries);

  return withStore(config, async (store): Promise<Finding[]> => {
    const suspicion = suspicionOf(censusOf(await store.directory.entries()), census);
    if (suspicion) return [{ status: "FAIL", text: suspicion }];
    const policy = new Policy(config, store);
    await policy.refresh();
    const forRoles = Object.values(settings.roles).flat();
    const findings = [...new Set([...forRoles, ...policy.groups])].flatMap((name) => {
      const found = directory.groupsNamed(name).map(({ dn }) => dn);
      if (found.length === 0) return warn(`it has no group "${name}"`, "check the name, and directory.base");
      if (found.length === 1) return [];
      const effect = forRoles.includes(name) ? "it gives no role" : "all of them get its policy";
      return warn(`several groups are called "${name}", so ${effect}`, `write one of: ${found.join("; ")}`);
    });
    const readAt = await store.directory.readAt();
    const age = Math.round((Date.now() - (readAt ?? 0)) / MINUTE_MS);
    if (age * MINUTE_MS > MISSED_READINGS * settings.every) {
      const text = readAt ? `the copy in force is ${age} minutes old` : "the gateway has no copy of it yet";
      findings.push(warn(text, 'run "mailweir directory update", and restart a gateway that has older settings'));
    }
    return findings.length > 0 ? findings : [ok(`${censusText(census)}; copied ${age} min ago`)];
  });
};
