// The list in one file. While the file is missing, spoilt or being written, its last good list stays in force.
// A copy in the data folder keeps that across restarts.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText } from "../../src/plugins/api.js";
import { entriesOf } from "./formats.js";
import { BlockList } from "./list.js";

const CHECK_INTERVAL_MS = 1000;
/** A file that was changed less long ago may be half written. */
const REST_MS = 1000;
/** A download empties its file before the server has answered. A file that never rests is read after this long too. */
const PATIENCE_MS = 60_000;
const EMPTY = new BlockList([]);

export class ListFile {
  readonly #copy: string | undefined;
  #list: BlockList | undefined;
  /** Of the file that was last read at rest. */
  #version: string | undefined;
  #fault: string | undefined;
  #checkedAt = Date.now();
  #waitingSince: number | undefined;

  constructor(
    readonly path: string,
    private readonly dataDir: string | undefined,
    /** A download is checked before it appears, and whoever fetches it tells if it is missing. */
    private readonly isDownload = false,
  ) {
    const name = `${createHash("sha256").update(path).digest("hex").slice(0, 12)}-${basename(path)}`;
    this.#copy = isDownload ? undefined : dataDir && join(dataDir, "block-lists", name);
    const { version, atRest } = stateOf(path);
    if (!atRest) this.#list = this.#copied();
    if (!this.#list) this.#read(atRest ? version : undefined);
  }

  current(): BlockList {
    if (Math.abs(Date.now() - this.#checkedAt) >= CHECK_INTERVAL_MS) this.#check();
    return this.#list ?? EMPTY;
  }

  fault(): string | undefined {
    this.current();
    return this.#fault;
  }

  #check(): void {
    this.#checkedAt = Date.now();
    const { version, atRest } = stateOf(this.path);
    if (version === this.#version) return;
    this.#waitingSince ??= Date.now();
    if (!atRest && !this.isDownload && Date.now() - this.#waitingSince < PATIENCE_MS) return;
    this.#waitingSince = undefined;
    this.#read(atRest || this.isDownload ? version : undefined);
  }

  /** Without a version, the file may be half written, and is neither copied nor taken as final. */
  #read(version: string | undefined): void {
    try {
      const bytes = readFileSync(this.path);
      const list = listIn(bytes);
      const isWhole = stateOf(this.path).version === version;
      if (version !== undefined && !isWhole && this.#list) return;
      this.#list = list;
      this.#fault = undefined;
      this.#version = version;
      if (isWhole) this.#keep(bytes);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      this.#version = version;
      if (this.isDownload && code === "ENOENT") return;
      this.#list ??= this.#copied();
      const cause = code === "ENOENT" ? "no such file" : message.split("\n", 1)[0];
      const meanwhile = this.#list ? "Its last good entries stay in force." : "It blocks nothing until it is mended.";
      this.#fault = `The block list ${this.path} cannot be read (${cause}). ${meanwhile}`;
      process.emitWarning(this.#fault);
    }
  }

  #copied(): BlockList | undefined {
    try {
      return this.#copy ? listIn(readFileSync(this.#copy)) : undefined;
    } catch {
      return undefined;
    }
  }

  #keep(bytes: Buffer): void {
    const copy = this.#copy;
    if (!copy || !this.dataDir) return;
    const draft = `${copy}.${process.pid}`;
    try {
      // A command that root runs must leave no file there that the service cannot replace.
      if (statSync(this.dataDir, { throwIfNoEntry: false })?.uid !== (process.getuid?.() ?? 0)) return;
      if (existsSync(copy) && readFileSync(copy).equals(bytes)) return;
      mkdirSync(dirname(copy), { recursive: true });
      try {
        writeFileSync(draft, bytes, { flush: true });
        renameSync(draft, copy);
      } finally {
        rmSync(draft, { force: true });
      }
    } catch (error) {
      this.#fault = `No copy of the block list ${this.path} can be kept (${(error as NodeJS.ErrnoException).code}).`;
    }
  }
}

function stateOf(path: string): { version: string; atRest: boolean } {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return {
      version: `${ino} ${size} ${ctimeMs}`,
      atRest: Math.abs(Date.now() - ctimeMs) >= (size === 0 ? PATIENCE_MS : REST_MS),
    };
  } catch {
    return { version: "unreadable", atRest: true };
  }
}

export function listIn(bytes: Buffer): BlockList {
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new Error("it is not text; unpack it, or save it as CSV");
  const entries = entriesOf(text);
  const list = new BlockList(entries);
  // A failed download leaves an error page, which must not pass for a list.
  if (/^\s*</.test(text) || (list.size === 0 && entries.some(Boolean))) {
    throw new Error('it holds no addresses or hosts; put one on each line, or use CSV with a "url" column');
  }
  return list;
}
