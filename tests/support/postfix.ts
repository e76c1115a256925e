// Runs Debian's Postfix in a temporary folder, on loopback. It delivers example.org into Maildirs there, relays
// out@elsewhere.example into one, and discards anything else. It needs root.
import { execFile, spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./free-port.js";
import { until } from "./until.js";

const MAILBOXES = ["you", "wary", "bold", "admin", "copied", "archive"];
const NOBODY = 65534;
/** The tests' client. It may pose as any other with XCLIENT, and is not in mynetworks. */
export const POSER = "127.0.0.2";

const mainCf = (folder: string) => `compatibility_level = 3.6
queue_directory = ${folder}/queue
data_directory = ${folder}/data
maillog_file = ${folder}/log
maillog_file_prefixes = ${folder}
myhostname = mx.example.org
mydestination =
alias_maps =
mynetworks = 127.0.0.1/32
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
recipient_delimiter = +
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
smtpd_authorized_xclient_hosts = ${POSER}
smtpd_error_sleep_time = 0
in_flow_delay = 0
default_transport = discard
relay_transport = discard
virtual_mailbox_domains = example.org
virtual_mailbox_base = ${folder}/mail
virtual_mailbox_maps = inline:{ ${MAILBOXES.map((name) => `${name}@example.org=${name}/`).join(", ")} }
  inline:{ out@elsewhere.example=out/ }
transport_maps = inline:{ elsewhere.example=virtual }
virtual_alias_maps = inline:{ {copied@example.org = copied@example.org, archive@example.org} }
virtual_uid_maps = static:${NOBODY}
virtual_gid_maps = static:${NOBODY}
`;

export class Postfix {
  readonly folder = mkdtempSync(join(tmpdir(), "mailweir-postfix-"));
  /** Makes Postfix's commands, and Mailweir's, speak of this instance. */
  readonly env = { ...process.env, MAIL_CONFIG: join(this.folder, "etc"), PATH: `${process.env.PATH}:/usr/sbin` };
  /** Stands for port 25. */
  port = 0;

  /** `parameters` are lines for main.cf. */
  static async start(parameters: string[] = []): Promise<Postfix> {
    const postfix = new Postfix();
    const { folder } = postfix;
    postfix.port = await freePort();
    chmodSync(folder, 0o755);
    for (const name of ["etc", "queue", "mail"]) mkdirSync(join(folder, name));
    chmodSync(join(folder, "mail"), 0o777);
    writeFileSync(join(folder, "etc/main.cf"), `${mainCf(folder)}${parameters.join("\n")}\n`);
    const stock = readFileSync("/usr/share/postfix/master.cf.dist", "utf8");
    writeFileSync(join(folder, "etc/master.cf"), stock.replace(/^smtp(?= +inet)/m, `127.0.0.1:${postfix.port}`));
    await postfix.shell("postconf -F '*/*/chroot = n' && postfix start");
    return postfix;
  }

  async shell(commands: string): Promise<string> {
    // Postfix waits for a file that was changed in the last seconds to settle.
    const aged = 'postfix() { touch -d "-1 min" "$MAIL_CONFIG"/*.cf; command postfix "$@"; }';
    const run = promisify(execFile)("sh", ["-ec", `${aged}\n${commands}`], { env: this.env });
    const { stdout, stderr } = await run.catch((error) => Promise.reject(new Error(`${error.message}${this.log}`)));
    return stdout + stderr;
  }

  /**
   * Runs commands that end in `postfix reload`, and waits until no process with the old settings is left. The log's
   * line about the reload comes too early: an idle smtpd may still take the next client after it.
   */
  async reconfigure(commands: string): Promise<void> {
    const old = await until("Postfix's queue manager", () => {
      const running = this.#processes();
      return running.some(({ name }) => name === "qmgr") ? running : undefined;
    });
    await this.shell(commands);
    await until("Postfix to reload", () => !this.#processes().some(({ id }) => old.some((each) => each.id === id)));
  }

  /** Those of this instance that take or route mail. */
  #processes(): { id: string; name: string }[] {
    const master = readFileSync(join(this.folder, "queue/pid/master.pid"), "utf8").trim();
    const { stdout } = spawnSync("pgrep", ["-lxP", master, "smtpd|cleanup|pickup|qmgr"], { encoding: "utf8" });
    return Array.from(stdout.matchAll(/(\d+) (\w+)/g), ([, id, name]) => ({ id, name }));
  }

  get log(): string {
    const file = join(this.folder, "log");
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  /** The copies in a mailbox that have this text, with CRLF line ends again. */
  copies(mailbox: string, text: string): string[] {
    const folder = join(this.folder, "mail", mailbox, "new");
    const all = existsSync(folder) ? readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1")) : [];
    return all.filter((mail) => mail.includes(text)).map((mail) => mail.replaceAll("\n", "\r\n"));
  }

  /** Waits until all mail is delivered, so that a test may count copies. */
  async settled(): Promise<void> {
    const queued = (queue: string) =>
      readdirSync(join(this.folder, "queue", queue), { recursive: true, withFileTypes: true }).some((at) =>
        at.isFile(),
      );
    // Twice, as a file may move to a queue that has just been looked at.
    const isEmpty = () => !["incoming", "active", "deferred"].some(queued);
    await until("an empty queue", () => isEmpty() && isEmpty()).catch(() => Promise.reject(new Error(this.log)));
  }

  async stop(): Promise<void> {
    await this.shell("postfix abort");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
