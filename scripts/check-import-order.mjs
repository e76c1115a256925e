// Has Biome check that imports run one way: a folder of src may import only from the folders after it in this list.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ORDER =
  `cli service setup web sweep gateway queue erasure review jobs events feeds directory live-policy judging site-rules history store terminal scan edit delivery
  auth config policy plugins models evaluation catalogue detect sources mail net`.split(/\s+/);

const stray = readdirSync("src").find((name) => !name.endsWith(".ts") && !ORDER.includes(name));
if (stray) throw new Error(`Give src/${stray} its place in scripts/check-import-order.mjs`);

/** @type {(files: string, group: string[], message: string) => object} */
const forbid = (files, group, message) => ({
  includes: [`**/${files}`],
  linter: {
    rules: { style: { noRestrictedImports: { level: "error", options: { patterns: [{ group, message }] } } } },
  },
});
const overrides = [
  forbid("plugins/**", ["**/src/**", "!**/src/plugins/api.js"], "A plugin uses only the plugin API."),
  forbid("src/*.ts", ["./*/**"], "The files directly in src import from no folder."),
  ...ORDER.slice(1).map((folder, index) => {
    const above = ORDER.slice(0, index + 1).map((name) => `../**/${name}/**`);
    return forbid(`src/${folder}/**`, [...above, "!**/*.json"], `That folder stands above src/${folder}.`);
  }),
];

const folder = mkdtempSync(join(tmpdir(), "import-order-"));
writeFileSync(join(folder, "biome.json"), JSON.stringify({ overrides }));
const { status } = spawnSync(
  "npx",
  ["biome", "lint", "--only=style/noRestrictedImports", `--config-path=${folder}`, "src", "plugins"],
  {
    stdio: "inherit",
  },
);
rmSync(folder, { recursive: true });
process.exit(status ?? 1);
