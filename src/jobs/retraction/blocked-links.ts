// Holds delivered mail against the block lists as they are now.
import type { Policy } from "../../live-policy/live-policy.js";
import { destinationsOf } from "../../mail/resolve-link.js";
import type { Plugins } from "../../plugins/load-plugins.js";
import type { Delivered } from "../../store/delivered-links.js";

/** With only the links that are blocked, the recipients for whom they are, and the clicks on them. */
export function blockedPart(message: Delivered, plugins: Plugins, policy: Policy): Delivered[] {
  // The log may have kept only the origin of a link, while a click has all of it.
  const written = new Set([...message.links, ...message.clicks.map(({ target }) => target)]);
  const blocked = [...written].flatMap((url) => {
    const ends = destinationsOf(url).map(({ target }) => ({ url, target }));
    const onFile = ends.some(({ target }) => plugins.inspectUrl(target).some(({ code }) => code === "blocked-link"));
    const recipients = onFile ? message.recipients : policy.blockedFor(ends, message.recipients);
    return recipients.length > 0 ? { url, recipients } : [];
  });
  if (blocked.length === 0) return [];
  const links = blocked.map(({ url }) => url);
  const recipients = [...new Set(blocked.flatMap((link) => link.recipients))];
  return [{ ...message, recipients, links, clicks: message.clicks.filter(({ target }) => links.includes(target)) }];
}
