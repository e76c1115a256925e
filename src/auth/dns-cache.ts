// DNS for the sender checks. The cache is bounded, equal questions share one query, and a message never waits
// past its deadline. "No such record" is an answer; anything else that goes wrong is a failure.
import { Resolver } from "node:dns/promises";
import { LRUCache } from "lru-cache";

const CACHE_BYTES = 8 * 1024 * 1024;
/** What an entry costs beyond its text. */
const ENTRY_BYTES = 400;
/** Node does not tell the lifetime of TXT and MX records, so all are kept for a time that few zones go below. */
const ANSWER_TTL_MS = 5 * 60_000;
const NO_RECORD_TTL_MS = 60_000;
/** Long enough that a burst of mail does not wait for one dead server again and again. */
const FAILURE_TTL_MS = 5000;
const TRIES = 2;

/** In the shape that mailauth takes: resolves to the records, or rejects with an error that has a DNS `code`. */
export type Lookup = (name: string, type: string) => Promise<string[] | string[][]>;

type Answer = { readonly records: string[] | string[][] } | { readonly code: string };

export function isNoRecord(code: unknown): boolean {
  return code === "ENOTFOUND" || code === "ENODATA";
}

export class DnsCache {
  readonly #resolver: Resolver;
  readonly #timeoutMs: number;
  readonly #answers = new LRUCache<string, Answer>({ maxSize: CACHE_BYTES, ttl: ANSWER_TTL_MS });
  readonly #pending = new Map<string, Promise<Answer>>();

  /** Without servers, the system's are asked. */
  constructor(servers: readonly string[], timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#resolver = new Resolver({ timeout: Math.ceil(timeoutMs / TRIES), tries: TRIES });
    if (servers.length > 0) this.#resolver.setServers(servers);
  }

  /** Runs checks whose lookups share one deadline. Past it, only what is cached is answered. */
  async withDeadline<T>(checks: (lookup: Lookup) => Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    let late = false;
    const deadline = new Promise<Answer>((resolve) => {
      timer = setTimeout(() => {
        late = true;
        resolve({ code: "ETIMEOUT" });
      }, this.#timeoutMs);
    });
    try {
      return await checks(async (name, type) => {
        const key = `${type} ${name.toLowerCase()}`;
        const answer =
          this.#answers.get(key) ?? (await (late ? deadline : Promise.race([this.#ask(key, name, type), deadline])));
        if ("code" in answer) throw Object.assign(new Error(`DNS answered ${answer.code}`), answer);
        return [...answer.records] as string[] | string[][];
      });
    } finally {
      clearTimeout(timer);
    }
  }

  #ask(key: string, name: string, type: string): Promise<Answer> {
    let pending = this.#pending.get(key);
    if (!pending) {
      pending = this.#query(name, type).then((answer) => {
        const ttl = "records" in answer ? ANSWER_TTL_MS : isNoRecord(answer.code) ? NO_RECORD_TTL_MS : FAILURE_TTL_MS;
        this.#answers.set(key, answer, { ttl, size: ENTRY_BYTES + key.length + JSON.stringify(answer).length });
        this.#pending.delete(key);
        return answer;
      });
      this.#pending.set(key, pending);
    }
    return pending;
  }

  async #query(name: string, type: string): Promise<Answer> {
    // A name that cannot exist has no record. Were it a failure, a forger could turn "fail" into "unknown" with it.
    if (name.length > 253 || !/^(?:[\w+=-]{1,63}\.)*[\w-]{1,63}\.?$/.test(name)) return { code: "ENOTFOUND" };
    try {
      return { records: (await this.#resolver.resolve(name, type)) as string[] | string[][] };
    } catch (error) {
      const { code = "ESERVFAIL" } = error as NodeJS.ErrnoException;
      return { code: code === "EBADNAME" ? "ENOTFOUND" : code };
    }
  }
}
