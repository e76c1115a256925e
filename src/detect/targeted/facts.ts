// What a scan hands on to be held against the site's history, and to teach it.
import type { LinkModel } from "../links/link-model.js";
import type { Case } from "../signals/signal.js";

export interface Facts {
  readonly replyTo: readonly string[];
}

export function factsOf({ message }: Case, _model: LinkModel): Facts {
  return { replyTo: message.replyTo.map(({ address }) => address) };
}
