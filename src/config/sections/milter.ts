// Settings of the milter.
import { z } from "zod";
import { listenAddress, size } from "../../values.js";

export const milterSection = {
  milter: z
    .strictObject({
      listen: listenAddress
        .prefault("127.0.0.1:8891")
        .describe('Where the milter listens: "host:port", or "unix:/path" for a socket that its group may use.'),
      messageSizeLimit: z
        .union([z.literal([0, "0"]).transform(() => Number.POSITIVE_INFINITY), size], {
          error: "write it as Postfix's message_size_limit, such as 10240000, or 0 for none",
        })
        .prefault(10_240_000)
        .describe("Postfix's message_size_limit, which it tells no milter. Edits stay within it."),
    })
    .optional()
    .describe("Runs the milter."),
};
