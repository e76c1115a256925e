// Row IDs that sort by time and need no counter in the database, so that any number of nodes can make them.
// An ID is 9 base-32 digits of epoch milliseconds, then 11 that are random but rise within one millisecond.
import { randomInt } from "node:crypto";

const TIME_DIGITS = 9;
let last = { at: 0, sequence: 0 };

const digits = (value: number, length: number): string => value.toString(32).padStart(length, "0");

export function newId(at: number = Date.now()): string {
  last = { at, sequence: at === last.at ? last.sequence + 1 : randomInt(2 ** 24) };
  return firstIdAt(at) + digits(last.sequence, 5) + digits(randomInt(2 ** 30), 6);
}

/** Sorts before every ID made at or after that time, and after all earlier ones. */
export function firstIdAt(at: number): string {
  return digits(Math.max(0, Math.floor(at)), TIME_DIGITS);
}

export function timeOf(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 32);
}
