// Links that open a file share on another machine. Windows signs in there unasked, and runs what it finds
// without the checks that a download gets.
import { unescape as unescapePercent } from "node:querystring";

/** `file:///c:/` is on the reader's own disk, and with two slashes or more than three a host follows (RFC 8089 E.3). */
const SHARE = /^(?:(?:file|smb):(?:[/\\]{2}|[/\\]{4,9})|\\\\)([^/\\@]+)((?:@\w+){0,2})([/\\].*)?$/is;
/** Explorer shows such a search as if the files that it finds were the reader's own. */
const SEARCH = /^search(?:-ms)?:.*?\bcrumb=location:([^&]+)/is;

/** The web address that Windows tries for a share (WebDAV); none for a server that only has a name in the office. */
export function fileShareOf(url: string): string | undefined {
  if (url.startsWith("http")) return undefined;
  const written = unescapePercent(url.replace(/[\t\r\n]/g, ""));
  const [, host = "", options = "", path = ""] = SHARE.exec(SEARCH.exec(written)?.[1] ?? written) ?? [];
  const port = /@(\d+)/.exec(options)?.[1] ?? "";
  const share = URL.parse(`${/@ssl/i.test(options) ? "https" : "http"}://${host}${port && `:${port}`}${path}`);
  return share && /[.:]/.test(share.hostname) && !/\.(?:local|lan|internal|corp)$/.test(share.hostname)
    ? share.href
    : undefined;
}
