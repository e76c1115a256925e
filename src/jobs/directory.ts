// Reads the directory when that is due. If it cannot be read, the last copy stays in force and the administrators hear.
import { createHash } from "node:crypto";
import { updateCopy } from "../directory/copy.js";
import { raiseMark } from "../store/marks.js";
import { SECOND_MS } from "../time.js";
import { UserError } from "../user-error.js";
import { alertOfFault } from "./fault-alerts.js";
import type { Services } from "./services.js";

/** The job's own clock may be a little ahead of the mark. */
const EARLY_MS = 5 * SECOND_MS;

export async function updateDirectory(services: Services, now: number, stop?: AbortSignal): Promise<void> {
  const { config, store, policy, logger } = services;
  if (!config.directory) return;
  // Changed settings are tried at once. A wrong password is not tried every minute, which could lock the account.
  const { password: _, ...settings } = config.directory;
  const mark = `directory tried ${createHash("sha256").update(JSON.stringify(settings)).digest("hex").slice(0, 16)}`;
  if (!(await raiseMark(store.db, mark, now, now - settings.every + EARLY_MS))) return;
  try {
    const result = await updateCopy(config, store.directory, { stop });
    await policy.refreshStored();
    if (result.changed > 0) logger.info(result, "the copy of the directory was updated");
  } catch (error) {
    if (stop?.aborted) return;
    if (!(error instanceof UserError)) throw error;
    const fault = `${error.message}${policy.directory.size > 0 ? " The last copy stays in force." : ""}`;
    logger.error({ fault }, "The directory could not be read");
    await alertOfFault(services, fault, now, "directory");
  }
}

/** The copy of a directory that is no longer configured. */
export async function expireDirectory({ config, store }: Services, before: number): Promise<void> {
  if (config.directory || ((await store.directory.readAt()) ?? before) >= before) return;
  await store.directory.replace(await store.directory.entries(), []);
}
