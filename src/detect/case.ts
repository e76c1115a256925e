// Has the three judges look at a message: its links, its wording and its sender.

import { domainOf } from "../mail/address.js";
import type { Message } from "../mail/message.js";
import type { ScanContext } from "./context.js";
import type { LinkModel } from "./links/link-model.js";
import { siteOf } from "./links/site.js";
import { splitUrl } from "./links/url-parts.js";
import type { Case, Host } from "./signals/signal.js";
import { sortLinks } from "./whose-links.js";
import { judgeTexts } from "./wording/documents.js";
import type { WordingModel } from "./wording/wording-model.js";

/** In log-odds. Beside such a link, the wording model looks harder for a lure in a harmless text. */
const RISKY_LINK = 1.5;

export interface Judges {
  readonly links: LinkModel;
  readonly wording: WordingModel;
}

export async function buildCase(message: Message, context: ScanContext, judges: Judges): Promise<Case> {
  const hostOf = (name: string): Host => ({ site: siteOf(name), reputation: judges.links.reputation(name) });
  const links = message.links.map((link) => {
    const { site, reputation } = hostOf(splitUrl(link.target).host);
    return { link, site, reputation, logOdds: judges.links.score(link.target, context.ownDomains) };
  });
  const texts = await judgeTexts(
    judges.wording,
    message,
    links.some(({ logOdds }) => logOdds > RISKY_LINK),
  );
  const sender = hostOf(domainOf(message.from.address));
  return { message, context, ...texts, sender, links, ...sortLinks(links, sender, context) };
}
