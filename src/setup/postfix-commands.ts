// Turns the files in config/postfix/ into postconf commands that fit this machine's Postfix and keep what it has.
// The commands can be run twice, and the first saves the two files as they were.
import { readFileSync } from "node:fs";
import { installedPath } from "../installation.js";
import { type Changes, fitToPostfix, PORT_25 } from "./fit-postfix.js";
import { type Plan, withPorts } from "./plan.js";
import type { Postfix } from "./postfix.js";
import { keyOf, readParameters, readServices, type Service } from "./postfix-files.js";

/** Without a Postfix to ask, they are for one as it comes. */
export function postfixCommands(plan: Plan, postfix: Postfix | undefined): string[] {
  const hasSubmission = postfix && postfix.submissionSmtpds(plan.smtpPort).length > 0;
  const piece = (file: string): string =>
    ["all", plan.place, ...(hasSubmission ? ["submission"] : [])]
      .map((folder) => withPorts(readFileSync(installedPath("config/postfix", folder, file), "utf8"), plan.ports))
      .join("\n");
  const shipped = readServices(piece("master.cf"));
  const changes: Changes = {
    parameters: new Map(readParameters(piece("main.cf"))),
    services: shipped.filter((service) => ![PORT_25, "submission/inet"].includes(keyOf(service))),
    amended: shipped.filter((service) => keyOf(service) === PORT_25),
  };
  if (postfix) fitToPostfix(changes, plan, postfix);

  return [
    'cd "$(postconf -h config_directory)"',
    'for file in main.cf master.cf; do test -e "$file.before-mailweir" || cp -p "$file" "$file.before-mailweir"; done',
    ...postconf(
      "-e",
      [...changes.parameters].map(([name, value]) => `${name} = ${value}`),
    ),
    ...postconf("-M", changes.services.map(entryOf)),
    ...postconf("-P", [...changes.services, ...changes.amended].flatMap(optionsOf)),
    "postfix reload",
  ];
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
