// The scanner's side of the pool: loads a scanner, then answers one request at a time until the pool goes away.
import { Socket } from "node:net";
import type { Scanner } from "../../scan/scanner.js";
import { UserError } from "../../user-error.js";
import { type Answer, CHANNEL, type Request, readFrames, writeFrame } from "./frames.js";

export function answerRequests<Options>(load: (options: Options) => Promise<Scanner>): void {
  // A terminal and systemd signal every process of the service, and the pool still needs us while it drains.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  const socket = new Socket({ fd: CHANNEL });
  socket.on("error", () => {}).on("close", () => process.exit());

  let scanner: Scanner | undefined;
  async function carryOut(request: Request | Options, raw: Buffer): Promise<unknown> {
    if (!scanner) {
      scanner = await load(request as Options);
      return null;
    }
    const { url, context } = request as Request;
    if (url !== undefined) return scanner.checkUrl(url, context);
    const scan = await scanner.scan(raw, context);
    // It would reach no threshold, and pass as clean.
    if (Number.isNaN(scan.assessment.risk)) throw new Error("The risk is not a number");
    return scan;
  }

  readFrames<Request | Options>(socket, async (request, raw) => {
    const answer: Answer = await carryOut(request, raw).then((value) => ({ value }), failure);
    writeFrame(socket, answer);
  });
}

function failure(error: unknown): Answer {
  if (error instanceof UserError) return { error: error.message, userError: true };
  return { error: (error instanceof Error && error.stack) || String(error), userError: false };
}
