// Runs Debian's Redis on a free loopback port. It keeps nothing on disk, so it comes back from a restart empty.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { freePort } from "./free-port.js";

export async function startRedis() {
  const port = await freePort();
  let server: ChildProcess;
  let ended: Promise<unknown>;
  async function start(): Promise<void> {
    const child = spawn("redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""], { cwd: tmpdir() });
    server = child;
    ended = once(child, "close");
    let said = "";
    await new Promise((resolve, reject) => {
      child.stdout.on("data", (chunk) => {
        said += chunk;
        if (said.includes("Ready to accept")) resolve(undefined);
      });
      ended.then(() => reject(new Error(`Redis did not start: ${said}`)), reject);
    });
  }
  async function stop(): Promise<void> {
    server.kill("SIGKILL");
    await ended;
  }
  await start();
  const keys = (pattern: string): string[] =>
    execFileSync("redis-cli", ["-p", `${port}`, "keys", pattern], { encoding: "utf8" })
      .split("\n")
      .filter(Boolean);
  return { url: `redis://127.0.0.1:${port}`, start, stop, keys, pid: () => server.pid ?? 0 };
}
