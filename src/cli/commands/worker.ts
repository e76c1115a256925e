// `mailweir worker`: runs jobs from the queue, and takes no mail.
import { type Command, InvalidArgumentError } from "commander";
import { type ConfigOption, withConfigOption } from "../quarantine/options.js";

const MAX_PROCESSES = 256;

export interface WorkerOptions extends ConfigOption {
  readonly processes?: number;
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_PROCESSES) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_PROCESSES}.`);
}

export function register(program: Command): void {
  withConfigOption(program.command("worker"))
    .description("run reports, retries, retention and sweeps from the queue, without taking mail")
    .option("--processes <count>", "batches of a sweep to judge at once (default: one for each core)", count)
    .action(async (options: WorkerOptions) => {
      const { runWorker } = await import("../run-worker.js");
      await runWorker(options);
    });
}
