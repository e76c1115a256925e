// Where nodes and workers meet to share jobs.
import { z } from "zod";

export const queueSection = {
  queue: z
    .strictObject({
      url: z
        .string()
        .regex(
          /^(?:rediss?|postgres(?:ql)?):\/\//,
          'write it as "redis://host:6379" or "postgres://user@host/database"',
        )
        .optional()
        .describe("A Redis or PostgreSQL server for the queue. By default, store.url."),
      workersOnly: z
        .boolean()
        .default(false)
        .describe('Leaves recurring jobs to "mailweir worker". By default, gateways run them too.'),
    })
    .prefault({})
    .describe("How jobs are shared among nodes. With neither queue.url nor store.url, a timer runs them."),
};

interface Urls {
  readonly queue: { readonly url?: string | undefined };
  readonly store: { readonly url?: string | undefined };
}

export const queueUrlOf = ({ queue, store }: Urls): string | undefined => queue.url ?? store.url;
