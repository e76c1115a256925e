// The commands that let people and programs in. Whoever can open the store may use them, and each is audited.

import { type Actor, Audit } from "../store/access/audit.js";
import { Passes } from "../store/access/passes.js";
import type { StaffRole } from "../store/access/tables.js";
import { safe, table } from "../terminal/text.js";
import { UserError } from "../user-error.js";
import { ADMINISTRATOR, issueLink, pagesUrlOf } from "../web/access/links.js";
import { rightsText } from "../web/access/scopes.js";
import { createToken, revokePass, tokenOrder } from "../web/access/tokens.js";
import { checked } from "../web/refusal.js";
import type { ConfigOption } from "./quarantine/options.js";
import { type Session, withSession } from "./quarantine/session.js";

const MAX_LISTED_TOKENS = 1000;

export interface TokenOptions extends ConfigOption {
  readonly scanOnly?: boolean;
  readonly scope?: readonly string[];
  readonly days?: string;
}

function withAccess(
  options: ConfigOption,
  work: (access: Session & { passes: Passes; audit: Audit; by: Actor }) => Promise<string>,
): Promise<void> {
  return withSession(options, async (session) => {
    const { store, actor } = session;
    const said = await work({
      ...session,
      passes: new Passes(store),
      audit: new Audit(store),
      by: { holder: actor.name, client: "" },
    });
    process.stdout.write(`${said.trimEnd()}\n`);
  });
}

export function printSignInLink(name: string | undefined, options: ConfigOption & { role: StaffRole }): Promise<void> {
  const { role } = options;
  return withAccess(options, async ({ config: { web }, passes, audit, by }) => {
    if (!web) throw new UserError('this configuration serves no pages; add web: { listen: "127.0.0.1:8025" }');
    const holder = safe(name ?? "").toLowerCase() || ADMINISTRATOR;
    const linkTo = await issueLink(passes, pagesUrlOf(web), holder, "command line", role);
    await audit.record(by, "create-link", `for ${holder}, as ${role}`);
    return linkTo();
  });
}

export function printNewToken(name: string, options: TokenOptions): Promise<void> {
  const scope = options.scanOnly ? "scan" : (options.scope ?? "admin");
  const order = checked(tokenOrder, { name, scope, days: options.days });
  return withAccess(options, (access) => createToken(access, access.by, order));
}

export function listTokens(options: ConfigOption): Promise<void> {
  return withAccess(options, async ({ passes }) => {
    const rows = (await passes.list("token", {}, MAX_LISTED_TOKENS)).map((pass) => [
      pass.id,
      safe(pass.holder),
      rightsText(pass),
      new Date(pass.expiresAt).toISOString().slice(0, 10),
    ]);
    return rows.length > 0 ? table(["ID", "Name", "Scopes", "Until"], rows) : "There are no tokens.";
  });
}

export function revokeToken(id: string, options: ConfigOption): Promise<void> {
  return withAccess(options, async (access) => {
    if (await revokePass(access, access.by, "token", id)) return "Revoked.";
    throw new UserError(`no token has the ID ${safe(id)}; see "mailweir token list"`);
  });
}
