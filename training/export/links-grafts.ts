// The lists hold next to no trackers, account pages or webmail of small firms, and the real mail comes from a few
// hundred large senders. Putting such subdomains and paths on ordinary sites teaches that those have them too.
import { crc32 } from "node:zlib";
import { splitUrl } from "../../src/detect/links/url-parts.js";
import { type Example, foldOf, ownerOf } from "./links-examples.js";

const GRAFTS_PER_MAIL_HOST = 6;
/** One listed site in this many also gets an everyday subdomain and path. */
const EVERYDAY_SHARE = 40;

const EVERYDAY_SUBDOMAINS = `mail webmail owa portal login sso auth id account accounts my app secure support help
  billing pay shop booking members clients cloud intranet vpn remote kunden mein espace-client clientes
  click links email e news go t trk url1234 em5678`.split(/\s+/);
const EVERYDAY_PATHS = `login signin account account/login my-account wp-login.php login.php auth/login users/sign_in
  password/reset portal owa/auth/logon.aspx checkout invoices/1042 unsubscribe contact.php index.php`.split(/\s+/);

type Graft = Omit<Example, "place">;

function pick<Item>(items: readonly Item[], seed: string): Item | undefined {
  return items[crc32(seed) % items.length];
}

function graftOn(stock: Example, subdomain: string | undefined, rest: string | undefined): Graft {
  const host = [subdomain, ownerOf(stock.place)].filter(Boolean).join(".");
  return { target: `https://${host}/${rest ?? ""}`, phishing: false, source: stock.source, kind: "grafted" };
}

/** A graft belongs to the source and fold of its site. A mail link only goes to a site of its own fold. */
export function graftsOf(examples: readonly Example[]): Graft[] {
  const sites = new Map<string, Example>();
  const mailHosts = new Map<string, Example[]>();
  for (const example of examples) {
    const { isTenant, site, services } = example.place;
    if (example.phishing || isTenant || site.isIp || services !== 0) continue;
    if (example.kind === "listed") sites.set(ownerOf(example.place), example);
    else if (example.source !== "personal-mail" && splitUrl(example.target).rest !== "") {
      mailHosts.set(site.host, [...(mailHosts.get(site.host) ?? []).slice(1 - GRAFTS_PER_MAIL_HOST), example]);
    }
  }

  const grafts: Graft[] = [];
  const unranked = new Map<number, Example[]>();
  for (const [index, stock] of [...sites.values()].entries()) {
    const fold = foldOf(stock.place);
    if (!unranked.has(fold)) unranked.set(fold, []);
    if (stock.place.popularity === 0) unranked.get(fold)?.push(stock);
    if (index % EVERYDAY_SHARE !== 0) continue;
    const [subdomain, path] = [pick(EVERYDAY_SUBDOMAINS, stock.target), pick(EVERYDAY_PATHS, stock.target)];
    grafts.push(graftOn(stock, subdomain, ""), graftOn(stock, subdomain, path), graftOn(stock, "", path));
  }
  for (const links of mailHosts.values()) {
    // Generated mail repeats a few templates on a thousand hosts, so each counts once.
    for (let count = 0; count < (links[0]?.kind === "mail" ? GRAFTS_PER_MAIL_HOST : 1); count++) {
      const { target, place } = links[count % links.length] as Example;
      const stock = pick(unranked.get(foldOf(place)) ?? [], `${count}${target}`);
      if (stock) grafts.push(graftOn(stock, place.subdomain, splitUrl(target).rest));
    }
  }
  return grafts;
}
