// The program of a plugin's thread. A job that throws ends the thread, as the library's state is then in doubt.
import { parentPort, workerData } from "node:worker_threads";
import { collectBuffers } from "../garbage.js";
import type { SetUpThread, ThreadMessage } from "./thread.js";

const { default: setUp }: { default: SetUpThread<unknown, unknown> } = await import(workerData);
const carryOut = await setUp();
const send = (message: ThreadMessage<unknown>, moved?: Uint8Array): void =>
  parentPort?.postMessage(message, moved ? [moved.buffer as ArrayBuffer] : []);

parentPort?.on("message", async (job: unknown) => {
  await carryOut(job, (result, moved) => send({ result }, moved));
  send("ready");
  setImmediate(collectBuffers);
});
send("ready");
