// What a site has in its Postfix before Mailweir comes: a milter that also signs, header_checks, a virus scanner as
// content_filter, a submission port, and aliases of which Mailweir can read only some. Each check leaves a header.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { encodePackets, PacketReader, type Reply } from "../../src/gateway/milter/packet.js";
import { isPrivateAddress } from "../../src/net/networks.js";
import { freePort } from "./free-port.js";
import type { Postfix } from "./postfix.js";

/** In mynetworks. */
export const APPLICATION = { address: "10.1.0.7", name: "shop.example.org" };
/** It may send at the submission port. XCLIENT can name its user, but without SASL that permits nothing. */
export const LAPTOP = "198.51.100.9";
export const VIRUS = "This line stands for a virus.";

/** As OpenDKIM and Rspamd do, it signs for local clients and for those who have signed in. */
function serveMilter(socket: Socket): void {
  const reader = new PacketReader();
  let isLocal = false;
  let isSignedIn = false;
  const send = (...replies: Reply[]) => socket.write(encodePackets(replies));
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk: Buffer) => {
    for (const { code, text } of reader.read(chunk)) {
      if (code === "C") isLocal = isPrivateAddress(/([\d.]+)\0$/.exec(text)?.[1] ?? "127.0.0.1");
      if (code === "D" && text.startsWith("M")) isSignedIn = /\{auth_authen\}\0[^\0]/.test(text);
      if (code === "O") send(["O", 6, 1, 0]);
      else if (code === "E") send(["h", "X-Site-Milter", isLocal || isSignedIn ? "signed" : "verified"], ["c"]);
      else if (!"DAKQ".includes(code)) send(["c"]);
    }
  });
}

export async function startSiteChecks(withFilter: boolean) {
  const milter = createServer(serveMilter).listen(0, "127.0.0.1");
  await once(milter, "listening");
  const [submission, scanner] = [await freePort(), await freePort()];

  async function addTo(postfix: Postfix): Promise<void> {
    const file = (name: string, text: string) => {
      writeFileSync(join(postfix.folder, name), `${text}\n`);
      return join(postfix.folder, name);
    };
    const virtual = file(
      "virtual",
      "crew@example.org you@example.org, bold@example.org\nlee@example.org you@example.org",
    );
    const unseen = file(
      "unseen",
      "/^chess@example/ you@example.org, wary@example.org\n/^away@example/ out@elsewhere.example\n/^bold@example/ bold@example.org, out@elsewhere.example",
    );
    await postfix.reconfigure(`
      postconf -e 'mynetworks = 127.0.0.1/32, 10.1.0.0/16' 'smtp_line_length_limit = 0' \\
        'smtpd_milters = inet:127.0.0.1:${(milter.address() as { port: number }).port}' \\
        'header_checks = regexp:${file("headers", "/^Subject:/ PREPEND X-Header-Checks: met")}' \\
        "virtual_alias_maps = $(postconf -h virtual_alias_maps), hash:${virtual}, regexp:${unseen}" \\
        'mydestination = $myhostname' 'mail_spool_directory = ${postfix.folder}/mail/' \\
        'alias_maps = pipemap:{ inline:{daemon=1, ops=1}, static:{daemon, out@elsewhere.example} }' \\
        'relay_domains = behind.example'
      postmap ${virtual}
      postconf -M '${submission}/inet=${submission} inet n - n - - smtpd -o syslog_name=postfix/submission'
      postconf -P '${submission}/inet/smtpd_relay_restrictions=check_client_access,inline:{${LAPTOP}=OK},reject'
      if ${withFilter}; then
        postconf -e 'content_filter = smtp:[127.0.0.1]:${scanner}' 'receive_override_options = no_address_mappings'
        postconf -M '${scanner}/inet=${scanner} inet n - n - - smtpd' 'scanner/unix=scanner unix n - n - 0 cleanup'
        for option in content_filter= receive_override_options=no_milters cleanup_service_name=scanner message_size_limit=0
        do postconf -P "${scanner}/inet/$option"; done
        postconf -P scanner/unix/message_size_limit=0 \\
          'scanner/unix/header_checks=regexp:${file("scanned", "/^Subject:/ PREPEND X-Virus-Scanner: met")}' \\
          'scanner/unix/body_checks=regexp:${file("viruses", `/^${VIRUS}/ DISCARD virus`)}'
      fi
      postfix reload`);
  }
  return { submission, scanner, addTo, close: () => void milter.close() };
}
