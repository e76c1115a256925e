// Reads the configuration from a YAML file and the environment, which wins.
// Whatever is wrong comes out as one line that says where, why and what to write instead.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Document, isScalar, isSeq, parseDocument } from "yaml";
import type { z } from "zod";
import { UserError } from "../user-error.js";
import { withPathsFrom } from "../values.js";
import { type Override, overridesIn } from "./environment.js";
import { closest, keysOf, readText, schemaAt } from "./keys.js";
import { type Config, configSchema, contradictionIn } from "./schema.js";

type Mapping = Record<string, unknown>;

const KEYS = keysOf(configSchema);
const VARIABLES = "the MAILWEIR_* variables";

/** Without a file (or MAILWEIR_CONFIG), every front listens on loopback and mail goes to a Maildir. */
export function loadConfig(file?: string, environment: NodeJS.ProcessEnv = process.env): Config {
  const config = loadSettings(file, environment);
  const contradiction = contradictionIn(config);
  if (contradiction) throw new UserError(`${configFile(file, environment) ?? VARIABLES}: ${contradiction}`);
  return config;
}

export function configFile(file: string | undefined, environment = process.env): string | undefined {
  return file ?? (environment.MAILWEIR_CONFIG || undefined);
}

/** For commands that move no mail, and so need no place for it to go. */
export function loadSettings(file?: string, environment: NodeJS.ProcessEnv = process.env): Config {
  const source = configFile(file, environment);
  const settings: Mapping = source === undefined ? { smtp: {}, milter: {}, web: {} } : readSettings(source);
  return configOf(settings, source, environment);
}

/** Takes what the file `source` says, or is about to. */
export function configOf(settings: Mapping, source: string | undefined, environment: NodeJS.ProcessEnv): Config {
  const overrides = overridesIn(environment, KEYS);
  for (const { path, value } of overrides) setAt(settings, path, value);
  tidy(settings);
  if (source === undefined && !settings.relay) settings.maildir ??= join(String(settings.dataDir ?? "data"), "Maildir");

  const result = withPathsFrom(dirname(source ?? "."), () => configSchema.safeParse(settings, { reportInput: true }));
  if (!result.success) throw new UserError(explain(result.error.issues, source ?? VARIABLES, overrides));
  return result.data;
}

function readSettings(file: string): Mapping {
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "ENOENT" ? "does not exist" : code === "EISDIR" ? "is a folder" : `cannot be read (${code})`;
    throw new UserError(`the configuration ${file} ${cause}; give --config a YAML file that this user can read`);
  }
  if (text.includes("\0")) throw new UserError(`${file} is not UTF-8 text; save it as UTF-8`);
  const document = parseDocument(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  let settings: unknown;
  try {
    if (document.errors[0]) throw document.errors[0];
    settings = document.toJS() ?? {};
  } catch (error) {
    const cause = (error as Error).message.split("\n")[0]?.replace(/:$/, "");
    throw new UserError(`${file} is not valid YAML: ${cause}; check the indentation and quotes there`);
  }
  if (!isMapping(settings)) throw new UserError(`${file} holds no settings; write one "key: value" a line`);
  requireWholeConditions(document, file);
  return settings;
}

/** YAML takes a leading `!history.known &&` for a tag and an anchor, and what is left would be another valid rule. */
function requireWholeConditions(document: Document, file: string): void {
  const rules = document.getIn(["policy", "rules"]);
  for (const index of isSeq(rules) ? rules.items.keys() : []) {
    const when = document.getIn(["policy", "rules", index, "when"], true);
    if (!isScalar(when) || !when.tag?.startsWith("!")) continue;
    throw new UserError(`${file}: policy.rules.${index}.when begins with "!"; put the condition in single quotes`);
  }
}

function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function setAt(settings: Mapping, [name = "", ...rest]: readonly string[], value: unknown): void {
  const below = settings[name];
  if (rest.length === 0) settings[name] = value;
  else if (isMapping(below)) setAt(below, rest, value);
  else {
    settings[name] = {};
    setAt(settings, [name, ...rest], value);
  }
}

/** A bare `smtp:` is a section with its defaults, and any other empty key is unset. */
function tidy(settings: Mapping): void {
  for (const key of KEYS) {
    const { path, kind } = key;
    const name = path.at(-1) ?? "";
    const parent = path.slice(0, -1).reduce<unknown>((at, step) => (isMapping(at) ? at[step] : undefined), settings);
    if (!isMapping(parent)) continue;
    const value = parent[name];
    if (value === null) parent[name] = kind === "section" ? {} : undefined;
    else if (typeof value === "string") parent[name] = readText(value, key);
  }
}

function explain(issues: readonly z.core.$ZodIssue[], where: string, overrides: readonly Override[]): string {
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const key = issue.path.join(".");
  const origin = overrides.findLast(({ path }) => `${key}.`.startsWith(`${path.join(".")}.`))?.variable ?? where;
  if (issue.code === "unrecognized_keys") return `${origin}: ${explainUnknown(issue.path, issue.keys[0] ?? "")}`;
  if (issue.input === undefined) return `${origin}: ${key} is missing; ${adviceFor(issue)}`;
  // A URL may hold a password, and this line ends up in logs.
  const shown = JSON.stringify(issue.input).replace(/(?<=:\/\/)[^"]*@/g, "...@");
  const secret = /secret|password|token/i.test(key) || isMapping(issue.input);
  return `${origin}: ${key} ${secret ? "is not valid" : `cannot be ${shown}`}; ${adviceFor(issue)}`;
}

function adviceFor(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return `write one of ${issue.values.join(", ")}`;
  if (issue.code !== "invalid_type") return issue.message.replace(/^[A-Z][a-z ]+: expected \w+ to be/, "it must be");
  const kinds: Record<string, string> = {
    boolean: "true or false",
    int: "a whole number",
    array: "a list, as in [one, two]",
    object: "a section, with its keys indented below it",
  };
  return `write ${kinds[issue.expected] ?? `a ${issue.expected}`}`;
}

function explainUnknown(above: readonly PropertyKey[], name: string): string {
  const full = (last: string): string => [...above, last].join(".");
  const siblings = keysOf(schemaAt(configSchema, above)).flatMap(({ path }) => (path.length === 1 ? path : []));
  const sibling = closest(name, siblings, Math.max(2, name.length / 3));
  // Otherwise it may be a right name with the wrong indentation.
  const elsewhere = KEYS.filter(({ path }) => path.at(-1) === name).map(({ path }) => path.join("."));
  const meant = sibling ? full(sibling) : elsewhere.join('" or "');
  const advice = meant ? `did you mean "${meant}"?` : `the keys here are ${siblings.join(", ")}`;
  return `unknown key ${JSON.stringify(full(name))}; ${advice}`;
}
