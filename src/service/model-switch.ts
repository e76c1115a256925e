// Keeps the scanner pool on the models that the site has chosen. Models that do not load never stop mail: the
// serving ones stay, and at a start the configured ones stand in.
import { mkdirSync, rmSync, utimes } from "node:fs";
import type { Logger } from "pino";
import type { Config } from "../config/schema.js";
import { answerFile, configuredModels, modelsInUse, modelsPath, publish, readChoice } from "../models/choice.js";
import { ScannerPool } from "../scan/pool/pool.js";

const LOOK_EVERY_MS = 1000;

export interface Scanners {
  readonly pool: ScannerPool;
  /** Starts new scanners with the models and plugins now on disk. Rejects if they cannot load. */
  reload(): Promise<void>;
  close(): Promise<void>;
}

export async function startScanners(config: Config, logger: Logger): Promise<Scanners> {
  const optionsFor = (models: string): object => ({ models, plugins: config.plugins });
  const start = (models: string): Promise<ScannerPool> =>
    ScannerPool.start(config.scanners, optionsFor(models), logger);
  let choice = readChoice(config);
  let folder = modelsInUse(config, choice);
  let refused: string | undefined;
  const pool = await start(folder).catch((error: Error) => {
    if (choice.ids.length === 0) throw error;
    logger.error({ cause: error.message }, "The chosen models do not load, so the configured ones serve");
    [folder, refused] = [configuredModels(config), error.message];
    return start(folder);
  });

  function answer(): void {
    try {
      mkdirSync(modelsPath(config), { recursive: true });
      publish(answerFile(config), { serial: choice.serial, folder, refused });
    } catch (err) {
      logger.warn({ err }, '"mailweir models" cannot be told which models serve');
    }
  }

  async function load(evenIfServing: boolean): Promise<void> {
    choice = readChoice(config);
    const chosen = modelsInUse(config, choice);
    try {
      if (evenIfServing || chosen !== folder) await pool.replace(optionsFor(chosen));
      if (chosen !== folder) logger.info({ models: chosen }, "switched models");
      [folder, refused] = [chosen, undefined];
    } catch (error) {
      refused = (error as Error).message;
      throw error;
    } finally {
      answer();
    }
  }

  // Two replacements at once would retire each other's process.
  let latest: Promise<unknown> = Promise.resolve();
  function inTurn(work: () => Promise<void>): Promise<void> {
    const done = latest.then(work);
    latest = done.catch(() => {});
    return done;
  }

  answer();
  const timer = setInterval(() => {
    utimes(answerFile(config), new Date(), new Date(), () => {});
    inTurn(async () => (readChoice(config).serial === choice.serial ? undefined : load(false))).catch((err: unknown) =>
      logger.error({ err }, "The old models stay, as the chosen ones do not load"),
    );
  }, LOOK_EVERY_MS);

  return {
    pool,
    reload: () => inTurn(() => load(true)),
    async close(): Promise<void> {
      clearInterval(timer);
      await latest;
      await pool.close();
      rmSync(answerFile(config), { force: true });
    },
  };
}
