// `mailweir quarantine`: lists, shows, releases and deletes held mail, whether or not a gateway is running.
import { type Command, Option } from "commander";
import { LURES } from "../../detect/lure.js";
import { HELD_STATES } from "../../store/tables.js";
import { withConfigOption } from "../quarantine/options.js";

const EXAMPLES = `
Examples:
  mailweir quarantine list --recipient ann@example.org --since 2d
  mailweir quarantine show ID
  mailweir quarantine release ID --not-phishing
  mailweir quarantine release --reason not-scanned --since "2027-01-02 09:00" --dry-run`;

function withFilters(command: Command): Command {
  return withConfigOption(command)
    .option("--recipient <address>", "only mail for this address, its plus-addresses and its aliases")
    .option("--search <words>", "only mail with these words, addresses, link hosts, files or IDs")
    .option("--reason <code>", "only mail with this reason, such as not-scanned")
    .addOption(new Option("--lure <lure>", "only mail with this lure").choices(LURES))
    .option("--since <time>", 'only mail held since then: "2h", "3d", "2027-01-02" or "2027-01-02 09:00"')
    .option("--until <time>", "only mail held before then")
    .option("--requested", "only mail whose release a user has asked for")
    .option("--json", "print one line of JSON for each copy");
}

export function register(program: Command): void {
  const quarantine = program.command("quarantine").description("review held mail").addHelpText("after", EXAMPLES);
  const reading = () => import("../quarantine/print-held.js");
  const changing = () => import("../quarantine/change-held.js");

  withFilters(quarantine.command("list"))
    .description("list held mail, newest first")
    .addOption(
      new Option("--state <state>", "list copies in this state").choices([...HELD_STATES, "any"]).default("held"),
    )
    .option("--limit <count>", "stop after this many (default: 100, or all with --json)")
    .action(async (options) => (await reading()).printList(options));
  withConfigOption(quarantine.command("show"))
    .description("show why a copy was held")
    .argument("<id>", "from the list")
    .option("--json", "print it as JSON")
    .option("--raw", "print the message as it was received, for a file or a pipe")
    .action(async (id, options) => (await reading()).printCopy(id, options));
  withFilters(quarantine.command("release"))
    .description("deliver held copies, named by ID or by a filter")
    .argument("[id...]", "from the list")
    .option("--not-phishing", "also stop holding similar mail from the same authenticated sender")
    .option("--recipient-only", "with --not-phishing: for this recipient, not for everyone")
    .option("--dry-run", "only list what would be released")
    .action(async (ids, options) => (await changing()).release(ids, options));
  withFilters(quarantine.command("delete"))
    .description("delete held copies for good, named by ID or by a filter")
    .argument("[id...]", "from the list")
    .option("--dry-run", "only list what would be deleted")
    .action(async (ids, options) => (await changing()).remove(ids, options));
  withFilters(quarantine.command("confirm"))
    .description("mark held copies as phishing, which keeps them for export")
    .argument("[id...]", "from the list")
    .option("--dry-run", "only list what would be marked")
    .action(async (ids, options) => (await changing()).confirm(ids, options));
}
