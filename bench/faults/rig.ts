// The gateway, its next hop and its disk, with the faults that can be done to them.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Gateway } from "../../tests/support/gateway.js";
import type { ImapRelay } from "../../tests/support/imap-relay.js";
import { type Connection, type Delivery, FakeNextHop } from "../../tests/support/next-hop.js";
import { newDatabase, type startPostgres } from "../../tests/support/postgres.js";
import { SETTINGS } from "../traffic/sender.js";
import type { Ledger } from "./ledger.js";
import { SmallDisk } from "./small-disk.js";

/** A fault that is a state, not an event, holds until `lasting` resolves. */
export type Fault = (lasting: () => Promise<void>) => Promise<void>;

type Storage = SmallDisk | Awaited<ReturnType<typeof startPostgres>>;

const HOP_FAULTS = [
  "next hop down",
  "next hop drops before the dot",
  "next hop drops the message",
  "next hop defers the message",
  "next hop drops its reply",
  "next hop stalls before the dot",
  "next hop stalls its reply",
] as const;
/** Far below the default, so that a stall is sat out in seconds. */
const HOP_TIMEOUT_MS = 2000;
/** The time that the outbox has for noting a delivery, on a disk with room. */
const NOTED_WITHIN_MS = 2000;
/** Before a copy is kept, while it is only marked as deleted, once it is gone, and as it is put back. */
const IMAP_STEPS = ["UID FETCH", "UID STORE", "UID EXPUNGE", "APPEND"] as const;
const IMAP_STEP_WITHIN_MS = 4000;

export class Rig {
  /** The commands after which the gateway was killed or its connection cut. */
  readonly struckAt: string[] = [];
  /** Resolves when the gateway listens. Until then, its old ports are not ours to connect to. */
  running: Promise<unknown> = Promise.resolve();
  #hopFault: (typeof HOP_FAULTS)[number] | undefined;
  readonly #imapTurns = { killed: 1, cut: 2 };
  /** When the store could not be written. */
  readonly #outages: { from: number; until: number }[] = [];
  /** Connections of a gateway that has been killed. What it had written to them is still read. */
  readonly #orphans = new WeakSet<Connection>();

  private constructor(
    readonly gateway: Gateway,
    readonly hop: FakeNextHop,
    /** Takes what the outbox sends, and has the same faults. */
    readonly reinject: FakeNextHop,
    private readonly storage: Storage,
    private readonly ledger: Ledger,
    private readonly draw: (below: number) => number,
    private readonly imap: ImapRelay | undefined,
  ) {
    for (const each of [hop, reinject]) {
      each.script = (command, delivery) =>
        delivery ? this.#takeMessage(delivery, each === reinject) : this.#takeCommand(command);
    }
  }

  static async start(
    storage: Storage,
    ledger: Ledger,
    draw: (below: number) => number,
    imap?: ImapRelay,
  ): Promise<Rig> {
    const [hop, reinject] = [await FakeNextHop.start(), await FakeNextHop.start()];
    const relay = { to: hop.address, reinject: reinject.address, timeout: `${HOP_TIMEOUT_MS}ms` };
    const stored =
      storage instanceof SmallDisk
        ? { dataDir: storage.folder }
        : { store: { url: await newDatabase(storage.folder) } };
    return new Rig(
      await Gateway.start({ ...SETTINGS, relay, ...stored, mailboxes: imap?.access }),
      hop,
      reinject,
      storage,
      ledger,
      draw,
      imap,
    );
  }

  /** Faults of one group come one after another, and the groups overlap. */
  get faults(): Record<string, Fault>[] {
    const ofHop = HOP_FAULTS.map((name): [string, Fault] => [
      name,
      async (lasting) => {
        this.#hopFault = name;
        await lasting();
        this.#hopFault = undefined;
      },
    ]);
    const ofProcesses: Record<string, Fault> = {
      "gateway killed": () => this.#restart("SIGKILL"),
      "gateway stopped": () => this.#restart("SIGTERM"),
      "scanners killed": async () => {
        for (const pid of this.gateway.scanners()) process.kill(pid, "SIGKILL");
      },
    };
    const { storage, imap } = this;
    if (imap) {
      ofProcesses["gateway killed in a mailbox"] = async () => {
        if (await this.#atImapStep(imap, "killed")) await this.#restart("SIGKILL");
      };
      ofProcesses["IMAP connection cut"] = async () => void (await this.#atImapStep(imap, "cut"));
    }
    if (storage instanceof SmallDisk) {
      const diskFull: Fault = (lasting) =>
        this.#withoutStore(() =>
          storage
            .fill()
            .then(lasting)
            .finally(() => storage.free()),
        );
      return [ofProcesses, Object.fromEntries(ofHop), { "disk full": diskFull }];
    }
    // The gateway does not start without its store, so the two are not killed together.
    ofProcesses["PostgreSQL killed"] = (lasting) =>
      this.#withoutStore(() => storage.stop().then(lasting).finally(storage.start));
    return [ofProcesses, Object.fromEntries(ofHop)];
  }

  /** The steps take turns. A cut keeps the command from Dovecot, and a kill lets it through. False if none came. */
  #atImapStep(imap: ImapRelay, blow: "killed" | "cut"): Promise<boolean> {
    const step = IMAP_STEPS[this.#imapTurns[blow]++ % IMAP_STEPS.length];
    return new Promise((resolve) => {
      const end = (came: boolean): void => {
        clearTimeout(timer);
        imap.intercept = () => false;
        resolve(came);
      };
      const timer = setTimeout(end, IMAP_STEP_WITHIN_MS, false);
      imap.intercept = (command) => {
        if (!new RegExp(`^\\w+ ${step} `).test(command)) return false;
        this.struckAt.push(`${blow} at ${step}`);
        end(true);
        return blow === "cut";
      };
    });
  }

  async #withoutStore(outage: () => Promise<void>): Promise<void> {
    const span = { from: Date.now(), until: Number.POSITIVE_INFINITY };
    this.#outages.push(span);
    await outage();
    span.until = Date.now();
  }

  async #restart(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const { gateway } = this;
    this.running = gateway.exited.then(() => gateway.run());
    // An orderly stop excuses nothing.
    if (signal === "SIGKILL") this.kill();
    else gateway.process.kill(signal);
    await this.running;
  }

  kill(): void {
    const now = Date.now();
    const recent = this.#outages.filter(({ until }) => now - until < NOTED_WITHIN_MS);
    this.ledger.gatewayKilled(Math.min(now, ...recent.map(({ from }) => from)) - NOTED_WITHIN_MS);
    for (const connection of this.reinject.connections) this.#orphans.add(connection);
    this.gateway.process.kill("SIGKILL");
  }

  async #takeCommand(command: string): Promise<string | undefined> {
    const fault = this.#hopFault;
    if (fault === "next hop down") return "drop";
    if (!fault?.endsWith("before the dot") || (command !== "DATA" && this.draw(4) > 0)) return undefined;
    if (fault === "next hop stalls before the dot") await sleep(2 * HOP_TIMEOUT_MS, undefined, { ref: false });
    return "drop";
  }

  async #takeMessage(
    { sender, recipients, raw, connection }: Delivery,
    byOutbox: boolean,
  ): Promise<string | undefined> {
    const fault = this.#hopFault;
    if (fault === "next hop down" || fault === "next hop drops the message") return "drop";
    if (fault === "next hop defers the message") return "452 4.3.1 Insufficient system storage";
    const attempt = this.ledger.delivered(sender, recipients, raw, byOutbox);
    if (this.#orphans.has(connection)) attempt.window = "the gateway died before noting a delivery";
    const isWithheld = fault?.endsWith("its reply");
    // A busy machine can stall the next hop unasked.
    const isLate = Date.now() - (attempt.endedAt ?? 0) >= HOP_TIMEOUT_MS;
    if (isWithheld || isLate) attempt.window = "the next hop's reply was lost";
    if (!isWithheld) return undefined;
    if (fault === "next hop stalls its reply" && !connection.socket.destroyed) await once(connection.socket, "close");
    return "drop";
  }
}
