// Makes a file appear whole or not at all, even if the machine stops halfway.
import { closeSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";

export function sync(path: string): void {
  const descriptor = openSync(path, "r");
  fsyncSync(descriptor);
  closeSync(descriptor);
}

/** `write` fills a file or folder at the path that it is given, which then takes the place of `target`. */
export function writeWhole(target: string, write: (partial: string) => void): void {
  const partial = `${target}.${process.pid}.partial`;
  try {
    write(partial);
    sync(partial);
    renameSync(partial, target);
    sync(dirname(target));
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
