// A file system in memory for the gateway's data, so that filling it harms nothing else.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export class SmallDisk {
  readonly folder = mkdtempSync(join(tmpdir(), "mailweir-disk-"));
  readonly #filler = join(this.folder, "filler");

  constructor(private readonly bytes: number) {
    execFileSync("mount", ["-t", "tmpfs", "-o", `size=${bytes}`, "tmpfs", this.folder]);
  }

  async fill(): Promise<void> {
    const error = await appendFile(this.#filler, Buffer.alloc(this.bytes + 1)).catch((cause) => cause);
    if (error?.code !== "ENOSPC") throw new Error("The disk did not fill", { cause: error });
  }

  free(): void {
    rmSync(this.#filler, { force: true });
  }

  remove(): void {
    execFileSync("umount", ["--lazy", this.folder]);
    rmdirSync(this.folder);
  }
}
