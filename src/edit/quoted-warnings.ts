// A reply or forward quotes our tag, banner and click links. This takes them out before the message is judged, so
// that they add no risk. Only our own fixed words are dropped, so nothing can hide in an imitation of them.
import { LinkList } from "../mail/links/link-list.js";
import type { Link, Message } from "../mail/message.js";
import { destinationsOf } from "../mail/resolve-link.js";
import { withoutBanners } from "./banner-words.js";
import { clickTarget, unwrapClickLinks } from "./click-link.js";
import { withoutTags } from "./subject-tag.js";

/** Each wrapping makes a link a third longer, so no link of a length that we sign has more. */
const MAX_WRAPPINGS = 16;

/** Only links to `clickPageUrl` are unwrapped: anyone can give a link on another site the shape of ours. */
export function withoutQuotedWarnings(message: Message, clickPageUrl?: string): Message {
  const links = clickPageUrl ? restoreLinks(message.links, clickPageUrl) : message.links;
  const elsewhere = (): string =>
    [message.subject, message.from.name, message.from.address, ...links.map(({ target }) => target)].join("\n");
  const restore = (text: string): string =>
    withoutBanners(clickPageUrl ? unwrapClickLinks(text, clickPageUrl) : text, elsewhere);
  return {
    ...message,
    subject: withoutTags(message.subject),
    text: restore(message.text),
    hiddenText: restore(message.hiddenText),
    alternativeText: restore(message.alternativeText),
    links,
  };
}

function restoreLinks(links: readonly Link[], clickPageUrl: string): readonly Link[] {
  if (!links.some(({ target }) => clickTarget(target, clickPageUrl))) return links;
  // A target may be a click link in its turn.
  const restore = (link: Link, depth: number): Link[] => {
    const url = depth < MAX_WRAPPINGS && clickTarget(link.target, clickPageUrl);
    const destinations = url ? destinationsOf(url) : [];
    if (destinations.length === 0) return [link];
    const text = unwrapClickLinks(link.text, clickPageUrl);
    // A click link that only rides in another link keeps its `carriedBy`.
    return destinations.flatMap((destination) => restore({ ...link, ...destination, text }, depth + 1));
  };
  return new LinkList(links.flatMap((link) => restore(link, 0))).links;
}
