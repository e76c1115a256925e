// When a block list has changed, finds the mail of the last two days whose links it now names. The administrators
// hear of each message once, and with mailboxes.retractListed it is taken back.
import { fork } from "node:child_process";
import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { hostname } from "node:os";
import { text } from "node:stream/consumers";
import { installedPath } from "../../installation.js";
import { blockListsOf } from "../../plugins/block-lists.js";
import type { ListEntry } from "../../policy/list-entry.js";
import { batchesOf, inTurns, TURN_ROWS } from "../../store/batches.js";
import type { Delivered } from "../../store/delivered-links.js";
import { raiseMark, readMark } from "../../store/marks.js";
import { queueOwnMail } from "../../store/outbox.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../time.js";
import { orPostmaster } from "../post.js";
import { lettersTo, type Services } from "../services.js";
import { listedLetter } from "./listed-letter.js";
import type { ListingOrder } from "./listing-process.js";
import { targetOf, type Whereabouts, whereaboutsOf } from "./whereabouts.js";

const LOOKS_BACK_MS = 2 * DAY_MS;
/** A file that was changed less long ago may be half written. */
const AT_REST_MS = 2 * SECOND_MS;
/** Mail that was being judged by the old list is in the log after this long. */
const UNDER_WAY_MS = MINUTE_MS;
const DEADLINE_MS = 10 * MINUTE_MS;
/** A list that names so many messages at once more likely has a wrong entry, so a person decides. */
const MAX_UNASKED_MESSAGES = 1000;
const BLOCK_LIST = { holder: "block list", client: "" };

export async function followBlockLists(services: Services, now: number, signal?: AbortSignal): Promise<void> {
  const { db, log } = services.store;
  const version = versionOfLists(services, now);
  if (version === undefined) return;
  // Each machine has its own files.
  const [seenMark, changedMark] = [`lists seen ${hostname()}`, `lists changed ${hostname()}`];
  const isNew = version !== (await readMark(db, seenMark));
  const changedAt = (await readMark(db, changedMark)) ?? 0;
  if (!isNew && (changedAt === 0 || now < changedAt + UNDER_WAY_MS)) return;

  const since = isNew ? now - LOOKS_BACK_MS : changedAt - UNDER_WAY_MS;
  if ((await log.search({ since, limit: 1 })).items.length > 0) {
    const found = await listedSince({ config: services.config, since }, signal);
    if (signal?.aborted) return;
    await tellOf(services, found);
  }
  await raiseMark(db, changedMark, isNew ? now : 0, Number.MAX_SAFE_INTEGER);
  await raiseMark(db, seenMark, version, Number.MAX_SAFE_INTEGER);
}

const digests = new WeakMap<readonly ListEntry[], string>();

/** Of the entries that bear on links. They are the same array until one changes. */
function digestOf(entries: readonly ListEntry[]): string {
  const bears = ({ sender, authority }: ListEntry): boolean => authority === "administrator" && !sender.includes("@");
  const digest = digests.get(entries) ?? hash("sha256", JSON.stringify(entries.filter(bears)));
  digests.set(entries, digest);
  return digest;
}

/** Undefined while there is no list, or one is being written. */
function versionOfLists({ config: { plugins }, policy }: Services, now: number): number | undefined {
  const files = blockListsOf(plugins).flatMap(({ path }) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? []);
  // A plugin does not say when it has learnt something.
  const hour = plugins.modules.length > 0 ? Math.floor(now / HOUR_MS) : 0;
  if (files.length + hour === 0 && !policy.blocksSomeDomain) return undefined;
  if (files.some((changed) => Math.abs(now - changed) < AT_REST_MS)) return undefined;
  return hash("sha256", JSON.stringify([files, digestOf(policy.entries), hour]), "buffer").readUIntBE(0, 6);
}

function listedSince(order: ListingOrder, signal?: AbortSignal): Promise<Delivered[]> {
  const child = fork(installedPath("dist/src/jobs/retraction/listing-process.js"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    timeout: DEADLINE_MS,
    signal,
  });
  const said = child.stderr ? text(child.stderr) : "";
  return new Promise<Delivered[]>((resolve, reject) => {
    child.once("message", resolve).on("error", (error) => (signal?.aborted ? resolve([]) : reject(error)));
    child.once("close", async () =>
      reject(new Error(`The log could not be held against the block lists: ${await said}`)),
    );
    child.send(order);
  }).finally(() => child.kill());
}

/** The copies that nobody knew to be listed when they were let in, and that nobody else has seen to. */
async function unnoticed({ store, policy }: Services, found: readonly Delivered[]): Promise<Whereabouts[]> {
  const recipients = new Map(found.map((message) => [message.id, new Set(message.recipients)]));
  const copies: Whereabouts[][] = [];
  for await (const ids of inTurns([...recipients.keys()])) {
    const told = await store.db.selectFrom("listed_mail").select("log_id").where("log_id", "in", ids).execute();
    const entries = await store.log.entries(ids.filter((id) => !told.some(({ log_id }) => log_id === id)));
    const unknown = entries.filter(({ reasons }) => !reasons.some(({ code }) => code === "blocked-link"));
    copies.push(await whereaboutsOf(store, policy.ownership, unknown));
  }
  return copies.flat().filter(({ entry, outcome: { recipient, rule, blockedHost }, fate, retraction }) => {
    // A run that died has asked for some and told nobody.
    const isOpen = fate === "delivered" || retraction?.asked_by === BLOCK_LIST.holder;
    return isOpen && rule !== "simulation" && !blockedHost && recipients.get(entry.id)?.has(recipient);
  });
}

async function tellOf(services: Services, found: readonly Delivered[]): Promise<void> {
  const { store, config, policy, retractor, logger } = services;
  const copies = await unnoticed(services, found);
  const ids = new Set(copies.map(({ entry }) => entry.id));
  if (ids.size === 0) return;
  const takes = config.mailboxes?.retractListed && ids.size <= MAX_UNASKED_MESSAGES;
  const taken = takes ? copies.filter(({ outcome }) => policy.holdsMailFor(outcome.recipient)) : [];
  if (taken.length > 0)
    await retractor.request(BLOCK_LIST, taken.filter(({ retraction }) => !retraction).map(targetOf));

  const write = listedLetter(
    found.filter(({ id }) => ids.has(id)),
    copies.length,
    taken.length,
  );
  const letters = await lettersTo(services, orPostmaster(config, config.admins), write);
  await store.db.transaction().execute(async (db) => {
    let added = 0;
    for (const some of batchesOf([...ids], TURN_ROWS)) {
      const rows = db.insertInto("listed_mail").values(some.map((log_id) => ({ log_id })));
      added += (
        await rows
          .onConflict((conflict) => conflict.doNothing())
          .returning("log_id")
          .execute()
      ).length;
    }
    for (const letter of added > 0 ? letters : []) await queueOwnMail(db, letter);
  });
  logger.warn(
    { messages: ids.size, copies: copies.length, retracting: taken.length },
    "a block list names delivered links",
  );
}
