// Proves that the libraries behind the bundled plugins work on this machine, by having each find a link in a sample.
import { readFileSync } from "node:fs";
import { installedPath } from "../installation.js";
import type { PluginSettings } from "../plugins/settings.js";
import type { Scanner } from "./scanner.js";

export const ATTACHMENTS_SAMPLE: string = installedPath("test-fixtures/samples/attachments.eml");
const FOUND_IN = { pdf: "pdf", qr: "qr", ocr: "picture" } as const;

/** What is wrong, in words for the administrator. */
export async function faultsOfPlugins(scanner: Scanner, { disabled = [] }: PluginSettings): Promise<readonly string[]> {
  const { links } = (await scanner.scan(readFileSync(ATTACHMENTS_SAMPLE))).assessment;
  if (scanner.faults().length > 0) return scanner.faults();
  return (["pdf", "qr", "ocr"] as const)
    .filter((name) => !disabled.includes(name) && !links.some(({ foundIn }) => foundIn === FOUND_IN[name]))
    .map((name) => `The plugin ${name} finds nothing in a sample file.`);
}
