// `mailweir serve`: runs the gateway until it is told to stop.
// A person gets its addresses and a sign-in link; a log collector gets JSON lines, and no link.
import type { Command } from "commander";
import type { Logger } from "pino";
import type { Service } from "../../service/service.js";
import { configOption } from "../config-option.js";
import { stopOnSignals } from "../signals.js";

export function register(program: Command): void {
  program
    .command("serve")
    .description("run the gateway: the SMTP proxy, the milter and the review pages")
    .addOption(configOption("the YAML configuration"))
    .addHelpText(
      "after",
      `
Without a configuration, it listens on loopback (SMTP 2525, milter 8891, web 8025)
and delivers mail for any domain into ./data/Maildir.
SIGTERM lets messages under way finish. SIGHUP loads the models and plugins again.`,
    )
    .action(({ config }: { config?: string }) => serve(config));
}

async function serve(file: string | undefined): Promise<void> {
  const { loadConfig } = await import("../../config/load-config.js");
  const config = loadConfig(file);
  const [{ createLogger }, { startService }, { formatEndpoint }] = await Promise.all([
    import("../../service/logger.js"),
    import("../../service/service.js"),
    import("../../values.js"),
  ]);
  // Held mail and keys are for this user alone, whichever library creates the file.
  process.umask(0o077);
  const tryingOut = !file && !config.relay;
  const forPerson = config.log.format === "auto" ? process.stdout.isTTY || tryingOut : config.log.format === "text";
  const logger = createLogger(config.log.level, forPerson ? "text" : "json");
  // Whatever a message waits for is awaited, so a stray rejection is no reason to cut off all other mail.
  process.on("unhandledRejection", (err) => logger.error({ err }, "A task in the background failed"));
  const starting = startService(config, logger);
  // On a terminal, SIGHUP means that the terminal has gone.
  if (!process.stdout.isTTY) process.on("SIGHUP", () => reload(starting, logger));
  const service = await starting;
  const stop = stopOnSignals(service, config, logger);
  if (process.stdout.isTTY) process.on("SIGHUP", stop);
  if (!config.smtp && !config.milter) {
    logger.warn("No mail is filtered here; for that, add an smtp or a milter section to the configuration");
  }

  const relay = config.relay?.to ?? config.relay?.reinject;
  const deliversTo = relay ? formatEndpoint(relay) : config.maildir;
  if (!forPerson) return logger.info({ ...service.addresses, deliversTo, pid: process.pid }, "listening");
  const { smtp, milter, web, click, monitoring } = service.addresses;
  const rows = {
    "SMTP proxy": smtp,
    Milter: milter,
    "Delivers to": deliversTo,
    "Review pages": web,
    "Click page": click,
    Monitoring: monitoring && `http://${monitoring}/readyz`,
    // Where the output is kept, a link that signs in would be kept with it.
    "Sign in (once)": process.stdout.isTTY || tryingOut ? await service.signInLink() : web && "mailweir sign-in",
  };
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(16)}${value}\n` : []));
  process.stdout.write(`Mailweir is running. Ctrl-C stops it.\n\n${lines.join("")}\n`);
}

/** One that is asked for during the start waits for it. */
async function reload(starting: Promise<Service>, logger: Logger): Promise<void> {
  const service = await starting.catch(() => undefined);
  await service?.reload().then(
    () => logger.info("reloaded"),
    (err: unknown) => logger.error({ err }, "The old scanners stay, as a new one could not start"),
  );
}
