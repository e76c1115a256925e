// Where this copy of Mailweir lies, so that models and assets are found from a checkout and from a package alike.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const manifest = require.resolve("mailweir/package.json");

export const VERSION: string = require(manifest).version;

export function installedPath(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}
