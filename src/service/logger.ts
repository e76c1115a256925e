// The log on standard output: JSON lines for a machine, or short lines for a person.
// A reader that is slow or gone, or a full disk, costs log lines and never mail.
import { type Logger, pino, stdTimeFunctions } from "pino";
import { oneLine } from "../catalogue/evidence.js";

/** One write carries the lines of many messages. */
const FLUSH_AFTER_MS = 50;
const MAX_UNWRITTEN_BYTES = 8 * 1024 * 1024;
const MAX_FLUSH_WAIT_MS = 1000;

/** Pino's own destination would keep the process from exiting until its reader reads. */
class Output {
  #lines = "";
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly render: (line: string) => string) {
    process.stdout.removeAllListeners("error").on("error", () => {});
  }

  write(line: string): void {
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_AFTER_MS);
    this.#lines += this.render(line);
  }

  /** `done` may be called twice. */
  flush(done?: () => void): void {
    if (done) setTimeout(done, MAX_FLUSH_WAIT_MS);
    if (process.stdout.writableLength < MAX_UNWRITTEN_BYTES) process.stdout.write(this.#lines, done);
    this.#lines = "";
    this.#timer = undefined;
  }
}

const FORMATS = { json: (line: string): string => line, text: readable };

export function createLogger(level: string, format: keyof typeof FORMATS): Logger {
  const options = {
    level,
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (name: string) => ({ level: name }) },
  };
  return pino(options, new Output(FORMATS[format]));
}

function readable(line: string): string {
  const { time, level, msg, err, ...fields } = JSON.parse(line);
  const details = Object.entries({ ...fields, error: err?.message })
    .filter(([, value]) => value !== undefined && String(value) !== "")
    .map(([name, value]) => `${name}=${/^[^\s[]*$/.test(String(value)) ? value : JSON.stringify(value)}`);
  const words = [
    new Date(time).toTimeString().slice(0, 8),
    ...(level === "info" ? [] : [`${level}:`]),
    msg,
    ...details,
  ];
  return `${oneLine(words.join(" "))}\n`;
}
