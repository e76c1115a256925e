// Checks links against block lists in local files, and reads a file again when it changes.
// No state of a file stops mail: its last good list stays in force, and the fault is reported.
import { basename } from "node:path";
import type { CreatePlugin } from "../../src/plugins/api.js";
import { ListFile } from "./list-file.js";

/** Enough to hold a message that is otherwise as ordinary as can be. */
const BLOCKED_WEIGHT = 14;

const create: CreatePlugin<{ files: readonly string[]; dataDir?: string | undefined }> = ({ files, dataDir }) => {
  const watched = files.map((path) => new ListFile(path, dataDir));
  return {
    faults: () => watched.flatMap((file) => file.fault() ?? []),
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
