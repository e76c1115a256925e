// What a link carries inside it. A known redirector is matched by host and path and is trusted to send the browser
// on. Any other address may only be decoration on a phishing page, so the caller keeps the outer link as well.
import { unescape as unescapePercent } from "node:querystring";

interface Redirector {
  readonly host: RegExp;
  readonly path: RegExp;
  /** The query parameters that hold the target, or a function that is given the first group of `path`. */
  readonly target: readonly string[] | ((captured: string, url: URL) => string);
}

const GOOGLE = /^(?:(?:www|maps|images|adservice)\.)?google\.(?:com|[a-z]{2}|com?\.[a-z]{2})$/;

const REDIRECTORS: readonly Redirector[] = [
  { host: /\.safelinks\.protection\.(?:outlook\.com|office365\.us)$/, path: /^\//, target: ["url"] },
  { host: /^urldefense\.(?:proofpoint\.com|com|us)$/, path: /^\/v1\//, target: ["u"] },
  { host: /^urldefense\.(?:proofpoint\.com|com|us)$/, path: /^\/v2\//, target: proofpointV2 },
  { host: /^urldefense\.(?:proofpoint\.com|com|us)$/, path: /^\/v3\/__/, target: proofpointV3 },
  { host: GOOGLE, path: /^\/url$/, target: ["q", "url"] },
  { host: GOOGLE, path: /^\/amp\/(.+)/, target: amp },
  { host: /\.cdn\.ampproject\.org$/, path: /^\/[cvi]\/(.+)/, target: amp },
  { host: /\.translate\.goog$/, path: /^\//, target: translatedSite },
  { host: /^translate\.google\.com$/, path: /^\/(?:translate|website)$/, target: ["u"] },
  { host: /^(?:www\.googleadservices\.com|(?:\w+\.)?g\.doubleclick\.net)$/, path: /cl(?:ic)?k$/, target: ["adurl"] },
  { host: /^(?:www\.)?youtube\.com$/, path: /^\/redirect$/, target: ["q"] },
  { host: /^(?:www\.)?bing\.com$/, path: /^\/ck\/a$/, target: bing },
  { host: /^(?:l|lm|m|www)\.(?:facebook|messenger)\.com$/, path: /^\/l\.php$/, target: ["u"] },
  { host: /^l\.instagram\.com$/, path: /^\/$/, target: ["u"] },
  { host: /^(?:www\.)?linkedin\.com$/, path: /^\/(?:redir\/redirect|safety\/go)\/?$/, target: ["url"] },
  { host: /^slack-redir\.net$/, path: /^\/link$/, target: ["url"] },
  { host: /^linkprotect\.cudasvc\.com$/, path: /^\/url$/, target: ["a"] },
  { host: /\.trendmicro\.com$/, path: /^\/wis\/clicktime\/v1\/query$/, target: ["url"] },
  { host: /^secure-web\.cisco\.com$/, path: /^\/[^/]+\/(http.+)/, target: unescapePercent },
  { host: /\.awstrack\.me$/, path: /^\/L0\/([^/]+)/, target: unescapePercent },
  { host: /^(?:click|track)\.pstmrk\.it$/, path: /^\/\d[a-z]*\/([^/]+)/, target: postmark },
];

/** The addresses that a known redirector sends the browser to; none for any other link. */
export function redirectTargets(url: URL): string[] {
  const { hostname, pathname } = url;
  for (const { host, path, target } of REDIRECTORS) {
    const match = host.test(hostname) && path.exec(pathname);
    if (!match) continue;
    if (typeof target === "function") return [target(match[1] ?? "", url)];
    return target.flatMap((name) => url.searchParams.getAll(name));
  }
  return [];
}

// "aHR0c" is how "http" begins in base64.
const CARRIED = /[=/?#](?:(https?(?::|%3a|%253a)(?:\/|%2f|%252f))|aHR0c[\w+%-]{10,})/gi;
const MAX_CARRIED = 4;

/** Web addresses in the path, query or fragment of any link: plain, percent-encoded or in base64. */
export function carriedAddresses(href: string): string[] {
  const found: string[] = [];
  CARRIED.lastIndex = 0;
  for (let match = CARRIED.exec(href); match && found.length < MAX_CARRIED; match = CARRIED.exec(href)) {
    const rest = href.slice(match.index + 1);
    const scheme = match[1];
    if (scheme === undefined) {
      found.push(/^[!-~]*/.exec(fromBase64(unescapePercent(match[0].slice(1))))?.[0] ?? "");
      continue;
    }
    const escaped = !scheme.endsWith("/");
    const value = rest.split(match[0][0] === "=" ? "&" : escaped ? /[/?&]/ : "\n", 1)[0] ?? "";
    const once = escaped ? unescapePercent(value) : value;
    found.push(scheme.includes("%25") ? unescapePercent(once) : once);
    CARRIED.lastIndex = match.index + 1 + value.length;
  }
  return found;
}

function fromBase64(text: string): string {
  return Buffer.from(text, "base64").toString();
}

function proofpointV2(_: string, url: URL): string {
  return unescapePercent((url.searchParams.get("u") ?? "").replaceAll("-", "%").replaceAll("_", "/"));
}

const RUN_LENGTHS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** `__URL__;BASE64!`: each * in the URL stands for the next character of BASE64, and **A for the next two, and so on. */
function proofpointV3(_: string, { href }: URL): string {
  const end = href.lastIndexOf("__;");
  if (end < 0) return "";
  const replaced = [...fromBase64(href.slice(end + 3).split("!", 1)[0] ?? "")];
  let next = 0;
  return href.slice(href.indexOf("/v3/__") + 6, end).replace(/\*(?:\*([\w-]))?/g, (_star, run?: string) => {
    const start = next;
    next += run === undefined ? 1 : RUN_LENGTHS.indexOf(run) + 2;
    return replaced.slice(start, next).join("");
  });
}

function amp(captured: string, url: URL): string {
  const address = unescapePercent(captured) + url.search;
  return address.startsWith("s/") ? `https://${address.slice(2)}` : `http://${address}`;
}

/** In the first label a hyphen stands for a dot, and two hyphens for one. */
function translatedSite(_: string, url: URL): string {
  const host = (url.hostname.split(".")[0] ?? "").replace(/--?/g, (hyphens) => (hyphens === "-" ? "." : "-"));
  return `https://${host}${url.pathname}`;
}

function bing(_: string, url: URL): string {
  return fromBase64(url.searchParams.get("u")?.slice("a1".length) ?? "");
}

function postmark(captured: string): string {
  return `https://${unescapePercent(captured).replace(/^https?:\/\//, "")}`;
}
