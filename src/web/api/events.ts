// The API's stream of events, for a SIEM that polls.
import { z } from "zod";
import { ecsEvent } from "../../events/ecs.js";
import { eventsAfter } from "../../events/stream.js";
import { placeAt } from "../../store/events.js";
import { MAX_PAGE_ROWS } from "../../store/paging.js";
import { UserError } from "../../user-error.js";
import { type Operation, operation } from "./operation.js";

const DEFAULT_EVENTS = 200;
const SINCE = "write a day, or a time with its zone such as 2027-01-31T08:00:00Z; in a URL, + is %2B";

export const EVENT_OPERATIONS: Operation[] = [
  operation(
    {
      method: "GET",
      path: "/events",
      summary: "Read events in Elastic Common Schema, oldest first.",
      query: z.object({
        cursor: z
          .string()
          .regex(/^[0-8]?\d{1,15}$/, 'send the "next" of an earlier answer')
          .optional(),
        since: z
          .union([z.iso.datetime({ offset: true }), z.iso.date()], SINCE)
          .optional()
          .describe("Where to begin without a cursor."),
        limit: z.coerce.number().int().min(1).max(MAX_PAGE_ROWS).default(DEFAULT_EVENTS),
      }),
      answer: z.object({
        items: z.array(ecsEvent),
        next: z.string().describe("The cursor for the next request, also when nothing is new."),
        more: z.boolean().describe("Whether to ask again at once."),
      }),
    },
    async ({ site: { store }, query: { cursor, since, limit } }) => {
      if (!store.events.isOn) throw new UserError('No events are kept; add "events: {}" to the configuration.');
      await store.log.flush();
      const after = cursor ? Number(cursor) : placeAt(since ? Math.min(Math.max(0, Date.parse(since)), Date.now()) : 0);
      const placed = await eventsAfter(store, after, limit);
      const next = String(placed.at(-1)?.place ?? after);
      return { items: placed.flatMap(({ event }) => event ?? []), next, more: placed.length === limit };
    },
  ),
];
