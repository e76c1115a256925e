// Runs `mailweir sweep log`: which delivered mail held a link that is now blocked, who got it, and who clicked.
// It reads a million entries in under a minute, so it needs no workers.

import { DateTime } from "luxon";
import { loadSettings } from "../../config/load-config.js";
import type { Config } from "../../config/schema.js";
import { blockedPart } from "../../jobs/retraction/blocked-links.js";
import { Policy } from "../../live-policy/live-policy.js";
import { loadPlugins } from "../../plugins/load-plugins.js";
import { requireStore } from "../../store/backup.js";
import { type Delivered, deliveredAfter } from "../../store/delivered-links.js";
import { firstIdAt } from "../../store/ids.js";
import { openStore, type Store } from "../../store/store.js";
import { SweepOutput } from "../../sweep/sweep-output.js";
import { Output } from "../../terminal/output.js";
import { counted, jsonLine, safe } from "../../terminal/text.js";
import { UserError } from "../../user-error.js";
import type { SweepOptions } from "../commands/sweep.js";
import { readTime } from "../quarantine/filter.js";

function asJson(message: Delivered): string {
  const dated = <T extends { at: number }>(event: T) => ({ ...event, at: new Date(event.at).toISOString() });
  return jsonLine({ ...dated(message), clicks: message.clicks.map(dated) });
}

function asText({ id, at, from, subject, recipients, links, clicks }: Delivered, zone: string): string {
  const time = (ms: number): string => DateTime.fromMillis(ms, { zone }).toFormat("yyyy-MM-dd HH:mm");
  const lines = [
    `${time(at)}  ${id}  ${from}  ${subject}`,
    `Delivered to: ${recipients.join(", ")}`,
    ...links.map((link) => `Now blocked: ${link}`),
    ...clicks.map(
      (click) => `CLICKED by ${click.recipient || "one of them"} at ${time(click.at)}, from ${click.client}`,
    ),
  ];
  return `${lines.map((line) => safe(line)).join("\n    ")}\n\n`;
}

export async function sweepLog(options: SweepOptions): Promise<void> {
  const config = loadSettings(options.config);
  requireStore(config);
  const store = await openStore(config);
  try {
    await sweep(store, config, options);
  } finally {
    await store.close();
  }
}

async function sweep(store: Store, config: Config, options: SweepOptions): Promise<void> {
  const { json = false, since } = options;
  const policy = new Policy(config, store);
  await policy.refresh();
  if (config.plugins.blockLists.length + config.plugins.modules.length === 0 && !policy.blocksSomeDomain) {
    throw new UserError(
      "There is nothing to compare the log with; block a domain under Lists, or name a file in plugins.blockLists.",
    );
  }
  const start = { after: firstIdAt(readTime("--since", since, config.timeZone) ?? 0), read: 0, found: 0, clicked: 0 };
  const plugins = await loadPlugins(config.plugins);
  const output = new SweepOutput(options.output, JSON.stringify(["log", since, json]), start, new Output("message"));

  let { state } = output;
  const nextPage = () =>
    deliveredAfter(store.db, state.after).catch((cause: Error) => {
      throw new UserError(`The log cannot be read: ${cause.message}. Run the same command again.`, { cause });
    });
  for (let page = await nextPage(); page; page = await nextPage()) {
    const found = page.messages.flatMap((message) => blockedPart(message, plugins, policy));
    state = {
      after: page.last,
      read: state.read + page.entries,
      found: state.found + found.length,
      clicked: state.clicked + found.filter(({ clicks }) => clicks.length > 0).length,
    };
    const text = found.map((message) => (json ? asJson(message) : asText(message, config.timeZone)));
    await output.add(text.join(""), state, page.entries);
  }
  await output.finish("");
  await output.tell(
    `${counted(state.read, "message")} in the log: ${state.found} delivered with a link that is now blocked, ${state.clicked} of them clicked\n`,
  );
}
