// Starts each way of using Mailweir with its default settings apart from DNS, and measures messages through it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ANY_PORT, CLI, Gateway } from "../../tests/support/gateway.js";
import { FakeNextHop } from "../../tests/support/next-hop.js";
import { type Cost, costOf, overApi, overMilter, overSmtp, type Send } from "./stream.js";
import { cpuMsOf, cpuMsOfEndedChildren } from "./usage.js";

export const FRONTS = ["milter", "proxy", "API"] as const;
export type Front = (typeof FRONTS)[number];
export type Measure = (messages: readonly Buffer[], earlier?: readonly Buffer[]) => Promise<Cost>;

export interface Time {
  readonly cpuMs: number;
  readonly wallMs: number;
}

export async function withNextHop<T>(work: (hop: FakeNextHop) => Promise<T>): Promise<T> {
  const hop = await FakeNextHop.start();
  return work(hop).finally(() => hop.stop());
}

export function withGateway<T>(
  work: (gateway: Gateway, pids: number[]) => Promise<T>,
  settings: object = {},
): Promise<T> {
  return withNextHop(async (hop) => {
    const listening = { listen: ANY_PORT };
    const gateway = await Gateway.start({
      milter: listening,
      web: listening,
      relay: { to: hop.address },
      ...settings,
    });
    return work(gateway, [gateway.process.pid as number]).finally(() => gateway.stop());
  });
}

/** The gateway is new, and has seen no mail. */
export function withFront<T>(
  front: Front,
  work: (measure: Measure, gateway: Gateway) => Promise<T>,
  settings?: object,
): Promise<T> {
  return withGateway(async (gateway, pids) => {
    const send = await senderTo(front, gateway);
    const result = await work((messages, earlier) => costOf(send, messages, pids, earlier), gateway);
    const unscanned = gateway.log.filter(({ reasons }) => reasons?.includes("not-scanned")).length;
    if (unscanned > 0) console.error(`${front}: ${unscanned} messages passed a limit, and were held unscanned`);
    return result;
  }, settings);
}

async function senderTo(front: Front, gateway: Gateway): Promise<Send> {
  const { milter = "", web = "" } = gateway.addresses;
  if (front === "milter") return overMilter(milter);
  if (front === "proxy") return overSmtp(gateway.port("smtp"));
  return overApi(web, (await gateway.cli("token", "create", "bench", "--scan-only")).stdout.trim());
}

export function startUpTime(): Promise<Time> {
  const started = performance.now();
  return withGateway(async (_, pids) => ({ cpuMs: cpuMsOf(pids), wallMs: performance.now() - started }));
}

/** From the start of the process to its end. */
export async function commandTime(args: readonly string[], input = ""): Promise<Time> {
  const [cpuBefore, started] = [cpuMsOfEndedChildren(), performance.now()];
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ["pipe", "ignore", "inherit"] });
  child.stdin.end(input);
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error(`mailweir ${args[0]} ended with ${code}`);
  return { cpuMs: cpuMsOfEndedChildren() - cpuBefore, wallMs: performance.now() - started };
}

export async function scanTime(messages: readonly Buffer[]): Promise<Time> {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-bench-"));
  for (const [n, raw] of messages.entries()) writeFileSync(join(folder, `${n}.eml`), raw);
  return commandTime(["scan", "--json", folder]).finally(() => rmSync(folder, { recursive: true }));
}
