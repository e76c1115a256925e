// `mailweir unwrap`: puts the original addresses back in place of links to the click page. It needs no key,
// configuration or store, so it still works when Mailweir has been removed from the mail's way.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { UserError } from "../../user-error.js";

export function register(program: Command): void {
  program
    .command("unwrap")
    .description("restore the original links in a URL, a text, a message or an mbox, and print the result")
    .argument("[inputs...]", 'rewritten links, files, or "-" for standard input')
    .action(async (inputs: string[]) => {
      if (inputs.length === 0 && process.stdin.isTTY)
        throw new UserError("name a link or a file, or pipe a message in");
      const { unwrapFile } = await import("../../edit/unwrap.js");
      for (const input of inputs.length > 0 ? inputs : ["-"]) {
        process.stdout.write(input.includes("://") ? `${await unwrapText(input)}\n` : unwrapFile(await read(input)));
      }
    });
}

async function unwrapText(text: string): Promise<string> {
  const { unwrapClickLinks } = await import("../../edit/click-link.js");
  const { resolveLink } = await import("../../mail/resolve-link.js");
  // A later gateway may have wrapped our link in one of its own.
  for (const candidate of [text, resolveLink(text) ?? text]) {
    const restored = unwrapClickLinks(candidate);
    if (restored !== candidate) return restored;
  }
  return text;
}

function read(input: string): Promise<Buffer> {
  if (input === "-") return buffer(process.stdin);
  return readFile(input).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UserError(`cannot read ${input} (${code}); name a file, or a link that begins with https://`);
  });
}
