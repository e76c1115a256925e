// Runs Debian's Dovecot in a temporary folder, on loopback, with LMTP and the files in config/dovecot. It needs root.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { installedPath } from "../../src/installation.js";
import { freePort } from "./free-port.js";
import { until } from "./until.js";

const NOBODY = 65534;
const MASTER = { masterUser: "mailweir", password: "open sesame" };

const settings = ({ folder, imapPort, lmtpPort }: Dovecot) => `base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
protocols = imap lmtp
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
mail_location = maildir:~/Maildir
postmaster_address = postmaster@example.org
!include ${folder}/mailweir/90-mailweir.conf
passdb {
  driver = passwd-file
  args = ${folder}/users
}
userdb {
  driver = passwd-file
  args = ${folder}/users
}
namespace inbox {
  inbox = yes
${["Drafts", "Sent", "Junk", "Trash"].map((name) => `  mailbox ${name} {\n    auto = subscribe\n  }`).join("\n")}
}
service anvil {
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  inet_listener imap {
    port = ${imapPort}
  }
}
!include ${folder}/mailweir/91-mailweir-reports.conf
service lmtp {
  inet_listener lmtp {
    port = ${lmtpPort}
  }
}
`;

export class Dovecot {
  readonly folder = mkdtempSync(join(tmpdir(), "mailweir-dovecot-"));
  imapPort = 0;
  lmtpPort = 0;
  #stop = async () => {};

  /** Each user's password is "secret". */
  static async start(users: readonly string[]): Promise<Dovecot> {
    const dovecot = new Dovecot();
    const { folder } = dovecot;
    [dovecot.imapPort, dovecot.lmtpPort] = [await freePort(), await freePort()];
    mkdirSync(join(folder, "mail"));
    chmodSync(folder, 0o755);
    chmodSync(join(folder, "mail"), 0o777);
    const lines = users.map((user) => `${user}:{PLAIN}secret:${NOBODY}:${NOBODY}::${folder}/mail/${user}\n`);
    writeFileSync(join(folder, "users"), lines.join(""));
    const own = join(folder, "mailweir");
    cpSync(installedPath("config/dovecot"), own, { recursive: true });
    for (const file of readdirSync(own).filter((name) => name.endsWith(".conf")))
      writeFileSync(join(own, file), readFileSync(join(own, file), "utf8").replaceAll("/etc/dovecot/", `${folder}/`));
    writeFileSync(join(own, "master"), `${MASTER.masterUser}:{PLAIN}${MASTER.password}\n`);
    writeFileSync(join(folder, "dovecot.conf"), settings(dovecot));
    await dovecot.run();
    return dovecot;
  }

  async run(): Promise<void> {
    const child = spawn("/usr/sbin/dovecot", ["-F", "-c", join(this.folder, "dovecot.conf")]);
    let said = "";
    child.stderr.on("data", (text) => {
      said += text;
    });
    const exited = once(child, "exit");
    this.#stop = async () => void (child.kill() && (await exited));
    const starts = () => this.log.split("starting up").length;
    const before = starts();
    await until("Dovecot", () => starts() > before || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(`Dovecot did not start: ${said}`);
  }

  /** The section `mailboxes` of Mailweir's configuration. */
  get access() {
    return { url: `imap://127.0.0.1:${this.imapPort}`, ...MASTER };
  }

  get log(): string {
    const file = join(this.folder, "log");
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  /** As the user's own mail program. */
  async as<T>(user: string, work: (client: ImapFlow) => Promise<T>): Promise<T> {
    const auth = { user, pass: "secret" };
    const client = new ImapFlow({ host: "127.0.0.1", port: this.imapPort, secure: false, auth, logger: false });
    await client.connect();
    await client.mailboxOpen("INBOX");
    return work(client).finally(() => client.logout());
  }

  /** Leaves a message as a delivery agent does, without Dovecot's help. Gives the Maildir. */
  store(user: string, mail: Buffer): string {
    const maildir = join(this.folder, "mail", user, "Maildir");
    for (const part of ["..", ".", "cur", "new", "tmp"]) {
      mkdirSync(join(maildir, part), { recursive: true });
      chownSync(join(maildir, part), NOBODY, NOBODY);
    }
    const name = randomUUID();
    writeFileSync(join(maildir, "tmp", name), mail);
    chownSync(join(maildir, "tmp", name), NOBODY, NOBODY);
    renameSync(join(maildir, "tmp", name), join(maildir, "new", name));
    return maildir;
  }

  /** The messages with this text, read from the disk. `file` has the folder and the flags, as Maildir writes them. */
  copies(user: string, text: string): { file: string; mail: string }[] {
    const maildir = join(this.folder, "mail", user, "Maildir");
    const files = existsSync(maildir) ? readdirSync(maildir, { recursive: true, encoding: "utf8" }) : [];
    return files
      .filter((file) => /(^|\/)(cur|new)\/./.test(file))
      .flatMap((file) => {
        try {
          return { file, mail: readFileSync(join(maildir, file), "latin1") };
        } catch {
          // It has been moved since the folder was listed.
          return [];
        }
      })
      .filter(({ mail }) => mail.includes(text));
  }

  /** `run` starts it again. */
  halt(): Promise<void> {
    return this.#stop();
  }

  async stop(): Promise<void> {
    await this.halt();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
