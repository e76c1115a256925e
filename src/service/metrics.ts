// The Prometheus metrics. No label ever holds text from a message, so their number is fixed.
import { setTimeout as wait } from "node:timers/promises";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { ListStatus } from "../feeds/list-status.js";
import type { ScannerPool } from "../scan/pool/pool.js";
import { type Usage, usageOf } from "../scan/pool/usage.js";

const STORE_DEADLINE_MS = 2000;

export class Metrics {
  readonly registry = new Registry();

  readonly messages = new Counter({
    name: "mailweir_messages_total",
    help: "Messages, by front and by result: accepted, deferred or refused.",
    labelNames: ["front", "result"],
    registers: [this.registry],
  });

  readonly outcomes = new Counter({
    name: "mailweir_outcomes_total",
    help: "Recipients of scanned messages that were not deferred, by verdict and action.",
    labelNames: ["verdict", "action"],
    registers: [this.registry],
  });

  readonly notScanned = new Counter({
    name: "mailweir_not_scanned_total",
    help: "Messages that passed a limit of the scanner.",
    registers: [this.registry],
  });

  readonly refusedRecipients = new Counter({
    name: "mailweir_refused_recipients_total",
    help: "Recipients that the proxy turned away at RCPT, by result: deferred or refused.",
    labelNames: ["result"],
    registers: [this.registry],
  });

  readonly seconds = new Histogram({
    name: "mailweir_message_seconds",
    help: "Time from a whole message in memory to its reply.",
    buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 20, 60],
    registers: [this.registry],
  });

  watch(pool: ScannerPool): void {
    const sum = (read: (usage: Usage) => number): number =>
      [process.pid, ...pool.pids].flatMap((pid) => usageOf(pid) ?? []).reduce((total, usage) => total + read(usage), 0);
    this.sample("mailweir_scanners", "Scanner processes that take messages.", () => pool.pids.length);
    this.sample("mailweir_scans_waiting", "Messages that wait for a scanner.", () => pool.waiting);
    this.sample("mailweir_scanner_failures_total", "Scanner processes that died or were killed.", () => pool.failures);
    this.sample("mailweir_memory_bytes", "Resident memory of all processes.", () => sum((use) => use.residentBytes));
  }

  /** A list without an age is missing, or has never been downloaded. */
  watchLists(read: () => readonly ListStatus[]): void {
    const gauge = (name: string, help: string, figureOf: (status: ListStatus) => number | undefined): Gauge =>
      new Gauge({
        name,
        help,
        labelNames: ["list"],
        registers: [this.registry],
        collect() {
          this.reset();
          for (const status of read()) {
            const figure = figureOf(status);
            if (figure !== undefined) this.set({ list: status.name }, figure);
          }
        },
      });
    gauge("mailweir_block_list_age_seconds", "Time since a block list last changed.", ({ ageMs }) =>
      ageMs === undefined ? undefined : Math.round(ageMs / 1000),
    );
    gauge(
      "mailweir_block_list_up",
      "0 if a block list is missing, or its last download failed.",
      ({ ageMs, failure }) => Number(ageMs !== undefined && !failure),
    );
  }

  /** The figure is NaN while the store is away, which must not cost the other metrics. */
  watchWebhook(read: () => Promise<{ lagMs: number }>): void {
    new Gauge({
      name: "mailweir_webhook_lag_seconds",
      help: "How long the oldest event has waited for the webhook.",
      registers: [this.registry],
      async collect() {
        const late = wait(STORE_DEADLINE_MS, undefined, { ref: false });
        const status = await Promise.race([read().catch(() => undefined), late]);
        this.set(status ? status.lagMs / 1000 : Number.NaN);
      },
    });
  }

  /** `read` runs at each scrape. A name that ends in _total is a counter. */
  sample(name: string, help: string, read: () => number): void {
    const Kind = name.endsWith("_total") ? Counter : Gauge;
    const collect = (): void => {
      metric.reset();
      metric.inc(read());
    };
    const metric: { reset(): void; inc(by: number): void } = new Kind({
      name,
      help,
      collect,
      registers: [this.registry],
    });
  }
}
