// Settings of the SMTP proxy, and of where mail goes next: a relay or a Maildir.
import { z } from "zod";
import { duration, filePath, networks, tcpAddress } from "../../values.js";

export const smtpSettings = {
  smtp: z
    .strictObject({
      listen: tcpAddress.prefault("127.0.0.1:2525").describe("Where the proxy listens."),
      mode: z
        .enum(["front", "content_filter"])
        .default("front")
        .describe("Whether the proxy stands in front of Postfix, or gets mail that Postfix has queued already."),
      tls: z
        .strictObject({
          cert: filePath.describe("The certificate chain, as PEM. It is read again when it changes."),
          key: filePath.describe("The private key, as PEM."),
        })
        .optional()
        .describe("Offers STARTTLS."),
      xclientFrom: networks.default([]).describe("Peers that may name their client with XCLIENT."),
      xforwardFrom: networks
        .optional()
        .describe("Peers that may name their client with XFORWARD, besides trustedRelays. Loopback as content_filter."),
      proxyFrom: networks.default([]).describe("Load balancers that begin each connection with a PROXY header."),
    })
    .optional()
    .describe("Runs the SMTP proxy."),
  relay: z
    .strictObject({
      to: tcpAddress.optional().describe("The next hop of the proxy."),
      reinject: tcpAddress
        .optional()
        .describe("An smtpd without filter or milters, for Mailweir's own mail. Defaults to relay.to."),
      release: tcpAddress
        .optional()
        .describe("An smtpd with XCLIENT and the checks that held mail has yet to meet. Defaults to relay.reinject."),
      direct: tcpAddress
        .optional()
        .describe("An smtpd that takes mail only for mailboxes and expands no alias, for sign-in links."),
      xclient: z
        .boolean()
        .default(true)
        .describe("Names each client that is not on loopback to the next hop, and defers its mail if that fails."),
      tls: z
        .enum(["none", "may", "encrypt", "verify"])
        .optional()
        .describe('STARTTLS to the next hop, at the levels of Postfix. Defaults to "none" on loopback, else "may".'),
      ca: filePath.optional().describe('The authorities that "verify" believes, as PEM, instead of the usual ones.'),
      timeout: duration.prefault("40s").describe("How long the next hop may take over one reply."),
    })
    .optional()
    .describe("The mail server that takes the mail."),
  maildir: filePath.optional().describe("A Maildir that takes the mail, instead of a relay."),
};
