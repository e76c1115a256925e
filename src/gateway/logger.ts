// The log on standard output: JSON lines for a machine, or short lines for a person.
// A reader that is slow or gone, or a full disk, costs log lines and never mail.
import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import { oneLine } from "../catalogue/evidence.js";

/** One write carries the lines of many messages. */
const FLUSH_EVERY_MS = 100;
const FLUSH_AT_BYTES = 8192;
const MAX_UNWRITTEN_BYTES = 8 * 1024 * 1024;

export function createLogger(level: string, format: "json" | "text"): Logger {
  const output = destination({
    dest: 1,
    sync: false,
    minLength: FLUSH_AT_BYTES,
    maxLength: MAX_UNWRITTEN_BYTES,
    periodicFlush: FLUSH_EVERY_MS,
  });
  output.on("error", () => {});
  const options = {
    level,
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (name: string) => ({ level: name }) },
  };
  return pino(options, format === "json" ? output : { write: (line) => output.write(readable(line)) });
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
