// A form that is sent twice, as by a double tap, is carried out once. The browser shows only the second answer, so
// that is a copy of the first.
import { createHash } from "node:crypto";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { SECOND_MS } from "../../time.js";

/** After its first answer. A page that has been open for longer may mean it anew. */
const REPEAT_WITHIN_MS = 5 * SECOND_MS;

type Redirect = Record<"location" | "set-cookie", unknown>;

/** `once` is new on each page that is drawn. */
function sendingOf({ method, body, visitor, url }: FastifyRequest): string | undefined {
  if (method !== "POST" || !visitor || !Object.hasOwn(body ?? {}, "once")) return undefined;
  const hash = createHash("sha256").update(`${visitor.id} ${url}`);
  for (const field of Object.entries(body as object))
    hash.update(Buffer.isBuffer(field[1]) ? field[1] : JSON.stringify(field));
  return hash.digest("base64url");
}

export function answerRepeats(server: FastifyInstance): void {
  const answers = new Map<string, Promise<Redirect | undefined>>();
  const awaited = new WeakMap<FastifyRequest, (redirect: Redirect | undefined) => void>();

  server.addHook("preHandler", async (request, reply) => {
    const sending = sendingOf(request);
    if (sending === undefined) return;
    const first = answers.get(sending);
    if (first) {
      const redirect = await first;
      if (redirect?.["set-cookie"]) reply.header("set-cookie", redirect["set-cookie"]);
      return redirect && reply.redirect(String(redirect.location), 303);
    }
    const answer = new Promise<Redirect | undefined>((resolve) => awaited.set(request, resolve));
    answers.set(sending, answer);
    void answer.then(() => setTimeout(() => answers.delete(sending), REPEAT_WITHIN_MS).unref());
  });

  // Only a redirect follows a change. Any other answer can simply be made again.
  server.addHook("onSend", async (request, reply) => {
    const { location, "set-cookie": cookies } = awaited.has(request) ? reply.getHeaders() : {};
    awaited.get(request)?.(location ? { location, "set-cookie": cookies } : undefined);
  });
}
