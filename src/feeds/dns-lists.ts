// Asks the DNS block lists about domains. A list that refuses, is silent or lists everything names nothing, and is
// left alone for a while, so that mail does not wait for it.
import { DnsCache, isNoRecord, type Lookup } from "../auth/dns-cache.js";
import type { DnsSettings } from "../config/sections/dns.js";
import { MINUTE_MS } from "../time.js";
import { type DnsList, dnsListAt, type Listing, type Meaning, meaningOf } from "./dns-codes.js";

const REST_MS = MINUTE_MS;
/** Messages in a row for which a list gives no answer at all, before it rests. */
const SILENCES = 3;

export interface Listed {
  readonly domain: string;
  readonly list: string;
  readonly listing: Listing;
}

interface Watched extends DnsList {
  silences: number;
  restsUntil: number;
}

type Answer = Meaning | "silent";

async function ask(list: DnsList, domain: string, lookup: Lookup): Promise<Answer> {
  try {
    return meaningOf(list, (await lookup(`${domain}.${list.zone}`, "A")) as string[]);
  } catch (error) {
    return isNoRecord((error as NodeJS.ErrnoException).code) ? "unlisted" : "silent";
  }
}

const isListing = (answer: Answer | undefined): answer is Listing =>
  typeof answer === "string" && answer !== "unlisted" && answer !== "silent";

/** RFC 5782 5: no list names "invalid". One that has been given up may answer every query as a listing. */
async function refusalAmong(list: DnsList, answers: readonly Answer[], lookup: Lookup): Promise<string | undefined> {
  const refused = answers.find((answer) => typeof answer === "object");
  if (refused) return refused.refusal;
  return answers.some(isListing) && isListing(await ask(list, "invalid", lookup)) ? "it lists every name" : undefined;
}

const SILENCE = "it does not answer";
const faultText = (list: DnsList, cause: string): string => `The DNS block list ${list.name} is of no use (${cause}).`;

export class DnsLists {
  readonly #dns: DnsCache;
  readonly #lists: Watched[];
  readonly #faults = new Set<string>();

  constructor({ blockLists, servers, timeout }: DnsSettings) {
    this.#dns = new DnsCache(servers, timeout);
    this.#lists = [...new Set(blockLists)].map((zone) => ({ ...dnsListAt(zone), silences: 0, restsUntil: 0 }));
  }

  /** In the order of `domains` for each list. It ends within the DNS deadline, and never rejects. */
  async listed(domains: readonly string[]): Promise<Listed[]> {
    const awake = this.#lists.filter(({ restsUntil }) => performance.now() >= restsUntil);
    if (domains.length === 0 || awake.length === 0) return [];
    const all = this.#dns.withDeadline((lookup) => Promise.all(awake.map((list) => this.#on(list, domains, lookup))));
    return (await all).flat();
  }

  async #on(list: Watched, domains: readonly string[], lookup: Lookup): Promise<Listed[]> {
    const answers = await Promise.all(domains.map((domain) => ask(list, domain, lookup)));
    list.silences = answers.every((answer) => answer === "silent") ? list.silences + 1 : 0;
    const cause = list.silences >= SILENCES ? SILENCE : await refusalAmong(list, answers, lookup);
    if (cause) {
      list.restsUntil = performance.now() + REST_MS;
      this.#faults.add(faultText(list, cause));
      return [];
    }
    return domains.flatMap((domain, index) => {
      const listing = answers[index];
      return isListing(listing) ? { domain, list: list.name, listing } : [];
    });
  }

  /** Asks each list for the domain that it always names. */
  probe(): Promise<{ name: string; fault: string | undefined }[]> {
    return this.#dns.withDeadline((lookup) =>
      Promise.all(
        this.#lists.map(async (list) => {
          const answer = await ask(list, list.testPoint, lookup);
          const unlisted = answer === "unlisted" ? `it does not list its test entry, ${list.testPoint}` : undefined;
          const cause = answer === "silent" ? SILENCE : ((await refusalAmong(list, [answer], lookup)) ?? unlisted);
          return { name: list.name, fault: cause && faultText(list, cause) };
        }),
      ),
    );
  }

  /** What the administrators should hear of, since the last call. */
  takeFaults(): string[] {
    const faults = [...this.#faults];
    this.#faults.clear();
    return faults;
  }
}
