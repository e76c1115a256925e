// What a worker's child processes run. Models and plugins are the worker's own: the queue never names code to load.
import type { SandboxedJob } from "bullmq";
import type { JobData } from "../queue/backend.js";
import { loadScanner } from "../scan/load-scanner.js";
import type { Scanner } from "../scan/scanner.js";
import { type Batch, judgeBatch } from "./batch.js";
import { packResult, unpack } from "./packing.js";

process.title = "mailweir sweep";
process.on("disconnect", () => process.exit());
// BullMQ answers a failure to reach a dead worker by telling the worker, for ever, so the disconnection is never seen.
process.prependListener("uncaughtException", ({ code }: NodeJS.ErrnoException) => {
  if (code === "EPIPE" || code === "ECONNRESET" || code === "ERR_IPC_CHANNEL_CLOSED") process.exit();
});

let scanner: Scanner | undefined;

export default async function judge({ data }: SandboxedJob<JobData>): Promise<string> {
  scanner ??= await loadScanner(JSON.parse(process.env.SCAN_OPTIONS ?? "{}"));
  return packResult(await judgeBatch(scanner, unpack<Batch>(data.text ?? "")));
}
