// Reads the syntax of main.cf and master.cf, both in the files that ship and in what postconf prints.

export type Parameters = ReadonlyMap<string, string>;

/** One entry of master.cf. */
export interface Service {
  readonly name: string;
  readonly type: string;
  /** The columns private, unpriv, chroot, wakeup and maxproc. */
  readonly columns: readonly string[];
  readonly command: string;
  readonly options: Parameters;
}

/** As postconf names an entry. */
export const keyOf = ({ name, type }: Pick<Service, "name" | "type">): string => `${name}/${type}`;

/** postconf(5): a line that begins with white space continues the one before. */
function logicalLines(text: string): string[] {
  const lines = text.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  return lines.length === 0 ? [] : lines.join("\n").replace(/\n\s+/g, " ").split("\n");
}

function assignment(text: string): [string, string] {
  const [name = "", ...value] = text.split("=");
  return [name.trim(), value.join("=").trim()];
}

export function readParameters(text: string): Parameters {
  return new Map(logicalLines(text).map(assignment));
}

export function readServices(text: string): Service[] {
  return logicalLines(text).map((line) => {
    const [name = "", type = "", ...rest] = split(line, /\s/);
    const options = rest.flatMap((word, at) => (rest[at - 1] === "-o" ? [word.replace(/^\{(.*)\}$/, "$1")] : []));
    return { name, type, columns: rest.slice(0, 5), command: rest[5] ?? "", options: new Map(options.map(assignment)) };
  });
}

/** The items of a list such as smtpd_milters. One in braces stays whole. */
export function itemsOf(list: string): string[] {
  return split(list, /[\s,]/);
}

function split(text: string, separator: RegExp): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "{") depth++;
    if (character === "}") depth--;
    if (depth === 0 && separator.test(character)) items.push("");
    else items[items.length - 1] += character;
  }
  return items.filter(Boolean);
}
