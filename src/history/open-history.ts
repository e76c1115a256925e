// Opens the history of a store.

import { type ErrorListener, type Store, warnOf } from "../store/store.js";
import type { Colleagues } from "./colleagues.js";
import { History } from "./history.js";
import { HashedKeys } from "./keys.js";

/** To be closed before the store. */
export async function openHistory(
  store: Store,
  onError: ErrorListener = warnOf,
  colleagues?: Colleagues,
): Promise<History> {
  return new History(store.history, new HashedKeys(await store.keys.secret("history")), onError, colleagues);
}
