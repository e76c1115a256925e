// Lets the names in the site's directory count as its colleagues', before any of them has sent mail. They are added to
// the records of one message and never stored, so a name is forgotten when it leaves the directory.
import { siteOf } from "../detect/links/site.js";
import { domainOf } from "../mail/address.js";
import { nameKey } from "./keys.js";
import type { Item, Records } from "./record.js";

/** The addresses that go by a name, which is given as its key. */
export type Colleagues = (name: string) => readonly string[];

const MAX_NAMESAKES = 8;
const PREFIX = nameKey("");

/** Only for the names that were looked up, as an outside namesake's own record must stand beside the colleague's. */
export function addColleagues(records: Records, keys: readonly string[], colleagues: Colleagues): void {
  for (const key of keys) {
    const addresses = key.startsWith(PREFIX) ? colleagues(key.slice(PREFIX.length)).slice(0, MAX_NAMESAKES) : [];
    if (addresses.length === 0) continue;
    const listed = addresses.map((address): Item => [`${siteOf(domainOf(address)).domain}\n${address}`, []]);
    const record = records.get(key);
    records.set(key, { ...record, bearers: [...(record?.bearers ?? []), ...listed] });
  }
}
