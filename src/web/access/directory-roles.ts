// The role in the pages that the directory's groups give to a person.
import type { Ownership } from "../../policy/ownership.js";
import type { StaffRole } from "../../store/access/tables.js";
import type { WebParts } from "../site.js";

/** Of several, the one that may do most. */
export function directoryRoleOf(ownership: Ownership, address: string): StaffRole | undefined {
  const roles = ownership.directoryRolesOf(address);
  if (roles.includes("admin")) return "admin";
  if (roles.includes("helpDesk")) return "help-desk";
  return roles.includes("readOnly") ? "read-only" : undefined;
}

/** For a link asked for on the sign-in page. With single sign-on, a mailbox must not be a way round its second factor. */
export function roleByMail({ web, policy }: WebParts, address: string): StaffRole | undefined {
  return web.oidc ? undefined : directoryRoleOf(policy.ownership, address);
}
