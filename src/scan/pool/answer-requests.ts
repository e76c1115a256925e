// The scanner's side of the pool: loads a scanner, then answers one request at a time until the pool goes away.
import { collectBuffers, collectGarbage } from "../../garbage.js";
import { renewScratch } from "../../scratch.js";
import { UserError } from "../../user-error.js";
import type { Scanner } from "../scanner.js";
import { type Answer, openChannel, type Result, writeFrame } from "./frames.js";
import { carryOut, HUGE_MESSAGE_SIZE, type Request } from "./requests.js";

export function answerRequests<Options>(load: (options: Options) => Promise<Scanner>): void {
  // A terminal and systemd signal every process of the service, and the pool still needs us while it drains.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

  let scanner: Scanner | undefined;
  async function resultOf(request: Request | Options, raw: Buffer): Promise<Result> {
    if (scanner) return carryOut(scanner, request as Request, raw);
    scanner = await load(request as Options);
    return { value: null };
  }

  const socket = openChannel<Request | Options>((request, raw) => {
    renewScratch();
    resultOf(request, raw)
      .finally(() => raw.length > HUGE_MESSAGE_SIZE && collectGarbage())
      .then(({ bytes, ...result }) => {
        const faults = scanner?.faults();
        writeFrame(socket, faults?.length ? { ...result, faults } : result, bytes);
      })
      .catch((error: unknown) => writeFrame(socket, failure(error)))
      .finally(() => setImmediate(collectBuffers));
  });
  socket.on("error", () => {}).on("close", () => process.exit());
}

function failure(error: unknown): Answer {
  if (error instanceof UserError) return { error: error.message, userError: true };
  return { error: (error instanceof Error && error.stack) || String(error), userError: false };
}
