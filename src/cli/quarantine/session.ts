// Opens what a command needs to work on a gateway's store, and closes it again. It never makes a new store.
import { userInfo } from "node:os";
import { loadConfig } from "../../config/load-config.js";
import { createServices, type Services } from "../../jobs/services.js";
import { Policy } from "../../live-policy/live-policy.js";
import { type Actor, Review } from "../../review/review.js";
import { Audit } from "../../store/access/audit.js";
import { requireStore } from "../../store/backup.js";
import type { About } from "../../store/events.js";
import { openStore } from "../../store/store.js";
import type { ConfigOption } from "./options.js";

export interface Session extends Services {
  readonly review: Review;
  readonly actor: Actor;
  /** Notes in the audit log what the person at this terminal did. */
  record(action: string, detail?: string, about?: About): Promise<void>;
}

function operator(): string {
  try {
    return process.env.SUDO_USER ?? userInfo().username;
  } catch {
    // A container may run under a user ID that has no name.
    return String(process.getuid?.());
  }
}

export async function withSession(options: ConfigOption, work: (session: Session) => Promise<void>): Promise<void> {
  const config = loadConfig(options.config);
  requireStore(config);
  const store = await openStore(config);
  try {
    const policy = new Policy(config, store);
    await policy.refresh();
    // The commands print each result themselves, so only the cause of a fault is worth a line.
    const tell = ({ err }: { err?: unknown }): void => void (err && process.stderr.write(`mailweir: ${err}\n`));
    const services = createServices({ config, store, policy, logger: { info: tell, warn: tell, error: tell } });
    const actor = { name: `cli:${operator()}`, administrator: true };
    const record: Session["record"] = (action, detail, about) =>
      new Audit(store).record({ holder: actor.name, client: "" }, action, detail, about);
    await work({ ...services, review: new Review(services), actor, record });
  } finally {
    await store.close();
  }
}
