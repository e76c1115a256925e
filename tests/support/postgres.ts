// Runs Debian's PostgreSQL in a temporary folder, reachable only through a socket there.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
const VERSIONS = "/usr/lib/postgresql";

const urlOf = (folder: string, database: string) => `postgres://mailweir@/${database}?host=${folder}`;

export async function startPostgres(fsync: "on" | "off" = "off") {
  const bin = join(VERSIONS, String(Math.max(...readdirSync(VERSIONS).map(Number))), "bin");
  const folder = mkdtempSync(join(tmpdir(), "mailweir-pg-"));
  const idOf = async (flag: string) => Number((await run("id", [flag, "postgres"])).stdout);
  // It refuses to run as root.
  const account = process.getuid?.() === 0 ? { uid: await idOf("-u"), gid: await idOf("-g") } : undefined;
  if (account) chownSync(folder, account.uid, account.gid);
  const tool = (name: string, ...args: string[]) =>
    run(join(bin, name), ["-D", join(folder, "data"), ...args], { ...account, cwd: folder });
  // A collation that orders even plain letters differently from SQLite.
  await tool(
    "initdb",
    "-U",
    "mailweir",
    "-A",
    "trust",
    "-E",
    "UTF8",
    "--no-sync",
    "--locale=C",
    "--locale-provider=icu",
    "--icu-locale=da-DK",
  );
  // Without fsync it still survives being killed, and does not spend minutes syncing every test database afterwards.
  const start = () =>
    tool("pg_ctl", "start", "-l", join(folder, "log"), "-o", `-k ${folder} -c fsync=${fsync} -c listen_addresses=''`);
  const stop = (mode: "fast" | "immediate" = "immediate") => tool("pg_ctl", "stop", "-m", mode);
  await start();
  const pid = () => Number.parseInt(readFileSync(join(folder, "data", "postmaster.pid"), "latin1"), 10);
  return {
    folder,
    start,
    stop,
    pid,
    remove: () => stop().finally(() => rmSync(folder, { recursive: true, force: true })),
  };
}

/** Gives the URL of an empty database on the server in that folder. */
export async function newDatabase(folder: string): Promise<string> {
  const { Client } = await import("pg");
  const name = `test_${randomBytes(6).toString("hex")}`;
  const client = new Client(urlOf(folder, "postgres"));
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return urlOf(folder, name);
}
