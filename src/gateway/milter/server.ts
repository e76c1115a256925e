// Listens for the mail server on TCP or a Unix socket. On closing, messages under way get their answer first;
// one that is cut off has had none, so the mail server's `milter_default_action` applies to it.
import { once } from "node:events";
import { chmod, lstat, unlink } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { listen } from "../../net/listen.js";
import type { Endpoint } from "../../values.js";
import { Connection } from "./connection.js";
import type { MilterParts } from "./submit.js";

/** The mail server's user gets in by being in the socket's group. */
const SOCKET_MODE = 0o660;
const TICK_MS = 1000;

export interface Milter {
  readonly address: string;
  readonly connections: number;
  close(): Promise<void>;
}

export async function startMilter(endpoint: Endpoint, parts: MilterParts): Promise<Milter> {
  const { config, logger } = parts;
  const open = new Map<Socket, Connection>();
  const server = createServer({ noDelay: true }, (socket) => {
    open.set(socket, new Connection(socket, parts));
    socket.on("close", () => open.delete(socket));
  });
  server.maxConnections = config.limits.connections;
  server.on("drop", () => logger.warn("The milter turned a connection away; raise limits.connections"));

  if ("path" in endpoint) await removeIfStale(endpoint.path);
  const address = await listen(server, endpoint, "milter.listen");
  if ("path" in endpoint) await chmod(endpoint.path, SOCKET_MODE);
  server.on("error", (err) => logger.error({ err }, "The milter could not take a connection"));
  const clock = setInterval(() => {
    for (const connection of open.values()) connection.age(TICK_MS);
  }, TICK_MS);

  return {
    address,
    get connections(): number {
      return open.size;
    },
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const connection of open.values()) connection.drain();
      const deadline = setTimeout(() => {
        for (const socket of open.keys()) socket.destroy();
      }, config.limits.drain);
      await closed;
      clearTimeout(deadline);
      clearInterval(clock);
    },
  };
}

/** A killed process leaves its socket behind. A live socket and any other file stay, and `listen` reports them. */
async function removeIfStale(path: string): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isSocket()) return;
  const probe = connect({ path });
  try {
    await once(probe, "connect");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ECONNREFUSED") await unlink(path).catch(() => {});
  } finally {
    probe.destroy();
  }
}
