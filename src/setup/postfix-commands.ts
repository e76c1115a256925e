// Turns the files in config/postfix/ into postconf commands that fit this machine's Postfix and keep what it has.
// The commands can be run twice, and the first saves the two files as they were.
import { readFileSync } from "node:fs";
import { installedPath } from "../installation.js";
import { UserError } from "../user-error.js";
import { seals } from "./milters.js";
import { type Plan, withPorts } from "./plan.js";
import type { Postfix } from "./postfix.js";
import { itemsOf, keyOf, readParameters, readServices, type Service } from "./postfix-files.js";

/** In the files that ship, this entry stands for whichever get the mail from outside. */
const PORT_25 = "smtp/inet";
const CHROOT_COLUMN = 2;

interface Changes {
  readonly parameters: Map<string, string>;
  /** New entries of master.cf. */
  services: Service[];
}

/** Without a Postfix to ask, they are for one as it comes. */
export function postfixCommands(plan: Plan, postfix: Postfix | undefined): string[] {
  const piece = (file: string): string =>
    ["all", plan.place]
      .map((folder) => withPorts(readFileSync(installedPath("config/postfix", folder, file), "utf8"), plan.ports))
      .join("\n");
  const shipped = readServices(piece("master.cf"));
  const changes = {
    parameters: new Map(readParameters(piece("main.cf"))),
    services: shipped.filter((service) => keyOf(service) !== PORT_25),
  };
  const port25 = shipped.find((service) => keyOf(service) === PORT_25);
  const smtpds = postfix ? fitToPostfix(changes, plan, postfix) : port25 ? [port25] : [];

  const changed = [
    ...changes.services,
    ...(port25 ? smtpds.map((each) => ({ ...each, options: port25.options })) : []),
  ];
  return [
    'cd "$(postconf -h config_directory)"',
    'for file in main.cf master.cf; do test -e "$file.before-mailweir" || cp -p "$file" "$file.before-mailweir"; done',
    ...postconf(
      "-e",
      [...changes.parameters].map(([name, value]) => `${name} = ${value}`),
    ),
    ...postconf("-M", changes.services.map(entryOf)),
    ...postconf("-P", changed.flatMap(optionsOf)),
    "postfix reload",
  ];
}

/** Gives the smtpd entries that get the mail from outside. */
function fitToPostfix(changes: Changes, { place, smtpPort }: Plan, postfix: Postfix): Service[] {
  const smtpds = postfix.smtpdsOn(smtpPort);
  const [first] = smtpds;
  if (!first)
    throw new UserError(`master.cf has no smtpd for port ${smtpPort}; name the port of your mail with --port`);
  const extend = (name: string, list: (shipped: string) => string[]): unknown =>
    changes.parameters.set(name, list(changes.parameters.get(name) ?? "").join(", "));
  // What port 25 has of a list, without what an earlier run put there.
  const kept = (name: string, ours: string): string[] => {
    const lists = smtpds.map((smtpd) => itemsOf(postfix.value(name, smtpd)).filter((item) => item !== ours));
    if (new Set(lists.map(String)).size === 1) return lists[0] ?? [];
    throw new UserError(`the entries for port ${smtpPort} differ in ${name}; edit master.cf as docs/postfix.md shows`);
  };

  const cleanupKey = `${postfix.value("cleanup_service_name", first)}/unix`;
  const cleanup = postfix.services.find((service) => keyOf(service) === cleanupKey);
  changes.services = changes.services.map((service) => {
    if (service.command === "cleanup" && cleanup) return inheriting(service, cleanup);
    return service.options.has("smtpd_authorized_xclient_hosts") ? inheriting(service, first) : service;
  });

  if (place === "milter") {
    const others = kept("smtpd_milters", postfix.value("mailweir_milter"));
    extend("mailweir_smtpd_milters", (ours) => [...others.filter((m) => !seals(m)), ours, ...others.filter(seals)]);
  } else if (place === "content-filter") {
    const [filter] = kept("content_filter", postfix.value("mailweir_filter"));
    if (filter) throw new UserError(`Postfix has the content_filter ${filter}, and room for one; use --place milter`);
    const options = kept("receive_override_options", "no_address_mappings");
    extend("mailweir_receive_options", (ours) => [...options, ours]);
  } else {
    const listeners = postfix.listenersOn(smtpPort).map(keyOf);
    const disabled = itemsOf(postfix.value("master_service_disable")).filter((key) => !listeners.includes(key));
    extend("master_service_disable", (ours) => [...disabled, ours.replace(PORT_25, listeners.join(" "))]);
  }
  return smtpds;
}

/** An entry of ours that stands in for one of the site's. The chroot matters, as socket paths may start from it. */
function inheriting(service: Service, from: Service): Service {
  const columns = service.columns.with(CHROOT_COLUMN, from.columns[CHROOT_COLUMN] ?? "-");
  return { ...service, columns, options: new Map([...from.options, ...service.options]) };
}

/** `postconf -P` takes no value with a space in it, so those go into the entry itself. */
function entryOf(service: Service): string {
  const spaced = [...service.options].filter(([, value]) => /\s/.test(value));
  const { name, type, columns, command } = service;
  const words = [name, type, ...columns, command, ...spaced.map(([option, value]) => `-o {${option}=${value}}`)];
  return `${keyOf(service)}=${words.join(" ")}`;
}

function optionsOf(service: Service): string[] {
  return [...service.options].flatMap(([name, value]) =>
    /\s/.test(value) ? [] : `${keyOf(service)}/${name}=${value}`,
  );
}

function postconf(flag: string, words: readonly string[]): string[] {
  return words.length === 0 ? [] : [[`postconf ${flag}`, ...words.map(shellWord)].join(" \\\n  ")];
}

export function shellWord(text: string): string {
  return /^[\w/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
