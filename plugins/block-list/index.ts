// Checks links against block lists in local files, and reads a file again when it changes.
// No state of a file stops mail: its last good list stays in force, and the fault is reported.
import { existsSync } from "node:fs";
import type { CreatePlugin } from "../../src/plugins/api.js";
import { ListFile } from "./list-file.js";

/** Enough to hold a message that is otherwise as ordinary as can be. */
export const BLOCKED_WEIGHT = 14;

interface Options {
  /** A file with a `url` is that feed's last good download. */
  readonly files: readonly { readonly name: string; readonly path: string; readonly url?: string }[];
  readonly dataDir?: string | undefined;
}

const create: CreatePlugin<Options> = ({ files, dataDir }) => {
  for (const { name, path, url } of files) {
    if (url && !existsSync(path))
      process.emitWarning(`The block list ${name} has not been downloaded by a gateway yet.`);
  }
  const watched = files.map(({ name, path, url }) => ({ name, file: new ListFile(path, dataDir, url !== undefined) }));
  return {
    faults: () => watched.flatMap(({ file }) => file.fault() ?? []),
    inspectUrl(target) {
      const url = new URL(target);
      const list = watched.find(({ file }) => file.current().blocks(url));
      return (
        list && {
          code: "blocked-link",
          evidence: { host: url.hostname, list: list.name },
          weight: BLOCKED_WEIGHT,
        }
      );
    },
  };
};
export default create;
