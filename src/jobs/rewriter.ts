// Rewrites messages for a command or a worker, which have no scanners. The work gets a process with a scanner's limits
// but without its models, which starts on demand and ends soon after, so that nobody has to close it.
import type { Config } from "../config/schema.js";
import { asMailError } from "../delivery/mail-error.js";
import type { Rewriter } from "../edit/editor.js";
import { installedPath } from "../installation.js";
import type { ScannerPool } from "../scan/pool/pool.js";

/** Long enough to last through a bulk release. A command waits as long before it ends. */
const KEPT_IDLE_MS = 300;

async function startPool({ scanners }: Config): Promise<ScannerPool> {
  const [{ ScannerPool }, { pino }] = await Promise.all([import("../scan/pool/pool.js"), import("pino")]);
  const program = [installedPath("dist/src/jobs/rewriting-process.js")];
  // Each fault reaches the caller, who logs it.
  return ScannerPool.start({ ...scanners, processes: 1, program }, {}, pino({ enabled: false }));
}

export function rewriterOnDemand(config: Config): Rewriter {
  let pool: Promise<ScannerPool> | undefined;
  let users = 0;
  let timer: NodeJS.Timeout | undefined;
  function close(): void {
    pool?.then((started) => started.close()).catch(() => {});
    pool = undefined;
  }
  return {
    async planEdits(raw, plan) {
      users++;
      clearTimeout(timer);
      try {
        pool ??= startPool(config).catch((error: unknown) => {
          pool = undefined;
          throw asMailError(error);
        });
        return await (await pool).planEdits(raw, plan);
      } finally {
        if (--users === 0) timer = setTimeout(close, KEPT_IDLE_MS);
      }
    },
  };
}
