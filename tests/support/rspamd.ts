// Runs Debian's Rspamd as a milter that verifies DKIM and writes its result into the message. It loads no module
// that would use the network, and asks only the DNS server that it is given.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./free-port.js";
import { until } from "./until.js";

export async function startRspamd(dnsServer: string) {
  const folder = mkdtempSync(join(tmpdir(), "mailweir-rspamd-"));
  const port = await freePort();
  const settings = `
    options {
      filters = "dkim"; disable_hyperscan = true; disable_monitoring = true;
      url_tld = "${folder}/suffixes"; hs_cache_dir = "${folder}"; tempdir = "${folder}";
      dns { nameserver = ["${dnsServer}"]; timeout = 10s; }
    }
    logging { type = "console"; level = "info"; }
    actions { reject = 15; }
    dkim { }
    milter_headers { use = ["authentication-results"]; }
    modules { path = "$PLUGINSDIR/milter_headers.lua"; }
    worker "rspamd_proxy" {
      bind_socket = "127.0.0.1:${port}"; milter = yes; count = 1;
      upstream "local" { default = yes; self_scan = yes; }
    }`;
  writeFileSync(join(folder, "rspamd.conf"), settings);
  // Compiling the whole list of public suffixes would take it nine seconds.
  writeFileSync(join(folder, "suffixes"), "example\norg\n");
  const folders = ["DBDIR", "RUNDIR", "LOGDIR"].map((name) => `--var=${name}=${folder}`);
  const child = spawn("rspamd", ["--no-fork", "--insecure", "-c", join(folder, "rspamd.conf"), ...folders]);
  const exited = once(child, "exit");
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log += chunk));
  await until("Rspamd", () => /starting rspamd_proxy process/.test(log) || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(log);
  return {
    milter: `inet:127.0.0.1:${port}`,
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
