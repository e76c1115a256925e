// Runs Debian's slapd on free loopback ports, with StartTLS, LDAPS and a size limit that only paging gets past.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeCertificate } from "./certificate.js";
import { freePort } from "./free-port.js";
import { until } from "./until.js";

export const BASE = "dc=example,dc=org";
export const READER = { bindDn: `cn=reader,${BASE}`, password: "pa,ss: wörd" };
/** Has the size limit that OpenLDAP ships with. */
export const LIMITED = { bindDn: `cn=limited,${BASE}`, password: "limited" };

type Attributes = Record<string, string | string[]>;

export const entry = (dn: string, attributes: Attributes): string =>
  Object.entries({ dn, ...attributes })
    .flatMap(([name, values]) => [values].flat().map((value) => `${name}:: ${Buffer.from(value).toString("base64")}\n`))
    .join("");

export const dnOf = (uid: string) => `uid=${uid},${BASE}`;
export const person = (uid: string, cn: string, more: Attributes = {}) =>
  entry(dnOf(uid), {
    objectClass: ["inetOrgPerson", "extensibleObject"],
    ...{ uid, cn, sn: "x", mail: `${uid}@example.org`, ...more },
  });
export const group = (cn: string, member: string[], more: Attributes = {}, parent = BASE) =>
  entry(`cn=${cn},${parent}`, { objectClass: ["groupOfNames", "extensibleObject"], cn, member, ...more });

/** What Active Directory has and OpenLDAP lacks, under the numbers that are set aside for examples (RFC 5612). */
const AS_ACTIVE_DIRECTORY = `
attributetype ( 1.3.6.1.4.1.32473.1 NAME 'proxyAddresses' SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 )
attributetype ( 1.3.6.1.4.1.32473.2 NAME 'userAccountControl' SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )
objectclass ( 1.3.6.1.4.1.32473.3 NAME 'contact' AUXILIARY )`;

export async function startSlapd(entries: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "slapd-"));
  const [conf, data] = [join(folder, "slapd.conf"), join(folder, "data")];
  const { cert, key } = makeCertificate(folder, "slapd");
  const [url, secureUrl] = [`ldap://127.0.0.1:${await freePort()}`, `ldaps://127.0.0.1:${await freePort()}`];
  writeFileSync(
    conf,
    `${["core", "cosine", "inetorgperson", "nis", "misc"].map((name) => `include /etc/ldap/schema/${name}.schema`).join("\n")}
${AS_ACTIVE_DIRECTORY}
modulepath /usr/lib/ldap
moduleload back_mdb
TLSCertificateFile ${cert}
TLSCertificateKeyFile ${key}
database mdb
maxsize 1073741824
suffix "${BASE}"
directory ${data}
limits dn.exact="${READER.bindDn}" size=500 size.prtotal=unlimited
access to * by users read by anonymous auth
`,
  );
  const accounts = [READER, LIMITED].map(({ bindDn, password }) =>
    entry(bindDn, { objectClass: "person", cn: bindDn.slice(3, bindDn.indexOf(",")), sn: "x", userPassword: password }),
  );
  const top = entry(BASE, { objectClass: "domain", dc: "example" });
  let server: ChildProcess | undefined;
  let ended: Promise<unknown> | undefined;

  async function stop(): Promise<void> {
    server?.kill("SIGKILL");
    await ended;
  }
  /** Starts it anew, with these entries. */
  async function load(entries: string[]): Promise<void> {
    await stop();
    rmSync(data, { recursive: true, force: true });
    mkdirSync(data);
    execFileSync("/usr/sbin/slapadd", ["-q", "-f", conf], { input: [top, ...accounts, ...entries].join("\n") });
    const child = spawn("/usr/sbin/slapd", ["-d", "none", "-f", conf, "-h", `${url} ${secureUrl}`]);
    server = child;
    ended = once(child, "close");
    let said = "";
    await new Promise((resolve, reject) => {
      child.stderr.on("data", (chunk) => {
        said += chunk;
        if (said.includes("slapd starting")) resolve(undefined);
      });
      ended?.then(() => reject(new Error(`slapd did not start: ${said}`)), reject);
    });
    await until("slapd to listen", () => answers(secureUrl));
  }
  await load(entries);
  const remove = () => stop().then(() => rmSync(folder, { recursive: true, force: true }));
  return { url, secureUrl, cert, folder, load, stop, remove };
}

function answers(url: string): Promise<boolean> {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
