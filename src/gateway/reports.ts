// Takes mail that the site's own users send to the report address. Only a sign-in or a network of the site makes a
// sender one of them; anyone else's mail to that address is ordinary mail.
import type { Config } from "../config/schema.js";
import type { Services } from "../jobs/services.js";
import type { Envelope } from "../mail/envelope.js";
import { inNetworks } from "../net/networks.js";
import { readForward } from "../review/reports/forward.js";
import { Reporting, reporterNamed } from "../review/reports/reporting.js";
import type { Scanner } from "../scan/scanner.js";
import type { Provenance } from "./provenance.js";

/** A forward of more is delivered to the address as it is. */
const MAX_ATTACHED = 50;

interface Parts {
  readonly config: Config;
  readonly services: Services;
  readonly provenance: Provenance;
  readonly scanner: Pick<Scanner, "scan">;
}

/** True once the report is on disk, if it has no other recipient and so need not be passed on. */
export async function takeReport(envelope: Envelope, raw: Buffer, parts: Parts): Promise<boolean> {
  const { config, services, provenance, scanner } = parts;
  const { sender, recipients, client, saslUser } = envelope;
  const { ownership } = services.policy;
  const isDesk = (recipient: string): boolean => ownership.mailboxOf(recipient) === config.reportAddress;
  // The null sender is a bounce or an automatic answer.
  if (!config.reportAddress || sender === "" || raw.length === 0 || !recipients.some(isDesk)) return false;
  const isInside = !provenance.isRelayed(envelope) && inNetworks(config.ownNetworks)(client?.address ?? "");
  if (!isInside && !provenance.isOutgoing(envelope)) return false;
  // Who signed in counts for more than the sender that they wrote.
  const signedIn = saslUser && saslUser !== "unknown" ? reporterNamed(services, saslUser) : undefined;
  const reporter = signedIn ?? reporterNamed(services, sender);
  if (!reporter) return false;
  const forward = readForward(raw);
  if (forward.attached.length > MAX_ATTACHED) return false;
  await new Reporting(services, scanner).takeForward({ holder: reporter, client: client?.address ?? "" }, raw, forward);
  return recipients.every(isDesk);
}
