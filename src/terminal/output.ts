// Writes a long run's results in batches, waiting for a slow reader, with a progress bar on standard error.
// The bar shows only on a terminal, and only once a run has proved long.
import { bar, counted } from "./text.js";

const BATCH_CHARACTERS = 64 * 1024;
const REFRESH_MS = 100;
const PROGRESS_AFTER_MS = 1000;
const BAR_COLUMNS = 24;
const ERASE_LINE = "\r\x1b[K";

export class Output {
  readonly #noun: string;
  readonly #measure: (() => number | undefined) | undefined;
  readonly #started = Date.now();
  #flushed = this.#started;
  #batch = "";
  #count = 0;
  #bytes = 0;
  #total: { bytes: number | undefined } | undefined;
  #barShown = false;

  /** `measure` gives the bytes of all input, if they can be known. It is called at most once, when the bar appears. */
  constructor(noun: string, measure?: () => number | undefined) {
    this.#noun = noun;
    this.#measure = measure;
  }

  /** Takes the text for `count` finished items, which were `bytes` of the input. */
  async add(text: string, count: number, bytes = 0): Promise<void> {
    this.#batch += text;
    this.#count += count;
    this.#bytes += bytes;
    if (this.#batch.length >= BATCH_CHARACTERS || Date.now() - this.#flushed >= REFRESH_MS) await this.send();
  }

  /** Writes what is waiting, with more to come. */
  async send(): Promise<void> {
    await this.flush();
    this.#showProgress();
  }

  /** Writes what is waiting, and takes the bar off the screen. */
  async flush(): Promise<void> {
    if (this.#barShown) process.stderr.write(ERASE_LINE);
    this.#barShown = false;
    this.#flushed = Date.now();
    const batch = this.#batch;
    this.#batch = "";
    if (batch) await new Promise((written) => process.stdout.write(batch, written));
  }

  #showProgress(): void {
    const elapsed = Date.now() - this.#started;
    if (!process.stderr.isTTY || elapsed < PROGRESS_AFTER_MS) return;
    this.#total ??= { bytes: this.#measure?.() };
    const share = this.#total.bytes ? Math.min(1, this.#bytes / this.#total.bytes) : undefined;
    const gauge = share === undefined ? "" : `▕${bar(share, BAR_COLUMNS)}▏ ${Math.floor(share * 100)}%  `;
    const line = `${gauge}${counted(this.#count, this.#noun)}, ${Math.round((this.#count * 1000) / elapsed)} a second`;
    process.stderr.write(line.slice(0, (process.stderr.columns || 80) - 1));
    this.#barShown = true;
  }
}
