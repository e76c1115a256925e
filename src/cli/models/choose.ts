// Runs `mailweir models show`, `check`, `use` and `back`.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../config/load-config.js";
import { installedPath } from "../../installation.js";
import { type ModelSettings, modelsInUse, readChoice } from "../../models/choice.js";
import { CARD, readManifest } from "../../models/manifest.js";
import { keepCopy, runningAnswers, switchTo } from "../../models/switching.js";
import { checkModelFolder } from "../../scan/check-models.js";
import { counted, safe } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import type { ConfigOption } from "../quarantine/options.js";

function say(...lines: string[]): void {
  process.stdout.write(`${lines.map((line) => safe(line)).join("\n")}\n`);
}

function describe(folder: string): string {
  try {
    const { id, date } = readManifest(folder);
    return `${id} of ${date}, ${folder === installedPath("models") ? "as shipped" : `in ${folder}`}`;
  } catch (error) {
    return `unusable: ${(error as UserError).message}`;
  }
}

function isUsable(folder: string): boolean {
  try {
    readManifest(folder);
    return true;
  } catch {
    return false;
  }
}

export function show({ config }: ConfigOption): void {
  const settings = loadSettings(config);
  if (existsSync(settings.dataDir)) requireOwner(settings, [0]);
  const { ids } = readChoice(settings);
  const folder = modelsInUse(settings, { ids });
  say(`In use: ${describe(folder)}`);
  if (existsSync(join(folder, CARD))) say(`Their card: ${join(folder, CARD)}`);
  for (const step of ids.keys()) say(`Before: ${describe(modelsInUse(settings, { ids: ids.slice(step + 1) }))}`);
  const answers = runningAnswers(settings);
  if (answers.length === 0) say(`No gateway runs on ${settings.dataDir}.`);
  for (const answer of answers) {
    if (answer.folder === folder) say("The gateway serves the models in use.");
    else say(`The gateway serves ${describe(answer.folder)}: ${answer.refused ?? "it has yet to switch"}`);
  }
}

export async function check(named: string | undefined, { config }: ConfigOption): Promise<void> {
  const folder = named ?? modelsInUse(loadSettings(config));
  const { featureVersion, files, probes } = await checkModelFolder(folder);
  const checked = `${counted(Object.keys(files).length, "checksum")} and ${counted(probes, "probe")}`;
  say(`Models ${describe(folder)}: feature version ${featureVersion}, ${checked} are right.`);
}

export async function use(folder: string, { config }: ConfigOption): Promise<void> {
  const settings = loadSettings(config);
  requireOwner(settings);
  const manifest = await checkModelFolder(folder);
  const { ids } = readChoice(settings);
  await change(settings, [manifest.id, ...ids.filter((id) => id !== manifest.id)], () =>
    keepCopy(settings, folder, manifest),
  );
}

export async function back({ config }: ConfigOption): Promise<void> {
  const settings = loadSettings(config);
  requireOwner(settings);
  const { ids } = readChoice(settings);
  if (ids.length === 0) throw new UserError('there are no earlier models; "mailweir models use" has chosen none');
  // After an upgrade, the earlier copies may be of another feature version.
  const earlier = ids.slice(1).filter((id) => isUsable(modelsInUse(settings, { ids: [id] })));
  await change(settings, earlier);
}

/** Files that another user made, root included, would be closed to the gateway. */
function requireOwner({ dataDir }: ModelSettings, alsoAllowed: readonly number[] = []): void {
  const owner = statSync(dataDir, { throwIfNoEntry: false })?.uid;
  if (owner === undefined) throw new UserError(`there is no data folder ${dataDir}; give the gateway's --config`);
  if ([owner, ...alsoAllowed].includes(process.getuid?.() ?? owner)) return;
  throw new UserError(`${dataDir} belongs to another user; run this as the gateway's user, with sudo -u`);
}

async function change(settings: ModelSettings, ids: readonly string[], prepare?: () => void): Promise<void> {
  let gateways: number;
  try {
    prepare?.();
    gateways = await switchTo(settings, ids);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new UserError(`cannot write to ${settings.dataDir} (${code}); make room there, and check its permissions`);
  }
  say(
    `In use: ${describe(modelsInUse(settings))}`,
    gateways > 0 ? "The gateway has switched." : "No gateway is running; the next start will load them.",
  );
}
