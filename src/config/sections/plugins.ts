// Settings for the checks that look into attachments, for block lists, and for the user's own plugins.
import { z } from "zod";
import { isFeed } from "../../plugins/block-lists.js";
import { BUNDLED_PLUGINS, DEFAULT_TIME_LIMIT_MS } from "../../plugins/settings.js";
import { duration, filePath, size } from "../../values.js";

const blockList = z
  .string()
  .trim()
  .refine(
    (text) => (isFeed(text) ? URL.canParse(text) : text !== "" && !/^\w+:\/\//.test(text)),
    "write the path of a file, or a URL that begins with https://",
  )
  .transform((text) => (isFeed(text) ? text : filePath.parse(text)));

export const pluginSettings = {
  plugins: z
    .strictObject({
      disabled: z.array(z.enum(BUNDLED_PLUGINS)).default([]).describe("Bundled plugins to turn off."),
      blockLists: z.array(blockList).default([]).describe("Files and URLs of blocked addresses and hosts."),
      feeds: z
        .strictObject({
          every: duration.prefault("1h").describe("How often a block list's URL is asked for changes."),
          maxSize: size.prefault("20MB").describe("The largest download, unpacked. Each scanner holds it in memory."),
          maxAge: duration.prefault("7d").describe("A block list that has not changed for this long is stale."),
        })
        .prefault({})
        .describe("How block lists are kept fresh."),
      modules: z
        .array(
          z.strictObject({
            module: filePath.describe("The plugin's JavaScript file."),
            options: z.record(z.string(), z.unknown()).default({}).describe("Passed to the plugin as they are."),
          }),
        )
        .default([])
        .describe("Your own plugins."),
      timeLimit: duration
        .prefault(`${DEFAULT_TIME_LIMIT_MS / 1000}s`)
        .describe("The CPU time of all plugins on one message. Keep it below scanners.deadline."),
    })
    .prefault({})
    .describe("Checks of attachments and links beyond the models."),
};
