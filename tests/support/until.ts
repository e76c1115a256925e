// Waits for something that happens in another process. The deadline only keeps a broken test from hanging.
import { setTimeout as sleep } from "node:timers/promises";

const DEADLINE_MS = 90_000;

/** Gives the first truthy value of `look`. */
export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + DEADLINE_MS; Date.now() < end; await sleep(25)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}
