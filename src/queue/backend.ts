// BullMQ on Redis or on PostgreSQL, behind one pair of constructors. Neither reconnects by itself: link.ts does that,
// in the same way for both.
import { createHash } from "node:crypto";
import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type IQueueBackend,
  type JobProgress,
  type Processor,
  Queue,
  Worker,
  type WorkerOptions,
} from "bullmq";
import pg from "pg";
import type { Store } from "../store/store.js";
import { SECOND_MS } from "../time.js";

const CONNECT_TIMEOUT_MS = 5 * SECOND_MS;
const POOL_CONNECTIONS = 3;
/** A job whose worker has died goes to another once its lock has run out. */
const LOCKING = { lockDuration: 10 * SECOND_MS, stalledInterval: 3 * SECOND_MS, maxStalledCount: 3 };
/** Nothing reads BullMQ's events, and by default it keeps 10,000, each completion with its whole result. */
const FEW_EVENTS = { events: { maxLen: 10 } };
const NAME_DIGITS = 12;

/** Data and results are text, as PostgreSQL's JSON would refuse a NUL or half a surrogate pair from a message. */
export type JobData = { readonly text?: string };
export type AnyQueue = Queue<JobData, string, string, JobData, string, string, IQueueBackend, object>;
export type AnyWorker = Worker<JobData, string, string, IQueueBackend, JobProgress, object>;

export interface Work {
  /** A URL is that of a module, which runs in child processes. */
  readonly processor: Processor<JobData, string> | URL;
  readonly options: Pick<WorkerOptions, "concurrency" | "workerForkOptions">;
}

export interface Backend {
  queue(): AnyQueue;
  worker(work: Work): AnyWorker;
}

/**
 * On closing, BullMQ strips the listeners from its LISTEN client, and then waits for the server. If that is shutting
 * down, its farewell is an error that nothing hears, which would end the process.
 */
class ListenClient extends pg.Client {
  override emit(event: string | symbol, ...details: unknown[]): boolean {
    return (event !== "error" || this.listenerCount(event) > 0) && super.emit(event, ...details);
  }
}

const postgresBackend: typeof createPostgresBackend = (...parameters) => {
  const backend = createPostgresBackend(...parameters);
  // BullMQ has no option for the class of that client.
  Object.assign(backend.connection, { pgModule: { Client: ListenClient } });
  return backend;
};

/** A queue is named after its store, so that two installations on one server never take each other's jobs. */
export async function backendOf(url: string, store: Store, purpose: "jobs" | "sweep"): Promise<Backend> {
  const site = createHash("sha256").update(await store.keys.secret("queue"));
  const name = `mailweir-${site.digest("hex").slice(0, NAME_DIGITS)}-${purpose}`;
  const onRedis = url.startsWith("redis");
  const factory = (onRedis ? createRedisBackend : postgresBackend) as BackendFactory<IQueueBackend, object>;
  const connection = onRedis
    ? { url, connectTimeout: CONNECT_TIMEOUT_MS, retryStrategy: () => null }
    : {
        connectionString: url,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        max: POOL_CONNECTIONS,
        application_name: "mailweir queue",
        migrate: true,
        // The pool listens only to idle connections, and an error that nothing hears ends the process.
        onConnect: (client: NodeJS.EventEmitter) => void client.on("error", () => undefined),
      };
  return {
    queue: () => new Queue(name, { connection, streams: FEW_EVENTS }, factory),
    worker: ({ processor, options }) => new Worker(name, processor, { ...LOCKING, ...options, connection }, factory),
  };
}
