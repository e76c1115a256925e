// Input for sweeps, and ways to see how far one has come.
import { readFileSync, writeFileSync } from "node:fs";
import { mixedMail } from "../../bench/traffic/mail.js";
import { until } from "./until.js";

/** An mbox of clean mail and phishing, with 8-bit text, and a NUL and half a surrogate pair in one subject. */
export function writeArchive(file: string, messages: number): void {
  const raws = Array.from({ length: messages }, (_, number) =>
    mixedMail("sweep", number, 20_000).raw.toString("latin1"),
  );
  raws[1] = "From: a@b.example\nSubject: =?utf-16be?b?AADYAA==?=\n\nhttp://a.example/\0\n";
  writeFileSync(file, raws.map((raw) => `From a@b.example Mon Jan  4 10:00:00 2027\n${raw}\n`).join(""), "latin1");
}

/** Waits until the note beside an output file says that some of it is safe. */
export function begun(output: string): Promise<unknown> {
  return until("a sweep to make progress", () => {
    try {
      return JSON.parse(readFileSync(`${output}.progress`, "utf8")).bytes > 0;
    } catch {
      return false;
    }
  });
}
