// Where the store is, and how long it keeps things.
import { z } from "zod";
import { DAY_MS } from "../../time.js";
import { duration } from "../../values.js";

// "30m" is minutes, and would empty the quarantine of someone who meant months.
const keptFor = duration.refine((ms) => ms >= DAY_MS, 'write at least one day, such as "30d"').prefault("30d");

export const storeSection = {
  store: z
    .strictObject({
      url: z
        .string()
        .regex(/^postgres(ql)?:\/\//, 'write it as "postgres://user:password@host/database"')
        .optional()
        .describe("A PostgreSQL database that several nodes can share."),
    })
    .prefault({})
    .describe("Where state is kept. By default, SQLite in dataDir."),
  retention: z
    .strictObject({
      held: keptFor.describe("How long held mail is kept after it came, or after the last decision on it."),
      log: keptFor.describe("How long the message log, the charts' counts and the clicks are kept."),
    })
    .prefault({})
    .describe("When old mail and records are deleted."),
};
