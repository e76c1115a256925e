// Rewrites the SQLite file that it is given and empties its write-ahead log, or prints why it could not.
import Sqlite from "better-sqlite3";

const WAIT_MS = 30_000;

function compact(database: Sqlite.Database): void {
  database.pragma("synchronous = full");
  database.pragma("secure_delete = on");
  database.exec("vacuum");
  // A checkpoint gives up at once, without waiting, while another process makes one.
  for (const end = performance.now() + WAIT_MS; database.pragma("wal_checkpoint(truncate)", { simple: true }) !== 0; ) {
    if (performance.now() > end) throw new Error("another process, such as a backup, is still reading the store");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  }
}

try {
  const database = new Sqlite(process.argv[2], { fileMustExist: true, timeout: WAIT_MS });
  compact(database);
  database.close();
} catch (error) {
  process.stdout.write((error as Error).message);
  process.exitCode = 1;
}
