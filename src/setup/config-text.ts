// Writes a site's configuration, fitted to Postfix: the first from config/mailweir.yaml, and a later one from the
// site's own. Either keeps its comments.
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { type Document, isMap, isScalar, parseDocument } from "yaml";
import { configOf, loadConfig } from "../config/load-config.js";
import { operationSettings } from "../config/sections/operation.js";
import { installedPath } from "../installation.js";
import { UserError } from "../user-error.js";
import { domainName, type Endpoint } from "../values.js";
import { type Correction, correctionsFor } from "./follow-postfix.js";
import type { Place } from "./places.js";
import { choosePorts, type Plan, type Ports, withPorts } from "./plan.js";
import type { Postfix } from "./postfix.js";
import { itemsOf, type Service } from "./postfix-files.js";
import type { Answers } from "./questions.js";

/** Room for the headers that Postfix adds after it has checked the size. */
const SIZE_MARGIN_MB = 1;
const HOST = "127.0.0.1";

export interface Draft {
  readonly plan: Plan;
  readonly document: Document;
}

export async function firstDraft(
  { admin, domains, place }: Answers,
  dataDir: string | undefined,
  smtpPort: number,
  postfix: Postfix | undefined,
): Promise<Draft> {
  const ports = await choosePorts(postfix);
  const plan = { place, smtpPort, ports, milter: { host: HOST, port: ports.milter } };
  const example = readFileSync(installedPath("config/mailweir.yaml"), "utf8");
  const document: Document = parseDocument(withPorts(example, ports));
  put(document, "domains", domains);
  put(document, "admins", [admin]);
  if (dataDir) document.set("dataDir", dataDir);
  if (place !== "milter") standAsProxy(document, plan, postfix);
  if (postfix) startFromPostfix(document, postfix);
  return { plan, document };
}

export async function updatedDraft(file: string, port: number, postfix: Postfix | undefined): Promise<Draft> {
  const { smtp, milter, relay } = loadConfig(file, {});
  if (!postfix) throw new UserError("Postfix is not on this machine; edit its files as docs/postfix.md shows");
  if (!relay) throw new UserError(`${file} delivers into a Maildir; start anew with --force`);
  const place: Place = smtp ? (smtp.mode === "front" ? "front" : "content-filter") : "milter";
  const portOf = (endpoint: Endpoint | undefined): number | undefined =>
    endpoint && "port" in endpoint ? endpoint.port : undefined;
  // An smtpd that the site wrote itself may serve others too, so it stays as it is and ours gets another port.
  const ifOurs = (name: string, endpoint: Endpoint | undefined): number | undefined => {
    const isNamed = (listener: Service): boolean =>
      postfix.value("syslog_name", listener).endsWith(`/mailweir-${name}`);
    return postfix.listenersOn(portOf(endpoint) ?? 0).every(isNamed) ? portOf(endpoint) : undefined;
  };
  const settled: Partial<Ports> = {
    milter: portOf(milter?.listen),
    filter: place === "content-filter" ? smtp?.listen.port : undefined,
    nextHop: place === "front" ? ifOurs("next-hop", relay.to) : undefined,
    reinject: ifOurs("reinject", relay.reinject),
    release: ifOurs("release", relay.release),
    direct: ifOurs("direct", relay.direct),
  };
  const ports = await choosePorts(postfix, settled);
  const smtpPort = smtp?.mode === "front" ? smtp.listen.port : port;
  const document: Document = parseDocument(readFileSync(file, "utf8").replace(/\r\n?/g, "\n"));
  if (!milter) put(document, "milter", { listen: `${HOST}:${ports.milter}` }, "Where Postfix shows outgoing mail.");
  return { plan: { place, smtpPort, ports, milter: milter?.listen ?? { host: HOST, port: ports.milter } }, document };
}

/** `corrections` are what it took from Postfix. */
export async function finished(
  { plan: { place, ports }, document }: Draft,
  file: string,
  postfix: Postfix | undefined,
): Promise<{ text: string; corrections: Correction[] }> {
  for (const name of ["reinject", "release", "direct"] as const)
    put(document, `relay.${name}`, `${HOST}:${ports[name]}`);
  if (place !== "milter") put(document, "relay.to", `${HOST}:${place === "front" ? ports.nextHop : ports.reinject}`);
  // Mail reaches a content filter only after all other checks.
  if (place === "content-filter") document.deleteIn(["relay", "release"]);
  const corrections = postfix ? await correctionsFor(configOf(document.toJS(), file, {}), postfix) : [];
  for (const { key, value, follows } of corrections) put(document, key, value, `As Postfix's ${follows}.`);
  return { text: document.toString({ flowCollectionPadding: false, lineWidth: 0 }), corrections };
}

function standAsProxy(document: Document, { place, ports, smtpPort }: Plan, postfix: Postfix | undefined): void {
  const inFront = place === "front";
  const smtp = inFront
    ? { mode: "front", listen: `${publicHost(postfix)}:${smtpPort}`, tls: postfix && certificateOf(postfix) }
    : { mode: "content_filter", listen: `${HOST}:${ports.filter}` };
  put(document, "smtp", smtp, inFront ? "Where mail from outside arrives." : "Where Postfix hands over queued mail.");
}

/** Mailweir takes over Postfix's port, and opens it no wider than Postfix had it. */
function publicHost(postfix: Postfix | undefined): string {
  const interfaces = itemsOf(postfix?.value("inet_interfaces") ?? "all");
  const outer = interfaces.filter((host) => !/^(loopback-only|localhost|127\.[\d.]+|\[?::1\]?)$/.test(host));
  const [only = "127.0.0.1"] = outer;
  if (outer.length <= 1 && only !== "all") return /^[^[].*:/.test(only) ? `[${only}]` : only;
  const hasIpv6 = Object.values(networkInterfaces()).some((each) => each?.some(({ family }) => family === "IPv6"));
  return hasIpv6 && postfix?.value("inet_protocols") !== "ipv4" ? "[::]" : "0.0.0.0";
}

function certificateOf(postfix: Postfix): { cert: string; key: string } | undefined {
  // smtpd_tls_chain_files has the key first, and its certificates in the same file or the next.
  const [key = postfix.value("smtpd_tls_key_file"), next] = itemsOf(postfix.value("smtpd_tls_chain_files"));
  const cert = next ?? (postfix.value("smtpd_tls_chain_files") || postfix.value("smtpd_tls_cert_file"));
  return cert && cert !== "none" ? { cert, key } : undefined;
}

/** These are the administrator's to change afterwards. */
function startFromPostfix(document: Document, postfix: Postfix): void {
  const hostname = domainName.safeParse(postfix.value("myhostname")).data;
  if (hostname) put(document, "hostname", hostname, "As Postfix's myhostname.");
  const delimiter = postfix.value("recipient_delimiter");
  if (delimiter !== "+") put(document, "recipientDelimiter", delimiter, "As Postfix's recipient_delimiter.");
  const megabytes = Math.ceil(Number(postfix.value("message_size_limit")) / 2 ** 20) + SIZE_MARGIN_MB;
  if (megabytes * 2 ** 20 > operationSettings.limits.parse({}).messageSize) {
    put(document, "limits", { messageSize: `${megabytes}MB` }, "Above Postfix's message_size_limit.");
  }
}

/** `key` is a name, or a section and a name with a dot between. The comment goes above a new name. */
function put(document: Document, key: string, value: unknown, comment?: string): void {
  const node = Array.isArray(value) ? document.createNode(value, { flow: true }) : value;
  const [name = "", inner] = key.split(".");
  if (inner !== undefined) {
    if (!isMap(document.get(name))) document.set(name, document.createNode({}));
    document.setIn([name, inner], node);
  } else if (document.has(name)) document.set(name, node);
  else {
    const pair = document.createPair(name, node);
    if (isScalar(pair.key)) Object.assign(pair.key, { spaceBefore: true, commentBefore: comment && ` ${comment}` });
    document.add(pair);
  }
}
