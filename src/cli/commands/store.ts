// `mailweir store copy`: moves an installation from SQLite to PostgreSQL.
import type { Command } from "commander";
import { counted } from "../../terminal/text.js";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

const STEPS = `
Stop the gateway, set store.url to an empty database, run this, and start the gateway again.
It copies all or nothing, and leaves the SQLite file as it is.`;

export function register(program: Command): void {
  withConfigOption(program.command("store").description("move the store to PostgreSQL").command("copy"))
    .description("copy the SQLite store in dataDir, whole, into the PostgreSQL database at store.url")
    .addHelpText("after", STEPS)
    .action(async (options: ConfigOption) => {
      const { loadSettings } = await import("../../config/load-config.js");
      const { copyToPostgres } = await import("../../store/copy.js");
      await copyToPostgres(loadSettings(options.config), (table, rows) =>
        process.stdout.write(`${table}: ${counted(rows, "row")}\n`),
      );
      process.stdout.write("The store is now in PostgreSQL. Start the gateway.\n");
    });
}
