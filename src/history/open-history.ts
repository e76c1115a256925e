// Opens the history of a store.
import { type ErrorListener, type Store, warnOf } from "../store/store.js";
import { History } from "./history.js";
import { HashedKeys } from "./keys.js";

/** To be closed before the store. */
export async function openHistory(store: Store, onError: ErrorListener = warnOf): Promise<History> {
  return new History(store.history, new HashedKeys(await store.keys.secret("history")), onError);
}
