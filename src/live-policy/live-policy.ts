// The rules in force, kept in memory. A change made here applies before its call returns; one made by another
// process, or in the aliases file, within seconds. While the store or the file is unreadable the last rules stay.
import type { ProtectedName } from "../detect/context.js";
import { decide, type ScannedMail } from "../policy/decide.js";
import type { Authority, ListEntry, ListName, WrittenEntry } from "../policy/list-entry.js";
import { type Arrival, decidingEntry, type Miss } from "../policy/lists.js";
import type { Outcome } from "../policy/outcome.js";
import type { Ownership } from "../policy/ownership.js";
import { Rules } from "../policy/rules.js";
import {
  type Changes,
  checkChanges,
  readScope,
  type Scope,
  type Setting,
  type SettingName,
  type SettingValues,
  SITE,
  settingIn,
  widening,
} from "../policy/settings.js";
import type { ReleasedSender } from "../policy/similar-mail.js";
import { type ErrorListener, type Store, warnOf } from "../store/store.js";
import { toJson } from "../store/tables.js";
import { columnText } from "../store/text.js";
import { UserError } from "../user-error.js";
import { type Preview, preview } from "./preview.js";
import { fileSources, type PolicySettings, readAliases, storedSources, versionOf } from "./sources.js";

const POLL_MS = 2000;

export class Policy {
  #rules: Rules;
  readonly #versions = new Map<string, string | number>();
  #refreshing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: PolicySettings,
    private readonly store: Store,
  ) {
    this.#rules = new Rules(fileSources(config));
  }

  decide(mail: ScannedMail): Outcome[] {
    return decide(this.#rules, mail);
  }

  get ownership(): Ownership {
    return this.#rules.ownership;
  }

  /** The same array until a setting changes. */
  get protectedNames(): readonly ProtectedName[] {
    return this.settingsFor(SITE).protectedNames;
  }

  /** The values in force for a recipient, or for the site if that is "". */
  settingsFor(recipient: string): SettingValues {
    return this.#rules.for(recipient).settings;
  }

  /** A value with its origin. */
  setting<N extends SettingName>(scope: Scope, name: N): Setting<N> {
    return settingIn(this.#rules.sources, widening(readScope(scope)), name);
  }

  /** The domains and users that have values of their own. */
  get scopes(): Scope[] {
    const { file, store } = this.#rules.sources;
    return [...new Set([...file.keys(), ...store.keys()])].filter((scope) => scope !== SITE).sort();
  }

  async set(scopeText: Scope, changes: Changes, by: string): Promise<void> {
    const { scope, values } = this.#changed(scopeText, changes);
    await this.store.settings.set(scope, values, by);
    await this.#refreshStored();
  }

  preview(scopeText: Scope, changes: Changes): Promise<Preview> {
    const { scope, rules } = this.#changed(scopeText, changes);
    return preview(this.store.log, scope, this.#rules, rules);
  }

  #changed(scopeText: Scope, changes: Changes): { scope: Scope; values: Partial<SettingValues>; rules: Rules } {
    const scope = readScope(scopeText);
    const values = checkChanges(scope, changes);
    const { sources } = this.#rules;
    const store = new Map(sources.store).set(scope, { ...sources.store.get(scope), ...values });
    const rules = new Rules({ ...sources, store });
    const { "thresholds.suspicious": suspicious, "thresholds.phishing": phishing } = rules.valuesIn(widening(scope));
    if (suspicious > phishing && (values["thresholds.suspicious"] ?? values["thresholds.phishing"]) !== undefined) {
      throw new UserError(
        `The suspicious threshold (${suspicious}) is above the phishing one (${phishing}); lower it.`,
      );
    }
    return { scope, values, rules };
  }

  /** The file's first, then the stored ones from the oldest. */
  get entries(): readonly ListEntry[] {
    return this.#rules.sources.lists.entries;
  }

  /** Takes what `readEntry` or `entriesFromCsv` gave, and says how many were new. */
  async addEntries(
    entries: readonly (WrittenEntry & { list: ListName })[],
    by: string,
    authority: Authority = "administrator",
  ): Promise<number> {
    const rows = entries.map(({ list, sender, network, for: scope, note }) => {
      return { list, sender, network, scope, note: columnText(note), authority, added_by: by };
    });
    const added = await this.store.settings.addEntries(rows);
    await this.#refreshStored();
    return added;
  }

  async removeEntries(ids: readonly string[]): Promise<void> {
    if (ids.some((id) => id.startsWith("file-")))
      throw new UserError("That entry is in the configuration file; remove it there.");
    await this.store.settings.remove("list_entries", ids.map(columnText));
    await this.#refreshStored();
  }

  /** Why allow entries that name this mail's sender do not count for it. Takes a held copy or a log entry. */
  missedEntries(mail: Arrival): { entry: ListEntry; why: Miss }[] {
    const scopes = mail.envelope.recipients.flatMap((recipient) => this.#rules.for(recipient).scopes);
    return this.#rules.sources.lists.misses(mail, scopes);
  }

  /** Takes a held copy. */
  isBlockedByAdministrator(mail: Arrival, recipient: string): boolean {
    const { scopes } = this.#rules.for(recipient);
    const entries = this.#rules.sources.lists.matching(mail).filter(({ authority }) => authority === "administrator");
    return decidingEntry(entries, scopes)?.list === "block";
  }

  /** For the click page. `recipient` is "" if the link went to several. */
  blocksHost(host: string, recipient: string): boolean {
    return this.#rules.sources.lists.blocksHost(host, this.#rules.for(recipient).scopes);
  }

  get releasedSenders(): ReleasedSender[] {
    return [...this.#rules.sources.released.values()].flat();
  }

  async rememberReleased(released: Omit<ReleasedSender, "id">): Promise<void> {
    await this.store.settings.addReleasedSender({
      ...released,
      hosts: toJson(released.hosts),
      codes: toJson(released.codes),
    });
    await this.#refreshStored();
  }

  async forgetReleased(ids: readonly string[]): Promise<void> {
    await this.store.settings.remove("released_senders", ids.map(columnText));
    await this.#refreshStored();
  }

  /** Takes up what has changed elsewhere. */
  async refresh(): Promise<void> {
    await Promise.all([this.#refreshStored(), this.#refreshAliases()]);
  }

  #refreshStored(): Promise<void> {
    // One at a time, so that an older reading cannot replace a newer one.
    const next = this.#refreshing.then(async () => {
      for (const part of ["settings", "list_entries", "released_senders"] as const) {
        const revision = await this.store.settings.revision(part);
        if (revision === (this.#versions.get(part) ?? 0)) continue;
        const stored = await storedSources(part, this.store.settings, this.config);
        this.#rules = new Rules({ ...this.#rules.sources, ...stored });
        this.#versions.set(part, revision);
      }
    });
    this.#refreshing = next.catch(() => undefined);
    return next;
  }

  async #refreshAliases(): Promise<void> {
    const file = this.config.aliases;
    const version = file && (await versionOf(file));
    if (!file || !version || version === this.#versions.get("aliases")) return;
    // Noted first, so that a broken file is reported once.
    this.#versions.set("aliases", version);
    const aliases = await readAliases(file);
    const { sources } = this.#rules;
    this.#rules = new Rules({ ...sources, site: { ...sources.site, aliases } });
  }

  watch(onError: ErrorListener): void {
    this.#timer = setInterval(() => this.refresh().catch(onError), POLL_MS).unref();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#refreshing;
  }
}

export async function openPolicy(
  config: PolicySettings,
  store: Store,
  onError: ErrorListener = warnOf,
): Promise<Policy> {
  const policy = new Policy(config, store);
  await policy.refresh();
  policy.watch(onError);
  return policy;
}
