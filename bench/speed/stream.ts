// Sends a stream of messages to a server, each once and on a connection of its own, and tells what it cost.
import { MilterClient } from "../../tests/support/milter-client.js";
import { sendMail } from "../../tests/support/smtp-client.js";
import { cpuMsOf, megabytesOf } from "./usage.js";

/** Rejects if the message is deferred, as a server that turns work away would look fast. */
export type Send = (raw: Buffer) => Promise<void>;

export interface Cost {
  readonly cpuMs: number;
  readonly perSecond: number;
  readonly medianMs: number;
  readonly p99Ms: number;
  readonly megabytes: number;
}

const CONNECTIONS = 4;
/** Without earlier mail, this share of the messages, rounded up, only warms the server up. */
const WARM_UP_SHARE = 0.1;

export function overMilter(address: string): Send {
  return async (raw) => {
    const client = await MilterClient.connect(address);
    const { answer } = await client.send({ raw });
    client.write(["Q"]);
    client.socket.end();
    if (answer.startsWith("4")) throw new Error(`The milter answered ${answer}`);
  };
}

export function overSmtp(port: number): Send {
  return async (raw) => {
    const reply = await sendMail(port, { raw });
    if (!reply.startsWith("250")) throw new Error(`The SMTP server answered ${reply}`);
  };
}

export function overApi(url: string, token: string): Send {
  return async (raw) => {
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(new URL("/api/v1/scan", url), { method: "POST", headers, body: new Uint8Array(raw) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`The API answered ${text}`);
  };
}

/** `pids` are the server's first processes. `earlier` is sent first, and not timed. */
export async function costOf(
  send: Send,
  messages: readonly Buffer[],
  pids: readonly number[],
  earlier: readonly Buffer[] = [],
): Promise<Cost> {
  const warmUp = earlier.length > 0 ? 0 : Math.ceil(messages.length * WARM_UP_SHARE);
  await waitsFor(send, [...earlier, ...messages.slice(0, warmUp)]);
  const [cpuBefore, started] = [cpuMsOf(pids), performance.now()];
  const waits = await waitsFor(send, messages.slice(warmUp));
  const seconds = (performance.now() - started) / 1000;
  const quantile = (share: number): number => waits[Math.floor(waits.length * share)] ?? Number.NaN;
  return {
    cpuMs: (cpuMsOf(pids) - cpuBefore) / waits.length,
    perSecond: waits.length / seconds,
    medianMs: quantile(0.5),
    p99Ms: quantile(0.99),
    megabytes: megabytesOf(pids),
  };
}

/** In milliseconds, shortest first. */
export async function waitsFor(send: Send, messages: readonly Buffer[]): Promise<number[]> {
  const waits: number[] = [];
  const unsent = messages.values();
  const sendAll = async (): Promise<void> => {
    for (const raw of unsent) {
      const started = performance.now();
      await send(raw);
      waits.push(performance.now() - started);
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sendAll));
  return waits.sort((a, b) => a - b);
}
