// Searches the bytes of a folder's files, in another process: closing one of SQLite's here would drop our locks on it.
import { execFileSync } from "node:child_process";

export const filesNaming = (folder: string, trace: RegExp) =>
  execFileSync("sh", ["-c", 'grep -rlaiE "$0" "$1" || [ $? = 1 ]', trace.source, folder]).toString();
