// Makes API tokens and revokes access, for the pages and the command line alike.

import { z } from "zod";
import type { Actor, Audit } from "../../store/access/audit.js";
import type { Grant, Passes } from "../../store/access/passes.js";
import { TOKEN_SCOPES } from "../../store/access/tables.js";
import { keyText } from "../../store/text.js";
import { DAY_MS } from "../../time.js";
import { rightsText } from "./scopes.js";

const MAX_DAYS = 3650;
const DAYS = `write a number of days up to ${MAX_DAYS}`;
const SCOPE_NAMES: readonly string[] = [...TOKEN_SCOPES, "admin"];
const SCOPES = `choose among ${TOKEN_SCOPES.join(", ")} and admin`;

interface Keeper {
  readonly passes: Passes;
  readonly audit: Audit;
}

export const tokenOrder = z.object({
  name: z
    .string("name what will use the token")
    .trim()
    .regex(/^\P{C}{1,80}$/u, "write a name of up to 80 characters"),
  scope: z
    .union([z.string(), z.array(z.string())], SCOPES)
    .transform((given) => [given].flat().flatMap((names) => names.toLowerCase().match(/[^\s,]+/g) ?? []))
    .refine((names) => names.length > 0 && names.every((name) => SCOPE_NAMES.includes(name)), SCOPES),
  days: z.coerce.number(DAYS).positive(DAYS).max(MAX_DAYS, DAYS).default(365),
});

/** Returns the secret. The audit log will know its user as `token NAME`. */
export async function createToken(
  { passes, audit }: Keeper,
  by: Actor,
  { name, scope, days }: z.output<typeof tokenOrder>,
): Promise<string> {
  const rights: Pick<Grant, "role" | "scopes"> = scope.includes("admin")
    ? { role: "admin" }
    : { role: "scoped", scopes: TOKEN_SCOPES.filter((known) => scope.includes(known)) };
  const secret = await passes.issue("token", { holder: `token ${name}`, ...rights, origin: by.holder }, days * DAY_MS);
  await audit.record(by, "create-token", `${name}, as ${rightsText(rights)}, for ${days} days`);
  return secret;
}

/** False if there is no such pass. */
export async function revokePass(
  { passes, audit }: Keeper,
  by: Actor,
  kind: "cookie" | "token",
  id: string,
): Promise<boolean> {
  const [pass] = await passes.list(kind, { id: keyText(id) }, 1);
  if (!pass) return false;
  await passes.revoke(kind, { id: pass.id });
  await audit.record(by, `revoke-${kind}`, pass.holder);
  return true;
}
