// What a check of `doctor` is given, and what it gives back. Whatever is not in order comes with its fix.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../../config/schema.js";
import { UserError } from "../../user-error.js";
import type { Endpoint, TcpEndpoint } from "../../values.js";
import { SMTP_PORT, scriptBeside, USUAL_CONFIG_FILE } from "../places.js";
import type { Postfix } from "../postfix.js";
import { shellWord } from "../postfix-commands.js";

export interface SiteUnderCheck {
  readonly config: Config;
  readonly configFile?: string | undefined;
  /** Undefined if it runs on another machine. */
  readonly postfix: Postfix | undefined;
  /** Where mail from outside arrives. */
  readonly entrance: TcpEndpoint;
  readonly recipient: string | undefined;
  readonly waitMs: number;
}

export interface Finding {
  /** "off" is a part that this site does not use, or that cannot be seen from here. */
  readonly status: "ok" | "off" | "warn" | "FAIL";
  readonly text: string;
  readonly fix?: string;
}

export type Check = (site: SiteUnderCheck) => Finding | Finding[] | Promise<Finding | Finding[]>;

export const ok = (text: string): Finding => ({ status: "ok", text });
export const off = (text: string): Finding => ({ status: "off", text });
export const warn = (text: string, fix: string): Finding => ({ status: "warn", text, fix });
export const fail = (text: string, fix: string): Finding => ({ status: "FAIL", text, fix });

/** The commands that bring the configuration and Postfix's lines up to date. */
export function runSetup({ configFile = USUAL_CONFIG_FILE, entrance: { port } }: SiteUnderCheck): string {
  const file = resolve(configFile);
  const init = [
    "mailweir init --update",
    ...(file === USUAL_CONFIG_FILE ? [] : ["--config", shellWord(file)]),
    ...(port === SMTP_PORT ? [] : ["--port", port]),
  ];
  return `as root, run: ${init.join(" ")} && sh ${shellWord(scriptBeside(file))} && systemctl restart mailweir`;
}

const LOOK_EVERY_MS = 200;

/** A UserError names its own fix. */
export async function findingsOf(check: Check, site: SiteUnderCheck): Promise<Finding[]> {
  try {
    return [await check(site)].flat();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ status: "FAIL", text: error.message }];
  }
}

/** Gives what `look` finds in that time, if anything. */
export async function within<T>(ms: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
  const deadline = performance.now() + ms;
  for (; ; await sleep(LOOK_EVERY_MS)) {
    const found = await look();
    if (found || performance.now() > deadline) return found;
  }
}

/** A listener on all addresses is reached on loopback. */
export function reachable<E extends Endpoint>(endpoint: E): E {
  return "host" in endpoint && ["0.0.0.0", "::"].includes(endpoint.host)
    ? { ...endpoint, host: "127.0.0.1" }
    : endpoint;
}

/** The innermost, which says what happened rather than what the sender is told. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? causeOf(error.cause) : error.message || String((error as NodeJS.ErrnoException).code);
}
