// Completes the flags of `init` by asking, where there is a terminal. A wrong answer is asked for again.
import { createInterface, type Interface } from "node:readline/promises";
import { z } from "zod";
import { domainOf } from "../mail/address.js";
import { mailAddress } from "../policy/address.js";
import { UserError } from "../user-error.js";
import { domainName } from "../values.js";
import { PLACES, type Place } from "./places.js";

export interface Answers {
  readonly admin: string;
  readonly domains: readonly string[];
  readonly place: Place;
}
export type AnswerFlags = { readonly [K in keyof Answers]?: string };

interface Question<T> {
  readonly text: string;
  readonly schema: z.ZodType<T, string>;
  readonly usual?: string;
}

const domainList = z
  .string()
  .transform((text): (string | number)[] => text.split(/[\s,;]+/).filter(Boolean))
  .pipe(z.array(domainName).min(1, 'write a domain such as "example.org"'));

const place = z
  .string()
  .transform((text) => text.toLowerCase().replace(/[_ ]/, "-"))
  .pipe(z.enum(PLACES, `write one of ${PLACES.join(", ")}`));

/** With --admin, nothing is asked, so that a script behaves the same on a terminal. */
function terminalFor(flags: AnswerFlags): Interface | undefined {
  const asks = flags.admin === undefined && process.stdin.isTTY;
  return asks ? createInterface({ input: process.stdin, output: process.stdout }) : undefined;
}

/** No, unless someone is there to say yes. */
export async function agrees(flags: AnswerFlags, question: string): Promise<boolean> {
  const terminal = terminalFor(flags);
  const typed = await terminal?.question(`${question} [y/N]: `).catch(() => "");
  terminal?.close();
  return /^y(es)?$/i.test(typed?.trim() ?? "");
}

export async function answersFor(flags: AnswerFlags): Promise<Answers> {
  const terminal = terminalFor(flags);

  async function answer<T>(name: keyof Answers, { text, schema, usual }: Question<T>): Promise<T> {
    for (;;) {
      const asked = flags[name] === undefined ? terminal : undefined;
      const typed = asked ? await asked.question(`${text}${usual ? ` [${usual}]` : ""}: `).catch(cancel) : flags[name];
      const written = typed?.trim() || usual;
      if (written === undefined && !asked) throw new UserError(`${text} is missing; give it with --${name}`);
      const { success, data, error } = schema.safeParse(written ?? "");
      if (success) return data;
      const fault = `cannot be ${JSON.stringify(written ?? "")}; ${error.issues[0]?.message}`;
      if (!asked) throw new UserError(`--${name} ${fault}`);
      process.stdout.write(`That ${fault}.\n`);
    }
  }

  try {
    const admin = await answer("admin", { text: "The administrator's mail address", schema: mailAddress });
    return {
      admin,
      domains: await answer("domains", { text: "Your mail domains", schema: domainList, usual: domainOf(admin) }),
      place: await answer("place", { text: `Mailweir's place (${PLACES.join(", ")})`, schema: place, usual: "milter" }),
    };
  } finally {
    terminal?.close();
  }
}

function cancel(): never {
  throw new UserError("cancelled; nothing was written");
}
