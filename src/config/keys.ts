// Lists the keys of a schema, reads text for them, and finds the one that a person probably meant.
import { distance } from "fastest-levenshtein";
import { parseDocument } from "yaml";
import { z } from "zod";

export interface Key {
  readonly path: readonly string[];
  /** As declared, with its default and description. */
  readonly schema: z.ZodType;
  readonly kind: "section" | "list" | "value";
}

/** The schema of what is typed, without defaults and conversions around it. */
function inputOf(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe) return inputOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType ? inputOf(innerType) : schema;
}

/** Sections come before their keys. */
export function keysOf(schema: z.core.$ZodType, above: readonly string[] = []): Key[] {
  const input = inputOf(schema);
  if (!(input instanceof z.ZodObject)) return [];
  return Object.entries<z.ZodType>(input.shape).flatMap(([name, child]) => {
    const path = [...above, name];
    const inner = inputOf(child);
    const kind = inner instanceof z.ZodObject ? "section" : inner instanceof z.ZodArray ? "list" : "value";
    return [{ path, schema: child, kind }, ...keysOf(child, path)];
  });
}

/** The schema of the mapping at `path`, which may lead through lists and mappings with free keys. */
export function schemaAt(schema: z.core.$ZodType, path: readonly PropertyKey[]): z.core.$ZodType {
  const [step, ...rest] = path;
  const input = inputOf(schema);
  if (step === undefined) return input;
  if (input instanceof z.ZodObject) return schemaAt(input.shape[String(step)], rest);
  if (input instanceof z.ZodArray) return schemaAt(input.element, rest);
  return input instanceof z.ZodRecord ? schemaAt(input.valueType, rest) : input;
}

/** Takes text for what the key needs: "1000" for a number, "yes" for true, "a, b" for a list. */
export function readText(text: string, key: Key): unknown {
  if (key.schema.safeParse(text).success) return text;
  if (key.kind === "list" && !text.startsWith("[")) return text.split(/\s*,\s*/).filter(Boolean);
  const document = parseDocument(text, { version: "1.1" });
  const value: unknown = document.errors.length > 0 || text.startsWith("*") ? text : document.toJS();
  return key.kind !== "value" || key.schema.safeParse(value).success ? value : text;
}

export function variableOf(key: Key): string {
  return `MAILWEIR_${key.path.join("_").replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")}`.toUpperCase();
}

/** Without letter case and separators. */
export function spelling(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, "");
}

export function closest(name: string, candidates: readonly string[], maxEdits: number): string | undefined {
  const ranked = candidates.map((candidate) => ({ candidate, edits: distance(spelling(name), spelling(candidate)) }));
  return ranked.filter(({ edits }) => edits <= maxEdits).sort((a, b) => a.edits - b.edits)[0]?.candidate;
}
