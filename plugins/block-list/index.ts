// Checks links against block lists in local files, and reads a file again when it changes.
// A file that goes missing or turns unreadable leaves its last good list in force, as does one that is being written.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { type CreatePlugin, decodeText, UserError } from "../../src/plugins/api.js";
import { entriesOf } from "./formats.js";
import { BlockList } from "./list.js";

/** Enough to hold a message that is otherwise as ordinary as can be. */
const BLOCKED_WEIGHT = 14;
const CHECK_INTERVAL_MS = 1000;
/** A file that was changed less long ago may be half written. */
const REST_MS = 1000;
/** A download empties its file before the server has answered. A file that never rests is read after this long too. */
const PATIENCE_MS = 60_000;

const create: CreatePlugin<{ files: readonly string[] }> = ({ files }) => {
  const watched = files.map((path) => new ListFile(path));
  return {
    inspectUrl(target) {
      const url = new URL(target);
      const file = watched.find((candidate) => candidate.current().blocks(url));
      return (
        file && {
          code: "blocked-link",
          evidence: { host: url.hostname, list: basename(file.path) },
          weight: BLOCKED_WEIGHT,
        }
      );
    },
  };
};
export default create;

class ListFile {
  readonly path: string;
  #version: string;
  #list: BlockList;
  #checkedAt = Date.now();
  #waitingSince: number | undefined;

  constructor(path: string) {
    this.path = path;
    this.#version = stateOf(path).version;
    this.#list = readList(path);
  }

  current(): BlockList {
    if (Math.abs(Date.now() - this.#checkedAt) < CHECK_INTERVAL_MS) return this.#list;
    this.#checkedAt = Date.now();
    const { version, atRest } = stateOf(this.path);
    if (version === this.#version) return this.#list;
    this.#waitingSince ??= Date.now();
    if (!atRest && Date.now() - this.#waitingSince < PATIENCE_MS) return this.#list;
    try {
      const list = readList(this.path);
      if (atRest && stateOf(this.path).version !== version) return this.#list;
      this.#list = list;
    } catch (error) {
      process.emitWarning(`${(error as Error).message} Its earlier entries stay in force.`);
    }
    this.#version = version;
    this.#waitingSince = undefined;
    return this.#list;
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

function readList(path: string): BlockList {
  let text: string;
  let entries: string[];
  try {
    text = decodeText(readFileSync(path));
    entries = entriesOf(text);
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : (error as Error).message.split("\n", 1)[0];
    throw new UserError(`The block list ${path} cannot be read (${cause}). Check the file and plugins.blockLists.`);
  }
  if (text.includes("\0")) throw new UserError(`The block list ${path} is not text. Unpack it, or save it as CSV.`);
  const list = new BlockList(entries);
  // A failed download leaves an error page, which must not pass for a list.
  if (/^\s*</.test(text) || (list.size === 0 && entries.filter(Boolean).length > 0)) {
    throw new UserError(
      `The block list ${path} holds no list of addresses or hosts. Put one on each line, or use CSV with a "url" column.`,
    );
  }
  return list;
}
