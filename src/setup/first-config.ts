// Writes a site's first configuration: config/mailweir.yaml with its comments, fitted to the plan and to Postfix.
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { type Document, isScalar, parseDocument } from "yaml";
import { operationSettings } from "../config/sections/operation.js";
import { installedPath } from "../installation.js";
import { domainName } from "../values.js";
import { type Plan, withPorts } from "./plan.js";
import type { Postfix } from "./postfix.js";
import { itemsOf } from "./postfix-files.js";

/** Room for the headers that Postfix adds after it has checked the size. */
const SIZE_MARGIN_MB = 1;

export function firstConfig(plan: Plan, postfix: Postfix | undefined): string {
  const example = readFileSync(installedPath("config/mailweir.yaml"), "utf8");
  const document: Document = parseDocument(withPorts(example, plan.ports));
  document.set("domains", document.createNode(plan.domains, { flow: true }));
  document.set("admins", document.createNode([plan.admin], { flow: true }));
  if (plan.dataDir) document.set("dataDir", plan.dataDir);
  if (plan.place !== "milter") standAsProxy(document, plan, postfix);
  if (postfix) followPostfix(document, postfix);
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}

function standAsProxy(document: Document, { place, ports, smtpPort }: Plan, postfix: Postfix | undefined): void {
  const inFront = place === "front";
  const smtp = inFront
    ? { mode: "front", listen: `${publicHost(postfix)}:${smtpPort}`, tls: postfix && certificateOf(postfix) }
    : { mode: "content_filter", listen: `127.0.0.1:${ports.filter}` };
  document.delete("milter");
  add(document, "smtp", smtp, inFront ? "Where mail from outside arrives." : "Where Postfix hands over queued mail.");
  document.setIn(["relay", "to"], `127.0.0.1:${inFront ? ports.nextHop : ports.reinject}`);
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

function followPostfix(document: Document, postfix: Postfix): void {
  const hostname = domainName.safeParse(postfix.value("myhostname")).data;
  if (hostname) add(document, "hostname", hostname, "As Postfix's myhostname.");
  const delimiter = postfix.value("recipient_delimiter");
  if (delimiter !== "+") add(document, "recipientDelimiter", delimiter, "As Postfix's recipient_delimiter.");
  const megabytes = Math.ceil(Number(postfix.value("message_size_limit")) / 2 ** 20) + SIZE_MARGIN_MB;
  if (megabytes * 2 ** 20 > operationSettings.limits.parse({}).messageSize) {
    add(document, "limits", { messageSize: `${megabytes}MB` }, "Above Postfix's message_size_limit.");
  }
}

function add(document: Document, name: string, value: unknown, comment: string): void {
  const pair = document.createPair(name, value);
  if (isScalar(pair.key)) Object.assign(pair.key, { spaceBefore: true, commentBefore: ` ${comment}` });
  document.add(pair);
}
