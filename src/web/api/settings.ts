// The API's operations on settings and on the allow and block lists. A change applies before its answer is sent.
import { z } from "zod";
import type { Policy } from "../../live-policy/live-policy.js";
import type { ListEntry } from "../../policy/list-entry.js";
import { GLOBAL, readScope, SCOPED, type Scope, SETTING_NAMES, SITE } from "../../policy/settings.js";
import { entryFields, entryFrom } from "../admin/lists.js";
import { addEntries, changeSettings, removeEntry } from "../changes.js";
import { Refusal } from "../refusal.js";
import { operation } from "./operation.js";
import { listOf } from "./scanning.js";

const origin = z
  .enum(["file", "store"])
  .describe('"file" includes the defaults; "store" was set by the pages or the API.');
const scoped = z.object({
  scope: z
    .string()
    .default(SITE)
    .transform(readScope)
    .describe("A domain, an address or group:NAME. Without it, the whole site."),
});
const settings = z.record(z.string(), z.object({ value: z.unknown(), origin, scope: z.string() }));
const changes = z.strictObject(
  Object.fromEntries(Object.entries({ ...SCOPED, ...GLOBAL }).map(([name, value]) => [name, value.nullish()])),
);
export const listEntry = z.object({
  id: z.string(),
  list: entryFields.shape.list,
  sender: z.string(),
  network: z.string(),
  for: z.string(),
  note: z.string(),
  origin,
});

export function entryJson({ id, list, sender, network, scope, note, origin }: ListEntry): z.output<typeof listEntry> {
  return { id, list, sender, network, for: scope, note, origin };
}

const settingsIn = (policy: Policy, scope: Scope): z.output<typeof settings> =>
  Object.fromEntries(SETTING_NAMES.map((name) => [name, policy.setting(scope, name)]));

export const SETTINGS_OPERATIONS = [
  operation(
    {
      method: "GET",
      path: "/settings",
      summary: "Read the settings in force, each with where it comes from.",
      query: scoped,
      answer: settings,
    },
    async ({ site, query }) => settingsIn(site.policy, query.scope),
  ),
  operation(
    {
      method: "PATCH",
      path: "/settings",
      summary: "Change settings, all or none. null returns one to the file's value.",
      query: scoped,
      body: changes,
      answer: settings,
    },
    async ({ site, visitor, query, body }) => {
      await changeSettings(site, visitor, query.scope, body);
      return settingsIn(site.policy, query.scope);
    },
  ),
  operation(
    {
      method: "GET",
      path: "/lists",
      summary: "Read the allow and block lists.",
      answer: z.object({ items: listOf(listEntry) }),
    },
    async ({ site }) => ({ items: site.policy.entries.map(entryJson) }),
  ),
  operation(
    {
      method: "POST",
      path: "/lists",
      summary:
        "Add entries. Each replaces a stored one for the same sender, network and recipients. If one is wrong, none is saved.",
      body: z.strictObject({ entries: z.array(entryFields.strict()) }),
      answer: z.object({
        changed: z.number().describe("How many took the place of a stored entry."),
        added: z.number(),
      }),
    },
    async ({ site, visitor, body }) => addEntries(site, visitor, body.entries.map(entryFrom)),
  ),
  operation(
    {
      method: "DELETE",
      path: "/lists/:id",
      summary: "Remove an entry.",
      answer: z.object({ status: z.literal("done") }),
    },
    async ({ site, visitor, id }) => {
      if (!(await removeEntry(site, visitor, id, site.policy.entries))) throw new Refusal("missing");
      return { status: "done" as const };
    },
  ),
];
