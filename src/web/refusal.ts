// The ways in which a request is turned down, and the reading of what a browser or a program sent.
import { z } from "zod";
import { UserError } from "../user-error.js";

const REFUSALS = {
  unknown: [401, 'Send a valid token as "Authorization: Bearer TOKEN"; "mailweir token create" makes one.'],
  forbidden: [403, "This token may not do that."],
  stale: [403, "The form did not come from these pages."],
  /** Also for another user's mail, whose existence is nobody else's business. */
  missing: [404, "There is nothing at this address."],
  tooMany: [429, "Too many attempts. Wait a few minutes."],
} as const;

export class Refusal extends Error {
  readonly statusCode: number;

  constructor(readonly kind: keyof typeof REFUSALS) {
    super(REFUSALS[kind][1]);
    this.statusCode = REFUSALS[kind][0];
  }
}

/** An empty field of a form or a query counts as one that was not sent. */
export function readInput<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const fields = Object.entries(input ?? {}).filter(([, value]) => value !== "");
  return checked(schema, Object.fromEntries(fields));
}

/**
 * A form's hidden record of what its fields held when it was drawn. Against it, what the visitor changed can be told
 * from what somebody else has changed since.
 */
export const shownFields = z
  .string()
  .transform((query) => Object.fromEntries(new URLSearchParams(query)))
  .optional();

export function checked<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new UserError(
    result.error.issues
      .slice(0, 3)
      .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
      .join("; "),
  );
}
