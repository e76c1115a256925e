// Asks postconf how this machine's Postfix is set up. It changes nothing. MAIL_CONFIG chooses another instance.
import { spawnSync } from "node:child_process";
import type { Config } from "../config/schema.js";
import { isLoopback } from "../net/networks.js";
import { UserError } from "../user-error.js";
import { itemsOf, keyOf, type Parameters, readParameters, readServices, type Service } from "./postfix-files.js";

const SERVICE_PORTS: Readonly<Record<string, number>> = { smtp: 25, submission: 587, submissions: 465, smtps: 465 };
const SUBMISSION_PORTS = [587, 465];

/** Of a service's name, a milter or a transport, if it is a TCP address. */
export function portIn(address: string): number | undefined {
  const [, port = ""] = /^\{?\s*(?:[^\s,]*:)?(\w+)(?:[\s,}]|$)/.exec(address) ?? [];
  return SERVICE_PORTS[port] ?? (Number(port) || undefined);
}

/** Every value has its $variables expanded. */
export class Postfix {
  constructor(
    readonly parameters: Parameters,
    readonly services: readonly Service[],
  ) {}

  /** What holds for that service: its own option, or else main.cf. */
  value(name: string, service?: Service): string {
    return service?.options.get(name) ?? this.parameters.get(name) ?? "";
  }

  milters(service?: Service): string[] {
    const isOff = itemsOf(this.value("receive_override_options", service)).includes("no_milters");
    return isOff ? [] : itemsOf(this.value("smtpd_milters", service));
  }

  listenersOn(port: number): Service[] {
    return this.services.filter(({ name, type }) => type === "inet" && portIn(name) === port);
  }

  /** The smtpd entries that get the mail of this port, directly or from postscreen. */
  smtpdsOn(port: number): Service[] {
    const keys = this.listenersOn(port).map((listener) =>
      listener.command === "postscreen" ? `${this.value("smtpd_service_name", listener)}/pass` : keyOf(listener),
    );
    return this.services.filter((service) => keys.includes(keyOf(service)) && service.command === "smtpd");
  }

  /** The entries at which users send mail, by their port or their options. Behind a proxy filter, a milter gets nothing. */
  submissionSmtpds(smtpPort: number): Service[] {
    return this.services.filter((service) => {
      const { name, type, command, options } = service;
      if (type !== "inet" || command !== "smtpd" || portIn(name) === smtpPort || this.isOurs(service)) return false;
      const isForUsers =
        SUBMISSION_PORTS.includes(portIn(name) ?? 0) ||
        /\/(submissions?|smtps)$/.test(options.get("syslog_name") ?? "") ||
        ["smtpd_sasl_auth_enable", "smtpd_tls_wrappermode"].some((option) => options.get(option) === "yes");
      return isForUsers && !this.value("smtpd_proxy_filter", service);
    });
  }

  cleanupOf(smtpd: Service): Service | undefined {
    return this.services.find((service) => keyOf(service) === `${this.value("cleanup_service_name", smtpd)}/unix`);
  }

  isOurs(service: Service): boolean {
    return this.value("syslog_name", service).includes("/mailweir-");
  }

  isOurMilter(milter: string): boolean {
    return ["mailweir_milter", "mailweir_outgoing_milter"].some((name) => this.value(name) === milter);
  }

  /** By local(8), which alone reads alias_maps and .forward files. */
  get deliversToAccounts(): boolean {
    return /^local\b(?!-)/.test(this.value("local_transport")) && this.value("mydestination") !== "";
  }

  get bypassed(): boolean {
    return this.value("mailweir_bypass") === "yes";
  }
}

/** Undefined where Postfix is not installed. */
export function readPostfix(): Postfix | undefined {
  const parameters = postconf("-x");
  if (parameters === undefined) return undefined;
  return new Postfix(readParameters(parameters), readServices(postconf("-Mx") ?? ""));
}

/** Undefined also where this machine's Postfix is not the one that gets the gateway's mail. */
export function postfixBehind({ relay }: Pick<Config, "relay">): Postfix | undefined {
  const endpoint = relay?.reinject ?? relay?.to;
  return !endpoint || isLoopback(endpoint.host) ? readPostfix() : undefined;
}

function postconf(flags: string): string | undefined {
  // An ordinary user's PATH lacks the sbin folders.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/usr/local/sbin` };
  const { error, status, stdout, stderr } = spawnSync("postconf", [flags], { env, encoding: "utf8" });
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") return undefined;
  if (status === 0) return stdout;
  const cause = error?.message ?? stderr.trim().split("\n").at(-1);
  throw new UserError(`Postfix's settings cannot be read (${cause}); mend that first, until "postfix check" is quiet`);
}
