// Settings of the milter.
import { z } from "zod";
import { listenAddress } from "../../values.js";

export const milterSection = {
  milter: z
    .strictObject({
      listen: listenAddress
        .prefault("127.0.0.1:8891")
        .describe('Where the milter listens: "host:port", or "unix:/path" for a socket that its group may use.'),
    })
    .optional()
    .describe("Runs the milter."),
};
