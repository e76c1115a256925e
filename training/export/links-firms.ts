// Lists the banks, insurers, carriers and large shops of name-suggestion-index, with their sites and their names in all scripts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Firm, keyOf } from "../../src/detect/brands/firms.js";
import { isOpenToAll } from "../../src/detect/brands/ownership.js";
import { siteOf } from "../../src/detect/links/site.js";

const TRADES =
  /^brands\/\w+\/(?:bank|money_transfer|money_lender|payment_\w+|financial\w*|insurance|telecommunication|mobile_phone|parcel_locker|supermarket|department_store|wholesale|electronics|doityourself|chemist)$|\/post_office$/;
const NAME_TAG = /^(?:brand|operator)(?::[a-z]{2}(?:[-_]\w+)?)?$/;
/** Where a firm without a site of its own keeps its page. */
const SOCIAL = /^(?:facebook|instagram|twitter|x|vk|linkedin|archive|wikipedia|google)$/;

interface Item {
  readonly matchNames?: readonly string[];
  readonly tags: Readonly<Record<string, string>>;
}

export function readFirms(folder: string): Firm[] {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, "dist", file), "utf8"));
  const trades: Record<string, { items: Item[] }> = read("json/nsi.min.json").nsi;
  const sites: Record<string, { officialWebsites?: string[] }> = read("wikidata/wikidata.min.json").wikidata;
  const firms = new Map<string, Firm>();
  for (const [trade, { items }] of Object.entries(trades)) {
    if (!TRADES.test(trade)) continue;
    for (const { tags, matchNames = [] } of items) {
      const id = tags["brand:wikidata"] ?? tags["operator:wikidata"] ?? "";
      const hosts = (sites[id]?.officialWebsites ?? []).flatMap((url) => URL.parse(url)?.hostname ?? []);
      const own = hosts.map(siteOf).filter(({ host, name }) => !isOpenToAll(host) && !SOCIAL.test(name));
      const names = Object.entries(tags).flatMap(([tag, name]) => (NAME_TAG.test(tag) ? name : []));
      // Among the other names that mappers use, the Latin ones are often generic: "post office", "credit union".
      const shortNames = matchNames.filter((name) => !/[a-z]/i.test(name));
      const keys = [...(firms.get(id)?.keys ?? []), ...[...names, ...shortNames].flatMap((name) => keyOf(name) ?? [])];
      if (own.length === 0 || keys.length === 0) continue;
      firms.set(id, { domains: [...new Set(own.map(({ domain }) => domain))], keys: [...new Set(keys)] });
    }
  }
  return [...firms.values()];
}
