// Backs the store up while mail flows, and restores it. Neither overwrites anything that is not kept elsewhere.
import { chownSync, existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../user-error.js";
import { refuseNewer } from "./migrations.js";
import { backUpSqlite, copyChecked, replaceStore, storeFile } from "./sqlite.js";
import type { StoreSettings } from "./store.js";

function explained<T>(advice: (cause: string) => string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError || !(error instanceof Error)) throw error;
    throw new UserError(advice(error.message), { cause: error });
  }
}

function requireSqlite({ store }: StoreSettings): void {
  if (store?.url)
    throw new UserError("The store is in PostgreSQL; back it up with pg_dump, and restore it with pg_restore.");
}

export function requireStore({ dataDir, store }: StoreSettings): void {
  if (store?.url || existsSync(storeFile(dataDir))) return;
  throw new UserError(
    `There is no store in ${dataDir} that this user can see; run this as the gateway's user, with its --config.`,
  );
}

/** `target` is a new file, or a folder to make one in. Gives the file. */
export function backUp(settings: StoreSettings, target: string): string {
  requireSqlite(settings);
  requireStore(settings);
  const isFolder = statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? join(target, `mailweir-${new Date().toISOString().replaceAll(":", "")}.sqlite`) : target;
  if (existsSync(file)) throw new UserError(`${file} exists; name a new file, or a folder.`);
  explained(
    (cause) => `Cannot write the backup ${file}: ${cause}. Check that its folder exists, is writable and has room.`,
    () => backUpSqlite(settings.dataDir, file),
  );
  return file;
}

/** Gives where the store that it replaced has been kept, if there was one. */
export function restore(settings: StoreSettings, backup: string): string | undefined {
  requireSqlite(settings);
  const { dataDir } = settings;
  if (!existsSync(backup)) throw new UserError(`${backup} does not exist; name a file that "mailweir backup" wrote.`);
  const checked = `${storeFile(dataDir)}.restoring`;
  return explained(
    (cause) =>
      `Cannot restore ${backup}: ${cause}. Name a file that "mailweir backup" wrote, and check dataDir's room.`,
    () => {
      mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      try {
        refuseNewer(copyChecked(backup, checked));
        // Restored by root, the store must still be the service's.
        const { uid, gid } = statSync(existsSync(storeFile(dataDir)) ? storeFile(dataDir) : dataDir);
        if (process.getuid?.() === 0) chownSync(checked, uid, gid);
        return replaceStore(dataDir, checked);
      } finally {
        rmSync(checked, { force: true });
      }
    },
  );
}
