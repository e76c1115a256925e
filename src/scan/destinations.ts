// Every place that a web address can lead to, past redirectors and past the click page.
import { clickTarget, unwrapClickLinks } from "../edit/click-link.js";
import { destinationsOf } from "../mail/resolve-link.js";

/** Each wrapping makes a link a third longer, so no link of a length that we sign has more. */
const MAX_WRAPPINGS = 16;

/** Anyone can give a link the shape of ours, so one that is not on `clickPageUrl` counts beside what it carries. */
export function placesOf(url: string, clickPageUrl?: string): string[] {
  let unwrappings = 0;
  const follow = (link: string): string[] =>
    destinationsOf(link).flatMap(({ target }) => {
      const ours = clickPageUrl && clickTarget(target, clickPageUrl);
      const inner = ours || unwrapClickLinks(target);
      const onward = inner !== target && unwrappings++ < MAX_WRAPPINGS ? follow(inner) : [];
      return ours && onward.length > 0 ? onward : [target, ...onward];
    });
  return follow(url);
}
