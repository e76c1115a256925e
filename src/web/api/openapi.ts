// Describes the API's operations in OpenAPI 3.1, whose schemas are JSON Schema.

import { z } from "zod";
import { VERSION } from "../../installation.js";
import { scopeOfRoute } from "../access/scopes.js";
import { API_PATH, type Operation, RAW_MESSAGE } from "./operation.js";

function schemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return described;
}

function contentOf(schema: z.ZodType, io: "input" | "output"): object {
  return schema === RAW_MESSAGE ? { "message/rfc822": {} } : { "application/json": { schema: schemaOf(schema, io) } };
}

function describe({ method, path, summary, query, body, answer }: Operation): object {
  const inQuery = Object.entries(query ? (schemaOf(query, "input").properties ?? {}) : {}).map(([name, schema]) => ({
    name,
    in: "query",
    schema,
  }));
  const inPath = path.includes(":id") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : [];
  return {
    summary,
    description: `This needs a token with the scope "${scopeOfRoute(method, API_PATH + path) ?? "admin"}".`,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { content: contentOf(body, "input") },
    responses: {
      200: { description: "Done.", content: contentOf(answer, "output") },
      default: {
        description: "The cause, in one line.",
        content: contentOf(z.looseObject({ error: z.string() }), "output"),
      },
    },
  };
}

export function openApiOf(operations: readonly Operation[], publicUrl: string): object {
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    const path = operation.path.replace(":id", "{id}");
    paths[path] = { ...paths[path], [operation.method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Mailweir", version: VERSION },
    servers: [{ url: publicUrl + API_PATH }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths,
  };
}
