// Where the site's LDAP or Active Directory server is, and what is read from it. The defaults fit both.
import { z } from "zod";
import { groupName } from "../../policy/directory.js";
import { MINUTE_MS } from "../../time.js";
import { duration, filePath } from "../../values.js";

const serverUrl = z
  .string()
  .regex(/^ldaps?:\/\/([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?\/?$/i, 'write it as "ldaps://dc1.example.org", without a path')
  .refine(URL.canParse, "write a port up to 65535");
const filter = z.string().regex(/^\(.*\)$/s, 'write an LDAP filter in its brackets, such as "(objectClass=person)"');
const attributes = z.array(z.string().regex(/^[a-z][\w-]*$/i, 'write the name of an attribute, such as "mail"'));
// A distinguished name holds commas, so one that stands alone is not split as other lists are.
const oneOrMore = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => (typeof value === "string" && !value.startsWith("[") ? [value] : value), z.array(item));
const groups = oneOrMore(groupName).default([]);

export const directorySection = {
  directory: z
    .strictObject({
      url: z.array(serverUrl).min(1).describe("The server, or several that are tried in turn."),
      base: oneOrMore(z.string().regex(/=/, 'write a distinguished name, such as "dc=example,dc=org"'))
        .refine(({ length }) => length > 0, "name at least one")
        .describe("Where people and groups are searched for."),
      bindDn: z.string().min(1).optional().describe("The account that reads. Without it, the search is anonymous."),
      password: z.string().min(1).optional().describe("That account's password."),
      tls: z
        .enum(["verify", "none"])
        .optional()
        .describe("For ldap://: verify (StartTLS) or none. By default none on loopback, and else verify."),
      ca: filePath.optional().describe("The authorities that sign the server's certificate, as PEM."),
      people: filter.default("(objectClass=person)").describe("The filter for people."),
      groups: filter
        .default(
          "(|(objectClass=group)(objectClass=groupOfNames)(objectClass=groupOfUniqueNames)(objectClass=posixGroup))",
        )
        .describe("The filter for groups."),
      addresses: attributes
        .min(1)
        .default(["mail", "proxyAddresses", "mailLocalAddress", "mailAlternateAddress", "mailAlias"])
        .describe("The attributes with addresses. The first address is the mailbox, and the others are its aliases."),
      names: attributes.default(["displayName", "cn"]).describe("The attributes with a person's name."),
      every: duration
        .refine((ms) => ms >= MINUTE_MS, 'write at least a minute, such as "15m"')
        .prefault("15m")
        .describe("How often it is read."),
      roles: z
        .strictObject({
          admin: groups.describe("Groups whose members are administrators."),
          helpDesk: groups.describe("Groups whose members have the help desk's role."),
          readOnly: groups.describe("Groups whose members have the read-only role."),
        })
        .prefault({})
        .describe("Groups whose members have a role in the pages."),
    })
    // RFC 4513 5.1.2: a name without a password signs in as nobody, and succeeds.
    .refine(({ bindDn, password }) => !bindDn === !password, "give both bindDn and password, or neither")
    .optional()
    .describe("An LDAP or Active Directory server with the site's people, aliases and groups."),
};

export type DirectorySettings = NonNullable<z.output<typeof directorySection.directory>>;
