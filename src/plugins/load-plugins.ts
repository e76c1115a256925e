// Sets up the bundled plugins and the user's own. A bundled plugin's code is imported when a file of its kind
// first comes by, so mail without attachments pays nothing. A module that cannot be used stops the start.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Reason } from "../detect/reason.js";
import type { Message } from "../mail/message.js";
import { UserError } from "../user-error.js";
import type { CreatePlugin, FileKind, Plugin } from "./api.js";
import { blockListsOf } from "./block-lists.js";
import { PluginFault } from "./errors.js";
import type { Inspected } from "./findings.js";
import { Inspection, type InspectionTerms, type Inspector } from "./inspection.js";
import { BUNDLED_PLUGINS, type BundledPlugin, DEFAULT_TIME_LIMIT_MS, type PluginSettings } from "./settings.js";

export interface Plugins {
  /** Its reasons include those of `inspectUrl` for every link. */
  inspect(message: Message, terms?: InspectionTerms): Promise<Inspected>;
  inspectUrl(target: string): Reason[];
  /** Faults of the installation that have shown so far, in words for its administrator. */
  faults(): string[];
}

type Import = () => Promise<{ default: CreatePlugin }>;

const BUNDLED: Record<BundledPlugin, readonly [Import, kinds?: readonly FileKind[]]> = {
  "risky-files": [() => import("../../plugins/risky-files/index.js")],
  archives: [() => import("../../plugins/archives/index.js"), ["zip", "archive"]],
  documents: [() => import("../../plugins/documents/index.js"), ["zip", "office", "mail", "sealed", "text"]],
  html: [() => import("../../plugins/html/index.js"), ["html", "svg"]],
  calendar: [() => import("../../plugins/calendar/index.js"), ["calendar"]],
  pdf: [() => import("../../plugins/pdf/index.js"), ["pdf"]],
  qr: [() => import("../../plugins/qr/index.js"), ["image", "svg", "html"]],
  ocr: [() => import("../../plugins/ocr/index.js"), ["image"]],
};

export async function loadPlugins(settings: PluginSettings = {}): Promise<Plugins> {
  const { disabled = [], blockLists = [], modules = [], timeLimit = DEFAULT_TIME_LIMIT_MS } = settings;
  const inspectors = BUNDLED_PLUGINS.filter((name) => !disabled.includes(name)).map(onFirstUse);
  // It looks at the body of every message too.
  await inspectors.find(({ name }) => name === "qr")?.load?.();
  if (blockLists.length > 0) {
    const { default: create } = await import("../../plugins/block-list/index.js");
    inspectors.push({
      name: "block-list",
      plugin: await create({ files: blockListsOf(settings), dataDir: settings.dataDir }),
    });
  }
  for (const { module, options = {} } of modules) {
    inspectors.push({ name: module, plugin: await loadModule(module, options), mayWait: true });
  }
  return {
    inspect: (message, terms = {}) => new Inspection(message, inspectors, timeLimit, terms).run(),
    faults: () => inspectors.flatMap(({ plugin, fault }) => [...(plugin.faults?.() ?? []), ...(fault ? [fault] : [])]),
    inspectUrl: (target) => inspectors.flatMap(({ plugin }) => plugin.inspectUrl?.(target) ?? []),
  };
}

function onFirstUse(name: BundledPlugin): Inspector {
  const [importPlugin, kinds] = BUNDLED[name];
  const inspector: Inspector = {
    name,
    plugin: { kinds },
    async load() {
      try {
        inspector.plugin = { ...(await (await importPlugin()).default({})), kinds };
      } catch (cause) {
        throw new PluginFault(`The plugin ${name} cannot be loaded`, cause);
      }
      inspector.load = undefined;
    },
  };
  return inspector;
}

async function loadModule(path: string, options: Record<string, unknown>): Promise<Plugin> {
  const refuse = (cause: string): UserError =>
    new UserError(`The plugin ${path} ${cause}. Mend it, or take it out of plugins.modules.`);
  if (!existsSync(path)) throw new UserError(`There is no plugin at ${path}. Correct its path in plugins.modules.`);
  let plugin: Plugin | undefined;
  try {
    const { default: create }: { default?: CreatePlugin } = await import(pathToFileURL(path).href);
    if (typeof create !== "function") throw refuse("must export a function as its default");
    plugin = await create(options);
  } catch (error) {
    throw error instanceof UserError ? error : refuse(`failed to start (${String(error).split("\n", 1)[0]})`);
  }
  if (!plugin?.inspectMessage && !plugin?.inspectFile && !plugin?.inspectUrl) {
    throw refuse("must return an object with inspectMessage, inspectFile or inspectUrl");
  }
  return plugin;
}
