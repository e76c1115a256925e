// Settings for the checks that look into attachments, for block lists, and for the user's own plugins.
import { z } from "zod";
import { BUNDLED_PLUGINS, DEFAULT_TIME_LIMIT_MS } from "../../plugins/settings.js";
import { duration, filePath } from "../../values.js";

export const pluginSettings = {
  plugins: z
    .strictObject({
      disabled: z.array(z.enum(BUNDLED_PLUGINS)).default([]).describe("Bundled plugins to turn off."),
      blockLists: z.array(filePath).default([]).describe("Files of blocked addresses and hosts, read again on change."),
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
