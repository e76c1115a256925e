// Runs the built `mailweir serve` as its users do, in a temporary folder and on free ports.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { stringify } from "yaml";
import { installedPath } from "../../src/installation.js";
import { type Mail, SmtpClient, sendMail } from "./smtp-client.js";
import { until } from "./until.js";

export const CLI = installedPath("dist/src/cli/main.js");
export const ANY_PORT = "127.0.0.1:0";

export async function runCli(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { stdout, stderr, code };
}

export class Gateway {
  readonly folder = mkdtempSync(join(tmpdir(), "mailweir-"));
  readonly configFile = join(this.folder, "mailweir.yaml");
  /** The lines of its log, parsed. */
  readonly log: ReturnType<typeof JSON.parse>[] = [];
  /** "host:port" of smtp, milter and monitoring, and the URL of web. */
  addresses: Record<string, string> = {};
  process!: ChildProcess;
  /** Resolves with the exit code. */
  exited!: Promise<number | null>;

  /**
   * `settings` replace these, key by key: the proxy for example.org on a free port, no DNS, and a Maildir in
   * `folder`/Maildir unless there is a relay. Other fronts take `listen: ANY_PORT`.
   */
  static async start(settings: Record<string, unknown> = {}): Promise<Gateway> {
    const gateway = new Gateway();
    const usual = {
      hostname: "gateway.example.org",
      domains: ["example.org"],
      smtp: { listen: ANY_PORT },
      dns: { enabled: false },
      maildir: settings.relay ? undefined : "Maildir",
    };
    writeFileSync(gateway.configFile, stringify({ ...usual, ...settings }));
    return gateway.run();
  }

  /** Also starts it again after it has ended, with the same store and new ports. */
  async run(): Promise<this> {
    const child = spawn(process.execPath, [CLI, "serve", "--config", this.configFile]);
    const stderr = text(child.stderr);
    this.process = child;
    this.exited = once(child, "close").then(([code]) => code);
    this.addresses = await new Promise((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) => {
        const entry = JSON.parse(line);
        this.log.push(entry);
        if (entry.msg === "listening") resolve(entry);
      });
      void stderr.then((said) => reject(new Error(`The gateway did not start: ${said}`)));
    });
    return this;
  }

  port(part: "smtp" | "milter" | "web" | "monitoring"): number {
    return Number(/:(\d+)\/?$/.exec(this.addresses[part] ?? "")?.[1]);
  }

  connect(options?: Parameters<typeof SmtpClient.connect>[1]): Promise<SmtpClient> {
    return SmtpClient.connect(this.port("smtp"), options);
  }

  /** Gives the reply to the final dot, or the first refusal. */
  send(mail: Mail): Promise<string> {
    return sendMail(this.port("smtp"), mail);
  }

  /** Runs another command with this gateway's configuration. */
  cli(...args: string[]) {
    return runCli([...args, "--config", this.configFile]);
  }

  async held(): Promise<{ id: string; recipient: string; subject: string; risk: number }[]> {
    const { stdout, stderr, code } = await this.cli("quarantine", "list", "--json");
    if (code !== 0) throw new Error(stderr);
    return stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  /** Waits for a line of the log. */
  logged(matches: (line: Gateway["log"][number]) => unknown) {
    return until("a line of the log", () => this.log.find(matches));
  }

  /** The process IDs of its scanners. */
  scanners(): number[] {
    const { pid } = this.process;
    return readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1").split(" ").filter(Boolean).map(Number);
  }

  /** Ends it and removes its folder. */
  async stop(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.exited;
    rmSync(this.folder, { recursive: true, force: true });
  }
}
