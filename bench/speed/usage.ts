// What a server costs: the processor time and memory of its processes and all their descendants, read from /proc.
import { readdirSync, readFileSync } from "node:fs";

/** The kernel reports in ticks of USER_HZ, which is 100 wherever Node runs. */
const TICK_MS = 10;

/** A process or thread can end between a listing and the reading. */
function textOf(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function familyOf(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => textOf(`/proc/${pid}/task/${task}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(familyOf)];
}

/** User and system time of the process, then of its children that have ended. */
function timesOf(pid: number): number[] {
  const fields = textOf(`/proc/${pid}/stat`).split(") ").pop()?.split(" ") ?? [];
  return fields.slice(11, 15).map((ticks) => Number(ticks) * TICK_MS);
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function cpuMsOf(roots: readonly number[]): number {
  return sum(roots.flatMap(familyOf).flatMap(timesOf));
}

export function cpuMsOfEndedChildren(): number {
  return sum(timesOf(process.pid).slice(2));
}

/** The proportional set size, which counts shared pages once. */
export function megabytesOf(roots: readonly number[]): number {
  const sizeOf = (pid: number): number => Number(/^Pss: *(\d+)/m.exec(textOf(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0);
  return sum(roots.flatMap(familyOf).map(sizeOf)) / 1024;
}
