// Reads a download as the scanners will, and prints its number of entries or its fault.
// A long list takes seconds, for which the gateway's own process would serve no mail.
import { readFileSync } from "node:fs";
import { listIn } from "../../plugins/block-list/list-file.js";

function count(bytes: Buffer): { entries: number } | { fault: string } {
  if (/^\s*$/.test(bytes.toString("latin1"))) return { fault: "it is empty; a list without entries needs a # comment" };
  try {
    return { entries: listIn(bytes).size };
  } catch (error) {
    return { fault: error instanceof SyntaxError ? "its JSON is broken" : (error as Error).message };
  }
}

process.stdout.write(JSON.stringify(count(readFileSync(process.argv[2] ?? ""))));
