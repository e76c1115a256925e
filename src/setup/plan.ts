// What `init` has been told, and the ports that it chooses: the usual ones, unless something else has them.
// OpenDKIM is often on 8891, and Amavis on 10025 and 10026.
import { createServer } from "node:net";
import { UserError } from "../user-error.js";
import type { Place } from "./places.js";
import { type Postfix, portIn } from "./postfix.js";
import { itemsOf } from "./postfix-files.js";

/** As the files in config/ have them. */
export const USUAL_PORTS = { milter: 8891, filter: 2525, nextHop: 10025, reinject: 10026, web: 8025 };
export type Ports = typeof USUAL_PORTS;

const PORTS_TO_TRY = 100;

export interface Plan {
  readonly place: Place;
  readonly admin: string;
  readonly domains: readonly string[];
  readonly dataDir: string | undefined;
  /** Where mail from outside arrives. */
  readonly smtpPort: number;
  readonly ports: Ports;
}

export async function choosePorts(postfix: Postfix | undefined): Promise<Ports> {
  const taken = new Set(postfix ? portsOfOthers(postfix) : []);
  // Once Postfix has our lines, whatever listens on the ports in them is Mailweir or its own services.
  const isSetUp = postfix?.parameters.has("mailweir_bypass");
  const ports = { ...USUAL_PORTS };
  const usual = Object.values(USUAL_PORTS);
  for (const [name, first] of Object.entries(USUAL_PORTS) as [keyof Ports, number][]) {
    let port = first;
    while (taken.has(port) || (port !== first && usual.includes(port)) || !(isSetUp || (await isFree(port)))) {
      if (++port > first + PORTS_TO_TRY) throw new UserError(`no port near ${first} can be opened; check 127.0.0.1`);
    }
    taken.add(port);
    ports[name] = port;
  }
  return ports;
}

/** A text from config/, with the chosen ports. */
export function withPorts(text: string, ports: Ports): string {
  const chosen = new Map(Object.entries(USUAL_PORTS).map(([name, port]) => [port, ports[name as keyof Ports]]));
  return text.replace(/(?<=127\.0\.0\.1\]?:)\d+/g, (port) => String(chosen.get(Number(port)) ?? port));
}

function portsOfOthers(postfix: Postfix): number[] {
  const others = postfix.services.filter((service) => !postfix.value("syslog_name", service).includes("/mailweir-"));
  const lists = ["smtpd_milters", "non_smtpd_milters", "content_filter", "smtpd_proxy_filter"];
  const ours = [postfix.value("mailweir_milter"), postfix.value("mailweir_filter")];
  const addresses = [undefined, ...others].flatMap((service) => [
    ...(service?.type === "inet" ? [service.name] : []),
    ...lists.flatMap((list) => itemsOf(postfix.value(list, service))),
  ]);
  return addresses.flatMap((address) => (ours.includes(address) ? [] : (portIn(address) ?? [])));
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}
