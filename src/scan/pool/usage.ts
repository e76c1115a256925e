// How much memory and processor time another process has used. Only Linux tells (proc_pid_status(5), proc_pid_stat(5)).
import { readFileSync } from "node:fs";

export interface Usage {
  readonly residentBytes: number;
  readonly cpuMs: number;
}

/** The kernel reports in ticks of USER_HZ, which is 100 wherever Node runs. */
const TICK_MS = 10;

export function usageOf(pid: number | undefined): Usage | undefined {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").pop()?.split(" ").slice(11) ?? [];
    const kilobytes = /^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0;
    return { residentBytes: Number(kilobytes) * 1024, cpuMs: (Number(user) + Number(system)) * TICK_MS };
  } catch {
    return undefined;
  }
}
