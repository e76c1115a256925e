// One operation of the API. The same schemas check its input, type its answer and make its OpenAPI description,
// so the three cannot drift apart.
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { UserError } from "../../user-error.js";
import { type Visitor, visitorOf } from "../access/visitor.js";
import { checked, readInput } from "../refusal.js";
import type { WebParts } from "../site.js";

export const API_PATH = "/api/v1";
/** In place of a schema: the bytes of a message. */
export const RAW_MESSAGE = z.custom<Buffer>();

interface Description<Query, Body, Answer> {
  readonly method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Under API_PATH; it may hold `:id`. */
  readonly path: string;
  readonly summary: string;
  readonly query?: z.ZodObject & z.ZodType<Query>;
  readonly body?: z.ZodType<Body>;
  readonly answer: z.ZodType<Answer>;
}

export interface Call<Query, Body> {
  readonly site: WebParts;
  readonly visitor: Visitor;
  readonly id: string;
  readonly query: Query;
  readonly body: Body;
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
}

export interface Operation extends Description<unknown, unknown, unknown> {
  handle(site: WebParts, request: FastifyRequest, reply: FastifyReply): Promise<unknown>;
}

/** The body is read whatever its declared type, as curl calls everything a form. */
function readBody<Body>(schema: z.ZodType<Body>, bytes: Buffer): Body {
  if ((schema as z.ZodType) === RAW_MESSAGE) {
    if (bytes.length === 0)
      throw new UserError("The body is empty; send the message, as with curl --data-binary @FILE.");
    return bytes as Body;
  }
  let json: unknown;
  try {
    json = bytes.length === 0 ? {} : JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new UserError(`The body is not JSON: ${(error as Error).message}`);
  }
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw new UserError("The body must be a JSON object.");
  return checked(schema, json);
}

export function operation<Query, Body, Answer>(
  description: Description<Query, Body, Answer>,
  run: (call: Call<Query, Body>) => Promise<NoInfer<Answer>>,
): Operation {
  return {
    ...description,
    handle(site, request, reply) {
      const query = (description.query && readInput(description.query.strict(), request.query)) as Query;
      const body = (description.body &&
        readBody(description.body, (request.body as Buffer | undefined) ?? Buffer.alloc(0))) as Body;
      const { id = "" } = request.params as { id?: string };
      return run({ site, visitor: visitorOf(request), id, query, body, request, reply });
    },
  };
}
