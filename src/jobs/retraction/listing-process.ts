// Looks through the log for delivered links that a block list names, and answers with that mail. A long list takes
// seconds to read, for which the gateway's own process would serve no mail.
import type { Config } from "../../config/schema.js";
import { Policy } from "../../live-policy/live-policy.js";
import { loadPlugins } from "../../plugins/load-plugins.js";
import { type Delivered, deliveredAfter } from "../../store/delivered-links.js";
import { firstIdAt } from "../../store/ids.js";
import { openStore } from "../../store/store.js";
import { blockedPart } from "./blocked-links.js";

export interface ListingOrder {
  readonly config: Config;
  readonly since: number;
}

process.once("disconnect", () => process.exit());
process.once("message", async ({ config, since }: ListingOrder) => {
  const store = await openStore(config);
  const policy = new Policy(config, store);
  await policy.refreshStored();
  const plugins = await loadPlugins(config.plugins);
  const found: Delivered[] = [];
  for (
    let page = await deliveredAfter(store.db, firstIdAt(since));
    page;
    page = await deliveredAfter(store.db, page.last)
  )
    found.push(...page.messages.flatMap((message) => blockedPart(message, plugins, policy)));
  await store.close();
  process.send?.(found);
});
