// Asks postconf how this machine's Postfix is set up. It changes nothing. MAIL_CONFIG chooses another instance.
import { spawnSync } from "node:child_process";
import { UserError } from "../user-error.js";
import { itemsOf, keyOf, type Parameters, readParameters, readServices, type Service } from "./postfix-files.js";

const SERVICE_PORTS: Readonly<Record<string, number>> = { smtp: 25, submission: 587, submissions: 465, smtps: 465 };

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

function postconf(flags: string): string | undefined {
  // An ordinary user's PATH lacks the sbin folders.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/usr/local/sbin` };
  const { error, status, stdout, stderr } = spawnSync("postconf", [flags], { env, encoding: "utf8" });
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") return undefined;
  if (status === 0) return stdout;
  const cause = error?.message ?? stderr.trim().split("\n").at(-1);
  throw new UserError(`Postfix's settings cannot be read (${cause}); mend that first, until "postfix check" is quiet`);
}
