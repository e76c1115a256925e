// What the gateway knows about a message beyond its bytes. It is looked up there, as detect/ does no I/O.

/** "unknown" is a DNS failure or a check that did not run: neither a pass nor a fail. */
export type CheckResult = "pass" | "fail" | "none" | "unknown";

export interface Authentication {
  readonly spf: CheckResult;
  readonly dkim: CheckResult;
  readonly dmarc: CheckResult;
  readonly arc: CheckResult;
  /** The From domain, if an SPF or DKIM pass is aligned with it, whether or not it publishes DMARC. */
  readonly alignedDomain?: string;
  /** What the From domain asks receivers to do with mail that fails DMARC. */
  readonly dmarcPolicy?: "none" | "quarantine" | "reject";
}

export interface ProtectedName {
  readonly name: string;
  /** Addresses outside the site's domains that this person really uses. */
  readonly addresses: readonly string[];
}

export interface ScanContext {
  readonly authentication?: Authentication;
  /** Whether the From address is authenticated, and the site has dealt with it before. */
  readonly knownSender?: boolean;
  readonly ownDomains?: readonly string[];
  readonly protectedNames?: readonly ProtectedName[];
  /** Set for mail from the site's own accounts: the envelope's recipients, or none if the headers must do. */
  readonly outgoingTo?: readonly string[];
  /** Our click page, so that links to it in a quoted message count as their targets. */
  readonly clickPageUrl?: string;
  /** Set where the site has rules of its own, with the costlier facts that they name. */
  readonly forRules?: Readonly<Record<"text" | "links" | "attachments" | "history", boolean>>;
}

/** The From domain disowns the message. A failure that a trusted forwarder accounts for is "unknown". */
export function isForged({ authentication }: ScanContext): boolean {
  return authentication?.dmarc === "fail";
}

/** Whether the site is known to have dealt with this authenticated sender before. */
export function hasHistory({ knownSender }: ScanContext): boolean {
  return knownSender === true;
}

export function isAuthenticated({ authentication }: ScanContext, from: string): boolean {
  return authentication?.alignedDomain !== undefined && from.endsWith(`@${authentication.alignedDomain}`);
}

/** The checks ran to their end, and nothing vouches for the From domain. Many domains publish no DMARC record. */
export function failsAuthentication(context: ScanContext, from: string): boolean {
  if (!context.authentication || isAuthenticated(context, from)) return false;
  const { spf, dkim, dmarc, arc } = context.authentication;
  return dmarc === "fail" || (arc !== "pass" && spf !== "unknown" && (spf === "fail" || dkim !== "unknown"));
}
