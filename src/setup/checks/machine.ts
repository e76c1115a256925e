// Checks what Mailweir needs on its own machine: models, store, DNS and certificate. It never makes a store.
import { X509Certificate } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { DnsCache, isNoRecord } from "../../auth/dns-cache.js";
import { readCertificate } from "../../gateway/smtp/certificate.js";
import { installedPath } from "../../installation.js";
import { Policy } from "../../live-policy/live-policy.js";
import { modelsInUse } from "../../models/choice.js";
import { isLoopback } from "../../net/networks.js";
import { SITE } from "../../policy/settings.js";
import { loadScanner } from "../../scan/load-scanner.js";
import { requireStore } from "../../store/backup.js";
import { openStore, type Store, type StoreSettings } from "../../store/store.js";
import { DAY_MS } from "../../time.js";
import { type Check, type Finding, fail, off, ok, warn } from "./check.js";

const LOW_DISK_MB = 500;
const RENEW_WITHIN_DAYS = 14;

export const checkModels: Check = async ({ config }) => {
  const scanner = await loadScanner({ models: modelsInUse(config), plugins: config.plugins });
  const riskOf = async (sample: string): Promise<number> =>
    (await scanner.scan(readFileSync(installedPath("test-fixtures/samples", `${sample}.eml`)))).assessment.risk;
  const [clean, phishing] = [await riskOf("clean"), await riskOf("phishing")];
  await scanner.close();
  const risks = `the clean sample has risk ${clean.toFixed(2)}, and the phishing sample ${phishing.toFixed(2)}`;
  if (phishing > clean) return ok(risks);
  return fail(risks, 'remove "models" and your own plugins from the configuration, or reinstall Mailweir');
};

export async function withStore<T>(settings: StoreSettings, work: (store: Store) => Promise<T>): Promise<T> {
  requireStore(settings);
  const store = await openStore(settings);
  return work(store).finally(() => store.close());
}

export const checkStore: Check = ({ config }) =>
  withStore(config, async (store) => {
    const policy = new Policy(config, store);
    await policy.refresh();
    const faults = existsSync(config.dataDir) ? faultsOf(config.dataDir) : [];
    for (const fault of policy.ruleBook.inForce?.faults.values() ?? []) faults.push(fail(fault, "edit it under Rules"));
    const where = config.store.url ? "PostgreSQL" : `SQLite in ${config.dataDir}`;
    const isMonitoring = policy.setting(SITE, "monitorOnly").value;
    return faults.length > 0
      ? faults
      : ok(`${where}${isMonitoring ? "; monitor-only, so nothing is tagged or held" : ""}`);
  });

function faultsOf(dataDir: string): Finding[] {
  const { uid, gid, mode } = statSync(dataDir);
  const { bavail, bsize } = statfsSync(dataDir);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  const files = readdirSync(dataDir).map((name) => join(dataDir, name));
  const foreign = files.find((file) => (statSync(file, { throwIfNoEntry: false })?.uid ?? uid) !== uid);
  return [
    foreign ? fail(`${foreign} belongs to another user than its folder`, `chown -R ${uid}:${gid} ${dataDir}`) : [],
    mode & 0o077 ? warn(`other users can look into ${dataDir}`, `chmod 700 ${dataDir}`) : [],
    freeMb < LOW_DISK_MB ? warn(`${dataDir} has ${freeMb} MB free`, "make room, or shorten retention.held") : [],
  ].flat();
}

export const checkDns: Check = async ({ config: { dns, domains, hostname } }) => {
  if (!dns.enabled) return off("dns.enabled is false, so SPF, DKIM and DMARC are not checked");
  const name = `_dmarc.${domains[0] ?? hostname}`;
  try {
    await new DnsCache(dns.servers, dns.timeout).withDeadline((lookup) => lookup(name, "TXT"));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const where = dns.servers.length > 0 ? "dns.servers" : "/etc/resolv.conf or dns.servers";
    if (!isNoRecord(code)) return fail(`the lookup of ${name} failed (${code})`, `name a working resolver in ${where}`);
  }
  return ok(`the resolver answered for ${name}`);
};

export const checkCertificate: Check = ({ config: { smtp } }) => {
  if (!smtp?.tls) {
    if (smtp?.mode !== "front" || isLoopback(smtp.listen.host))
      return off("Mailweir takes no mail from outside itself");
    return warn("the proxy offers no STARTTLS, so mail arrives in the clear", "set smtp.tls.cert and smtp.tls.key");
  }
  const end = new Date(new X509Certificate(readCertificate(smtp.tls).cert).validTo);
  const daysLeft = (end.getTime() - Date.now()) / DAY_MS;
  const text = `${smtp.tls.cert} ${daysLeft < 0 ? "expired on" : "is valid until"} ${end.toISOString().slice(0, 10)}`;
  if (daysLeft >= RENEW_WITHIN_DAYS) return ok(text);
  return (daysLeft < 0 ? fail : warn)(text, "renew it; Mailweir reads the new files by itself");
};
