// The settings that can change while mail flows, each under one name in the store, the pages and the API.
// The narrowest scope wins (user, group, domain, site), and within a scope the store wins over the file.
import { z } from "zod";
import { LANGUAGES } from "../catalogue/words.js";
import type { Thresholds } from "../detect/verdict.js";
import { UserError } from "../user-error.js";
import { addressOrDomain, mailAddress } from "./address.js";
import { groupName } from "./directory.js";
import { ACTIONS } from "./outcome.js";

export const FREQUENCIES = ["hourly", "daily", "weekly", "never"] as const;
export const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] as const;

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

const RISK = "write a risk from 0 to 1, such as 0.9";
const risk = z.number(RISK).min(0, RISK).max(1, RISK);

export const SCOPED = {
  "thresholds.suspicious": risk,
  "thresholds.phishing": risk,
  "actions.suspicious": z.enum(ACTIONS),
  "actions.phishing": z.enum(ACTIONS),
  monitorOnly: z.boolean(),
  userReleaseBelow: risk,
  language: z.enum(LANGUAGES),
  timeZone: z.string().refine(isTimeZone, 'write a time zone such as "Europe/Berlin"'),
  "reports.frequency": z.enum(FREQUENCIES),
  "reports.hour": z.int().min(0).max(23),
  "reports.weekday": z.enum(WEEKDAYS),
};

/** These exist for the whole site only. */
export const GLOBAL = {
  exempt: z.array(addressOrDomain),
  headersOnly: z.array(addressOrDomain),
  reviewers: z.record(mailAddress, z.array(mailAddress)),
  protectedNames: z.array(
    z.preprocess(
      (value) => (typeof value === "string" ? { name: value } : value),
      z.strictObject({ name: z.string().trim().min(1), addresses: z.array(mailAddress).default([]) }),
    ),
  ),
};

const ALL = { ...SCOPED, ...GLOBAL };
export type SettingName = keyof typeof ALL;
export type SettingValues = { readonly [N in SettingName]: z.output<(typeof ALL)[N]> };
export const SETTING_NAMES = Object.keys(ALL) as SettingName[];

/** "" for the whole site, a domain, "group:" with the name of a group in the directory, or an address. */
export type Scope = string;
export const SITE: Scope = "";

const GROUP = "group:";
export const groupScope = (name: string): Scope => GROUP + name;
export const groupIn = (scope: Scope): string | undefined =>
  scope.startsWith(GROUP) ? scope.slice(GROUP.length) : undefined;
export const isAddress = (scope: Scope): boolean => scope.includes("@") && !scope.startsWith(GROUP);

export interface Setting<N extends SettingName = SettingName> {
  readonly value: SettingValues[N];
  /** "file" includes the built-in defaults and the environment. */
  readonly origin: "file" | "store";
  /** Where it was set, which may be wider than the scope that was asked for. */
  readonly scope: Scope;
}

export type Layer = ReadonlyMap<Scope, Partial<SettingValues>>;
/** A value of undefined or null removes the stored one. */
export type Changes = { readonly [N in SettingName]?: unknown };

export function thresholdsIn(settings: Pick<SettingValues, `thresholds.${keyof Thresholds}`>): Thresholds {
  return { suspicious: settings["thresholds.suspicious"], phishing: settings["thresholds.phishing"] };
}

export function settingIn<N extends SettingName>(
  layers: { file: Layer; store: Layer },
  scopes: Scope[],
  name: N,
): Setting<N> {
  for (const scope of scopes) {
    for (const origin of ["store", "file"] as const) {
      const value = layers[origin].get(scope)?.[name];
      if (value !== undefined) return { value: value as SettingValues[N], origin, scope };
    }
  }
  throw new Error(`The setting ${name} has no default`);
}

/** Picks the settings out of a section of the file, where a dot in a name is a level of nesting. */
export function flatten(section: object): Partial<SettingValues> {
  const at = (name: string): unknown =>
    name.split(".").reduce<unknown>((level, key) => (level as Record<string, unknown> | undefined)?.[key], section);
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, at(name)]));
}

export function readScope(text: string): Scope {
  const group = groupName.safeParse(groupIn(text.trim().toLowerCase())).data;
  if (group !== undefined) return groupScope(group);
  const scope = text.trim() === "" ? SITE : addressOrDomain.safeParse(text).data;
  if (scope === undefined) throw new UserError(`${JSON.stringify(text)} is neither an address nor a domain.`);
  return scope;
}

export function checkChanges(scope: Scope, changes: Changes): Partial<SettingValues> {
  const checked = Object.entries(changes).map(([name, value]) => {
    if (!Object.hasOwn(ALL, name)) {
      throw new UserError(`${JSON.stringify(name)} is not a setting; use one of ${SETTING_NAMES.join(", ")}.`);
    }
    if (scope !== SITE && name in GLOBAL) throw new UserError(`${name} can only be set for the whole site.`);
    if (value === undefined || value === null) return [name, undefined];
    const result = ALL[name as SettingName].safeParse(value, { reportInput: true });
    if (result.success) return [name, result.data];
    const [issue] = result.error.issues;
    throw new UserError(`${name} cannot be ${JSON.stringify(issue?.input)}: ${issue?.message}.`);
  });
  return Object.fromEntries(checked);
}
