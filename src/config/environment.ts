// Reads the MAILWEIR_* variables: one for every key, such as MAILWEIR_WEB_PUBLIC_URL for web.publicUrl.
import { UserError } from "../user-error.js";
import { closest, type Key, readText, spelling, variableOf } from "./keys.js";

export interface Override {
  readonly variable: string;
  readonly path: readonly string[];
  readonly value: unknown;
}

/** Names further off are not ours: Kubernetes sets MAILWEIR_SERVICE_HOST and the like for a service of that name. */
const MAX_TYPO_EDITS = 2;

export function overridesIn(environment: NodeJS.ProcessEnv, keys: readonly Key[]): Override[] {
  const overrides: Override[] = [];
  for (const [variable, text] of Object.entries(environment)) {
    if (!variable.startsWith("MAILWEIR_") || !text?.trim()) continue;
    const key = keys.find((candidate) => spelling(variableOf(candidate)) === spelling(variable));
    if (key) {
      overrides.push({ variable, path: key.path, value: readText(text.trim(), key) });
      continue;
    }
    const meant = closest(variable, keys.filter(({ kind }) => kind !== "section").map(variableOf), MAX_TYPO_EDITS);
    if (meant) throw new UserError(`${variable} is not a setting; did you mean ${meant}?`);
  }
  return overrides.sort((a, b) => a.path.length - b.path.length);
}
