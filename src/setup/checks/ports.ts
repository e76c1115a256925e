// Checks that Mailweir listens, and that the proxy's next hop answers and is fit for it.
import { once } from "node:events";
import { connect } from "node:net";
import type { Config } from "../../config/schema.js";
import { NextHop } from "../../delivery/next-hop.js";
import { UserError } from "../../user-error.js";
import { type Endpoint, formatEndpoint, type TcpEndpoint } from "../../values.js";
import { type Check, causeOf, fail, off, ok, reachable, runSetup, warn, within } from "./check.js";

const ANSWER_TIMEOUT_MS = 10_000;

async function listens(endpoint: Endpoint): Promise<boolean> {
  const socket = connect(reachable(endpoint));
  const connected = once(socket, "connect", { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
  return connected.then(Boolean, () => false).finally(() => socket.destroy());
}

export const checkService: Check = async ({ config: { milter, smtp, web }, waitMs }) => {
  if (!milter && !smtp) return fail("neither the milter nor the proxy is set up", 'add a "milter:" or "smtp:" section');
  const fronts = Object.entries({ milter, proxy: smtp, pages: web }).flatMap(([name, front]) =>
    front ? { endpoint: front.listen, text: `${name} on ${formatEndpoint(front.listen)}` } : [],
  );
  for (const { endpoint, text } of fronts) {
    if (await within(waitMs, () => listens(endpoint))) continue;
    return fail(
      `there is no ${text}`,
      'run "systemctl restart mailweir"; if it stops, "journalctl -u mailweir" says why',
    );
  }
  return ok(fronts.map(({ text }) => text).join(", "));
};

/** Greets as the gateway does, TLS included. Gives the extensions, or what went wrong. */
export async function greet(
  endpoint: TcpEndpoint,
  { hostname, relay }: Config,
): Promise<ReadonlyMap<string, string> | string> {
  const nextHop = new NextHop(endpoint, hostname, { ...relay, timeout: ANSWER_TIMEOUT_MS });
  try {
    await nextHop.check();
    return nextHop.extensions ?? new Map();
  } catch (error) {
    if (error instanceof UserError) throw error;
    return `${formatEndpoint(endpoint)} takes no mail: ${causeOf(error)}`;
  } finally {
    nextHop.close();
  }
}

export const checkNextHop: Check = async (site) => {
  const { config } = site;
  const { smtp, relay } = config;
  if (!smtp || !relay?.to) return off(smtp ? `mail goes into ${config.maildir}` : "a milter has none");
  const name = formatEndpoint(relay.to);
  const extensions = await greet(relay.to, config);
  if (typeof extensions === "string")
    return fail(extensions, `start Postfix or correct relay.to, or ${runSetup(site)}`);
  if (smtp.mode === "front" && relay.xclient && !extensions.has("XCLIENT")) {
    const fix = "add this machine to that smtpd's smtpd_authorized_xclient_hosts";
    return fail(`${name} offers no XCLIENT, so mail from outside is deferred`, fix);
  }
  if (smtp.mode === "content_filter" && !extensions.has("XFORWARD")) {
    const fix = "add this machine to that smtpd's smtpd_authorized_xforward_hosts";
    return warn(`${name} offers no XFORWARD, so Postfix's log loses the client`, fix);
  }
  return ok(`${name} answers`);
};
