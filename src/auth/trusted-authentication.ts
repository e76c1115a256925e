// Takes SPF, DKIM, DMARC and ARC results from the Authentication-Results of one named author, for mail that was
// checked on arrival and is scanned later. It uses no network, and does not load mailauth.
import type { Authentication } from "../detect/context.js";
import { splitHeaderBlock } from "../mail/header-block.js";
import { fromDomainsOf } from "./from-domains.js";
import { isWrittenBy, type MethodResult, parseResults } from "./results-header.js";
import { summarise } from "./summary.js";

/** Undefined if that author wrote no such header. */
export function trustedAuthentication(raw: Buffer, authservId: string): Authentication | undefined {
  const { fields } = splitHeaderBlock(raw);
  const headers = fields
    .filter(({ name }) => name === "authentication-results")
    .map(({ value }) => parseResults(value))
    .filter((header) => isWrittenBy(header, authservId));
  if (headers.length === 0) return undefined;
  // A site may write one header a method. For each, the topmost counts: any below it may be the sender's.
  const results = ["spf", "dkim", "dmarc", "arc"].flatMap((name): MethodResult[] => {
    const byHeader = headers.map((header) => header.results.filter(({ method }) => method === name));
    return byHeader.find((found) => found.length > 0) ?? [];
  });
  return summarise(results, fromDomainsOf(fields));
}
