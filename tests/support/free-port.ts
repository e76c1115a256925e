// A loopback port that stays a test's own while nothing listens on it: before a server starts, or while it restarts.
// It lies below the range from which the system serves port 0 and outgoing connections, so no stranger is handed it.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

const FIRST_PORT = 15_000;
const PORTS = 15_000;

export async function freePort(): Promise<number> {
  for (let tried = 0; tried < PORTS; tried++) {
    const port = FIRST_PORT + ((process.pid * 100 + tried) % PORTS);
    if ((await reserve(port)) && (await isUnused(port))) return port;
  }
  throw new Error("No port is free");
}

/** The UDP port of the same number keeps other tests away, until this process ends. */
async function reserve(port: number): Promise<boolean> {
  const socket = createSocket("udp4").bind(port, "127.0.0.1").unref();
  const isOurs = await once(socket, "listening").catch(() => void socket.close());
  return isOurs !== undefined;
}

async function isUnused(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  if (!(await once(server, "listening").catch(() => false))) return false;
  await once(server.close(), "close");
  return true;
}
