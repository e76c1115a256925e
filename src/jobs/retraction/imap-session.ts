// One mailbox, opened over IMAP as Dovecot's master user. Looking changes no flag, and only named messages are expunged.
// imapflow gives `false` for many a refusal, which must never pass for "nothing there".
import { readFileSync } from "node:fs";
import type { ImapFlow } from "imapflow";
import type { Config } from "../../config/schema.js";
import { isLoopback } from "../../net/networks.js";
import type { Place } from "../../store/after-delivery.js";
import { batchesOf } from "../../store/batches.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../time.js";
import type { Marker } from "./marker.js";

export type ImapAccess = NonNullable<Config["mailboxes"]>;

const CONNECT_MS = 10 * SECOND_MS;
const SILENCE_MS = 2 * MINUTE_MS;
const MARKERS_AT_A_TIME = 20;
/** These show messages that lie in other folders (RFC 6154). */
const VIEWS = ["\\All", "\\Flagged"];

/** "server" would befall every mailbox; "account" is a refusal of this one name. */
export type Extent = "server" | "account" | "command";

export class ImapFault extends Error {
  constructor(
    readonly extent: Extent,
    message: string,
  ) {
    super(message);
  }
}

interface Refusal extends Error {
  readonly code?: string;
  readonly responseText?: string;
  readonly serverResponseCode?: string;
}

export const saidIn = (error: unknown): string => {
  const { responseText, message, code } = error as Refusal;
  return responseText || message || String(code);
};

function signInFault(error: Refusal, login: string, greeted: boolean, { url }: ImapAccess): ImapFault {
  if (error.serverResponseCode === "AUTHENTICATIONFAILED")
    return new ImapFault("server", `The IMAP server refuses the master user's sign-in as ${login}`);
  // Dovecot hangs up on a name that only its userdb refuses.
  const isAboutName = greeted && !/TLS|SSL|cert/i.test(`${error.code} ${error.message}`);
  return isAboutName
    ? new ImapFault("account", `The IMAP server opens no mailbox for ${login} (${saidIn(error)})`)
    : new ImapFault("server", `The IMAP server at ${url} cannot be used (${saidIn(error)})`);
}

export interface Copy {
  readonly marker: Marker;
  readonly uid: number;
  readonly raw: Buffer;
  readonly place: Place;
  readonly isMarkedDeleted: boolean;
}

export class ImapSession {
  /** Whether any folder that was searched had a message at all. */
  hasMail = false;
  /** Only a copy proves that this is the right person's mailbox. */
  hadCopy = false;

  private constructor(
    private readonly client: ImapFlow,
    readonly login: string,
  ) {}

  static async open(access: ImapAccess, login: string): Promise<ImapSession> {
    const { ImapFlow } = await import("imapflow");
    const url = new URL(access.url);
    const [host, secure] = [url.hostname.replace(/^\[|\]$/g, ""), url.protocol === "imaps:"];
    let client: ImapFlow | undefined;
    try {
      client = new ImapFlow({
        host,
        port: Number(url.port) || (secure ? 993 : 143),
        secure,
        // The password opens every mailbox, so it crosses no network in the clear.
        doSTARTTLS: secure ? undefined : !isLoopback(host),
        tls: access.ca ? { ca: readFileSync(access.ca) } : undefined,
        auth: { user: `${login}*${access.masterUser}`, pass: access.password },
        clientInfo: { name: "Mailweir" },
        logger: false,
        disableAutoIdle: true,
        disableAutoEnable: true,
        disableCompression: true,
        disableBinary: true,
        connectionTimeout: CONNECT_MS,
        greetingTimeout: CONNECT_MS,
        socketTimeout: SILENCE_MS,
      });
      // The command that is under way rejects too.
      await client.on("error", () => {}).connect();
      return new ImapSession(client, login);
    } catch (error) {
      client?.close();
      throw signInFault(error as Refusal, login, client?.greeting !== undefined, access);
    }
  }

  /** Otherwise EXPUNGE would also remove what the user has only marked as deleted (RFC 4315 2.1). */
  get expungesByUid(): boolean {
    return this.client.capabilities.has("UIDPLUS");
  }

  /** The account's own, without those that others share with it. The inbox comes first. */
  async folders(): Promise<string[]> {
    const { other, shared } = this.client.namespaces ?? {};
    const foreign = [other || [], shared || []].flat().flatMap(({ prefix }) => prefix || []);
    const rank = ({ path, flags }: { path: string; flags: Set<string> }): number =>
      path === "INBOX" ? 0 : VIEWS.some((view) => flags.has(view)) ? 2 : 1;
    const listed = await this.client.list({ listOnly: true });
    if (listed.length === 0) throw new ImapFault("command", "The IMAP server lists no folders");
    return listed
      .filter(({ flags }) => !flags.has("\\Noselect") && !flags.has("\\NonExistent"))
      .filter(({ path, delimiter }) => !foreign.some((prefix) => `${path}${delimiter}`.startsWith(prefix)))
      .sort((a, b) => rank(a) - rank(b))
      .map(({ path }) => path);
  }

  /** One at a time, so that one message is in memory. */
  async *copiesIn(folder: string, markers: readonly Marker[]): AsyncGenerator<Copy> {
    const { exists } = await this.client.mailboxOpen(folder, { readOnly: true });
    if (exists === 0) return;
    this.hasMail = true;
    for (const some of batchesOf(markers, MARKERS_AT_A_TIME)) {
      // The time of arrival moves with a message, and spares the server the headers of years of mail.
      const since = new Date(Math.min(...some.map(({ at }) => at)) - DAY_MS);
      const or = some.map(({ header, value }) => ({ header: { [header]: value } }));
      const uids = await this.client.search({ since, or }, { uid: true });
      if (!uids) throw new ImapFault("command", `The folder ${folder} could not be searched`);
      for (const uid of uids) {
        const found = await this.client.fetchOne(
          `${uid}`,
          { source: true, flags: true, internalDate: true },
          { uid: true },
        );
        const raw = found ? found.source : undefined;
        if (!found || !raw?.length) throw new ImapFault("command", `A message left ${folder} while it was read`);
        const marker = some.find(({ isOn }) => isOn(raw));
        const flags = [...(found.flags ?? [])].filter((flag) => flag !== "\\Recent" && flag !== "\\Deleted");
        const arrivedAt = new Date(found.internalDate ?? Date.now()).getTime();
        if (!marker) continue;
        this.hadCopy = true;
        const isMarkedDeleted = found.flags?.has("\\Deleted") === true;
        yield { marker, uid, raw, place: { login: this.login, folder, flags, arrivedAt }, isMarkedDeleted };
      }
    }
  }

  /** Opens the folder that was searched last for changes, and gives its name. */
  async #reopen(): Promise<string> {
    const searched = this.client.mailbox;
    if (!searched || (await this.client.mailboxOpen(searched.path)).uidValidity !== searched.uidValidity)
      throw new ImapFault("command", "The folder was replaced while it was read");
    return searched.path;
  }

  /** Of the folder that was searched last. `isWanted` is asked at the last moment. */
  async expunge(uids: readonly number[], isWanted: () => Promise<boolean>): Promise<void> {
    const { client } = this;
    if (!this.expungesByUid) throw new ImapFault("command", "The IMAP server lacks UIDPLUS");
    const folder = await this.#reopen();
    if (!(await isWanted())) throw new ImapFault("command", "A copy was released while it was being taken back");
    await client.messageDelete(uids.join(), { uid: true });
    // Where it lacks the right, Dovecot says OK and removes nothing.
    const left = await client.search({ uid: uids.join() }, { uid: true });
    if (!left || left.length > 0) throw new ImapFault("command", `The copy in ${folder} could not be removed`);
  }

  /** Moves a message within the folder that was searched last, which gives it a new UID (RFC 6851 3.3). */
  async renumber(uid: number): Promise<void> {
    await this.client.messageMove(`${uid}`, await this.#reopen(), { uid: true });
  }

  /** In the folder that was searched last. */
  async undelete(uid: number): Promise<void> {
    const folder = await this.#reopen();
    await this.client.messageFlagsRemove(`${uid}`, ["\\Deleted"], { uid: true });
    const kept = await this.client.search({ uid: `${uid}`, deleted: false }, { uid: true });
    if (!kept || kept.length === 0) throw new ImapFault("command", `The copy in ${folder} is still marked as deleted`);
  }

  async append(folder: string, raw: Buffer, { flags, arrivedAt }: Place): Promise<void> {
    // imapflow drops the flags that the open folder does not take, which is all of them if it is only being read.
    await this.client.mailboxOpen(folder);
    if (!(await this.client.append(folder, raw, [...flags], new Date(arrivedAt))))
      throw new ImapFault("command", `The message could not be put into ${folder}`);
  }

  async close(): Promise<void> {
    await this.client.logout().catch(() => this.client.close());
  }
}
