// Runs 7-Zip as WebAssembly. Each job has a new instance with a file system in memory, so that an archive reaches
// neither the disk nor another archive, and writing stops at the job's limit whatever sizes the archive claims.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { FileSystem, SevenZipModule } from "7z-wasm";
import type { SetUpThread, UnreadCause } from "../../src/plugins/api.js";
import type { Member } from "./members.js";

export interface Job {
  readonly archive: Uint8Array;
  /** Of its name, with the dot: 7-Zip's first guess at the format. */
  readonly ending: string;
  readonly passwords: readonly string[];
  /** Without it, the archive is listed. No names stand for all members. */
  readonly unpack?: { readonly names: readonly string[]; readonly maxBytes: number };
}

/** The one member of a compressed file has the name "". */
export type Result =
  | { readonly kind: "members"; readonly members: readonly Member[] }
  | { readonly kind: "file"; readonly name: string; readonly bytes: Uint8Array }
  | { readonly kind: "unread"; readonly cause: UnreadCause };

interface Run {
  readonly files: FileSystem;
  readonly output: string;
  readonly failure: UnreadCause | undefined;
}

const AES_CODER = Buffer.from("06f10701", "hex");
const OUT = "/out";
/** In WASI's numbering. */
const ENOSPC = 51;
/** Over 20,000 members, with a dozen lines for each. */
const MAX_LINES = 400_000;
const require = createRequire(import.meta.url);

const setUp: SetUpThread<Job, Result> = async () => {
  const create: (options: object) => Promise<SevenZipModule> = require("7z-wasm");
  const module = new WebAssembly.Module(readFileSync(require.resolve("7z-wasm/7zz.wasm")));

  async function run({ archive, ending, unpack }: Job, password: string): Promise<Run> {
    const [lines, errors]: [string[], string[]] = [[], []];
    const { FS: files, callMain } = await create({
      print: (line: string) => lines.length < MAX_LINES && lines.push(line),
      printErr: (line: string) => errors.length < MAX_LINES && errors.push(line),
      stdin: () => null,
      instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) =>
        done(new WebAssembly.Instance(module, imports)),
    });
    const path = `/archive${ending}`;
    files.writeFile(path, archive);
    files.mkdir(OUT);
    const isFull = limitWriting(files, unpack?.maxBytes ?? 0);
    // The list shows control characters as _, and letters of an old code page as it can.
    const patterns = unpack?.names.map((name) => name.replace(/[^ -~]+|_/g, "*")) ?? [];
    const command = unpack ? ["x", `-o${OUT}`, "-aou", "-bso0"] : ["l", "-slt", "-ba"];
    let failure: UnreadCause | undefined;
    try {
      const status: unknown = callMain([...command, `-p${password}`, "-y", "-bsp0", "--", path, ...patterns]);
      // 1 is a warning.
      if (status !== 0 && status !== 1) failure = causeOf(errors.join("\n"));
    } catch {
      // This build does not catch its own exceptions, such as the one over a 7z header that a wrong key has garbled.
      failure = Buffer.from(archive.subarray(-200)).includes(AES_CODER) ? "password" : "damaged";
    }
    if (isFull() || lines.length >= MAX_LINES) failure = "limit";
    return { files, output: lines.join("\n"), failure };
  }

  return async (job, send) => {
    const [first = "-", ...others] = job.passwords;
    let done = await run(job, first);
    for (const password of others) if (done.failure === "password") done = await run(job, password);
    const members = job.unpack ? [] : membersIn(done.output);
    if (members.length > 0) send({ kind: "members", members });
    const unpacked = done.failure === "password" ? [] : [...filesUnder(done.files, OUT)];
    for (const path of unpacked)
      send({ kind: "file", name: path.slice(OUT.length + 1), bytes: done.files.readFile(path) });
    const cause = done.failure ?? (unpacked.length < (job.unpack?.names.length ?? 0) ? "damaged" : undefined);
    if (cause) send({ kind: "unread", cause });
  };
};
export default setUp;

/** Gives a function that says whether the limit was met. */
function limitWriting(files: FileSystem, maxBytes: number): () => boolean {
  const { write, ErrnoError } = files as FileSystem & { ErrnoError: new (errno: number) => Error };
  let written = 0;
  files.write = (stream, buffer, offset, length, position) => {
    // The first three descriptors are the standard streams.
    const isFile = (stream as unknown as { fd: number }).fd > 2;
    if (isFile) written += length;
    if (isFile && written > maxBytes) throw new ErrnoError(ENOSPC);
    return write(stream, buffer, offset, length, position);
  };
  // 7-Zip would set each file to its claimed size beforehand.
  files.ftruncate = () => {};
  return () => written > maxBytes;
}

function causeOf(errors: string): UnreadCause {
  if (/wrong password/i.test(errors)) return "password";
  if (/allocate/i.test(errors)) return "limit";
  return /unsupported|can ?not open the file as archive/i.test(errors) ? "format" : "damaged";
}

function membersIn(listing: string): Member[] {
  return listing.split("\n\n").flatMap((entry) => {
    const field = (name: string): string | undefined => new RegExp(`(?:^|[\\n\\b])${name} = (.*)`).exec(entry)?.[1];
    const size = field("Size");
    if (size === undefined || field("Folder") === "+" || field("Attributes")?.startsWith("D")) return [];
    return { name: field("Path") ?? "", size: Number(size), isLocked: field("Encrypted") === "+" };
  });
}

/** Links are not followed. */
function* filesUnder(files: FileSystem, folder: string): Generator<string> {
  files.chmod(folder, 0o700);
  for (const name of files.readdir(folder)) {
    if (name === "." || name === "..") continue;
    const path = `${folder}/${name}`;
    const { mode } = files.lstat(path);
    if (files.isDir(mode)) yield* filesUnder(files, path);
    else if (files.isFile(mode)) {
      files.chmod(path, 0o600);
      yield path;
    }
  }
}
