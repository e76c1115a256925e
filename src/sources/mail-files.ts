// Finds the files that hold mail under the paths that a user names, in the order of their names.
// A path that cannot be listed is still given out, so that reading it reports why.
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const STANDARD_INPUT = "-";

/** What mail programs and desktops keep beside the mail. */
const NOT_MAIL = /^\.|\.msf$|^(?:Thumbs\.db|desktop\.ini|table_of_contents|msgFilterRules\.dat|dovecot[.-].*)$/i;

export function* mailFiles(paths: readonly string[]): Generator<string> {
  for (const path of paths) {
    if (path !== STANDARD_INPUT && statOf(path)?.isDirectory()) yield* filesUnder(path, new Set());
    else yield path;
  }
}

/** Undefined when some of the mail comes through a pipe. */
export function totalBytes(paths: readonly string[]): number | undefined {
  if (paths.includes(STANDARD_INPUT)) return undefined;
  let total = 0;
  for (const file of mailFiles(paths)) total += statOf(file)?.size ?? 0;
  return total;
}

/** Such a file is one message even if it opens like an mbox, and whatever its text says further down. */
export function holdsOneMessage(file: string): boolean {
  return /\.eml$/i.test(file) || /^(?:cur|new)$/.test(basename(dirname(file)));
}

function* filesUnder(folder: string, visited: Set<string>): Generator<string> {
  let entries: Dirent[];
  try {
    const real = realpathSync(folder);
    if (visited.has(real)) return;
    visited.add(real);
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    yield folder;
    return;
  }
  const maildir = isMaildir(folder);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? statOf(path) : entry;
    if (kind?.isDirectory()) {
      // tmp holds deliveries that are not finished. Maildir++ names its folders .Sent, .Junk and so on.
      const skipped = (maildir && entry.name === "tmp") || (entry.name.startsWith(".") && !isMaildir(path));
      if (!skipped) yield* filesUnder(path, visited);
    } else if ((kind?.isFile() ?? true) && !NOT_MAIL.test(entry.name) && (!maildir || holdsOneMessage(entry.name))) {
      yield path;
    }
  }
}

function isMaildir(folder: string): boolean {
  return ["cur", "new"].every((name) => statOf(join(folder, name))?.isDirectory());
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
