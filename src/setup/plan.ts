// What `init` has been told, and the ports that it chooses: the usual ones, unless something else has them.
// OpenDKIM is often on 8891, and Amavis on 10025 and 10026.
import { createServer } from "node:net";
import { UserError } from "../user-error.js";
import type { Endpoint } from "../values.js";
import type { Place } from "./places.js";
import { type Postfix, portIn } from "./postfix.js";
import { itemsOf } from "./postfix-files.js";

/** As the files in config/ have them. */
export const USUAL_PORTS = {
  milter: 8891,
  filter: 2525,
  nextHop: 10025,
  reinject: 10026,
  release: 10027,
  direct: 10028,
  web: 8025,
};
export type Ports = typeof USUAL_PORTS;

const PORTS_TO_TRY = 100;
const OUR_ADDRESSES = ["mailweir_milter", "mailweir_outgoing_milter", "mailweir_filter"];

export interface Plan {
  readonly place: Place;
  /** Where mail from outside arrives. */
  readonly smtpPort: number;
  readonly ports: Ports;
  readonly milter: Endpoint;
}

/** `settled` are those that a configuration has already. */
export async function choosePorts(postfix: Postfix | undefined, settled: Partial<Ports> = {}): Promise<Ports> {
  const taken = new Set([...(postfix ? portsOfOthers(postfix) : []), ...Object.values<number | undefined>(settled)]);
  // Once Postfix has our lines, whatever listens on the ports in them, or on that of the pages, is ours.
  const ours = postfix?.parameters.has("mailweir_bypass") ? [USUAL_PORTS.web, ...ourPorts(postfix)] : [];
  const ports = { ...USUAL_PORTS };
  const usual = Object.values(USUAL_PORTS);
  for (const [name, first] of Object.entries(USUAL_PORTS) as [keyof Ports, number][]) {
    let port = settled[name] ?? first;
    const isUsable = async (): Promise<boolean> =>
      !taken.has(port) && (port === first || !usual.includes(port)) && (ours.includes(port) || (await isFree(port)));
    while (settled[name] === undefined && !(await isUsable())) {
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

function ourPorts(postfix: Postfix): number[] {
  const names = postfix.services.filter((service) => postfix.isOurs(service)).map(({ name }) => name);
  return [...names, ...OUR_ADDRESSES.map((name) => postfix.value(name))].flatMap((address) => portIn(address) ?? []);
}

function portsOfOthers(postfix: Postfix): number[] {
  const others = postfix.services.filter((service) => !postfix.isOurs(service));
  const lists = ["smtpd_milters", "non_smtpd_milters", "content_filter", "smtpd_proxy_filter"];
  const ours = OUR_ADDRESSES.map((name) => postfix.value(name));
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
