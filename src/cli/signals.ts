// Ends a long-running command when it is told to, after its work under way and within a deadline.
import type { Logger } from "pino";
import type { Config } from "../config/schema.js";

/** Milliseconds for closing the store and the rest, once `limits.drain` is over. */
const CLOSING_MS = 10_000;

/** Gives what the signals call. */
export function stopOnSignals(
  running: { close(): Promise<void> },
  { limits }: Config,
  logger: Logger,
): () => Promise<void> {
  let stopping = false;
  async function stop(): Promise<void> {
    // npm passes on the Ctrl-C that the terminal has sent us already.
    if (stopping) return;
    stopping = true;
    logger.info("draining");
    setTimeout(() => {
      logger.error("Some work did not finish in time; it will be tried again");
      process.exit(1);
    }, limits.drain + CLOSING_MS);
    await running.close();
    logger.info("stopped");
    logger.flush(() => process.exit());
  }
  process.on("SIGTERM", stop).on("SIGINT", stop);
  return stop;
}
