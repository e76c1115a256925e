// Writes the SQLite store anew. Deleting a row does not clear the copies that SQLite left when it moved that row
// between pages, nor anything that the first release deleted.
import { execFile } from "node:child_process";
import { statfsSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { installedPath } from "../installation.js";
import { UserError } from "../user-error.js";
import { storeFile } from "./sqlite.js";

/** A temporary copy, the write-ahead log, and room for the mail that comes meanwhile. */
const ROOM_FACTOR = 2.5;

const unfinished = (cause: string): UserError =>
  new UserError(
    `The records are deleted, but their text may still be in the store's files: ${cause}. Mend that, and erase again.`,
  );

/** Other writers wait for it. It runs in a process of its own, so that the pages and the fronts still answer. */
export async function compact(dataDir: string): Promise<void> {
  const file = storeFile(dataDir);
  const { bavail, bsize } = statfsSync(dataDir);
  const needed = statSync(file).size * ROOM_FACTOR;
  if (bavail * bsize < needed) throw unfinished(`${dataDir} needs ${Math.ceil(needed / 2 ** 20)} MB free`);
  const command = [installedPath("dist/src/store/compacting-process.js"), file];
  await promisify(execFile)(process.execPath, command, { env: { ...process.env, SQLITE_TMPDIR: dataDir } }).catch(
    ({ stdout }: { stdout?: string }) => {
      throw unfinished(stdout || "the process that rewrites them was ended");
    },
  );
}
