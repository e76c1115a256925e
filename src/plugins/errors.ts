// The ways in which reading a file can end early, each with its own consequence.
import type { UnreadCause } from "../detect/evidence/files.js";

/** The file in hand is reported as not read. */
export class NotReadError extends Error {
  override readonly name = "NotReadError";

  constructor(readonly why: UnreadCause) {
    super(`the file was not read (${why})`);
  }
}

/** A fault of the installation, such as a library that does not load. It says nothing about the message. */
export class PluginFault extends Error {
  override readonly name = "PluginFault";

  constructor(what: string, cause: unknown) {
    const lines = String(cause instanceof Error ? cause.message : cause).split("\n", 2);
    super(`${what} (${lines.join(" ").trim()})`, { cause });
  }
}

/** The message costs more than a quick scan may spend, and is to be scanned again in the lane for costly work. */
export class TooCostly extends Error {
  override readonly name = "TooCostly";
}
