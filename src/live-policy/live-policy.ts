// The rules in force, kept in memory. A change made here applies before its call returns; one made by another
// process, or in the aliases file, within seconds. While the store or the file is unreadable the last rules stay.

import { readAliases, versionOfAliases } from "../config/alias-tables.js";
import type { Assessment, UrlAssessment } from "../detect/assessment.js";
import type { ProtectedName } from "../detect/context.js";
import { domainOf } from "../mail/address.js";
import { fileUnderBlocks, urlUnderBlocks, withBlockedLinks } from "../policy/blocks.js";
import { decide, type ScannedMail } from "../policy/decide.js";
import type { Directory } from "../policy/directory.js";
import type { Authority, ListEntry, NewEntry } from "../policy/list-entry.js";
import { type Arrival, blockedAmong, decidingEntry, type LinkEnds, type Miss, namesOf } from "../policy/lists.js";
import { type JudgedMail, type Obstacle, obstacleTo, overruling } from "../policy/obstacles.js";
import type { Outcome } from "../policy/outcome.js";
import type { Ownership } from "../policy/ownership.js";
import { Rules } from "../policy/rules.js";
import {
  type Changes,
  checkChanges,
  groupIn,
  readScope,
  type Scope,
  type Setting,
  type SettingName,
  type SettingValues,
  SITE,
  settingIn,
} from "../policy/settings.js";
import type { ReleasedSender } from "../policy/similar-mail.js";
import type { Scan } from "../scan/scanner.js";
import { type ErrorListener, type Store, warnOf } from "../store/store.js";
import { toJson } from "../store/tables.js";
import { columnText } from "../store/text.js";
import { UserError } from "../user-error.js";
import { type Preview, preview } from "./preview.js";
import { RuleBook } from "./rule-book.js";
import { fileSources, type PolicySettings, siteWith, storedSources } from "./sources.js";

const POLL_MS = 2000;

/** A change can also put the thresholds out of order in a scope that sets one of them and inherits the other. */
function requireOrder(before: Rules, after: Rules): void {
  const { file, store } = after.sources;
  for (const [scope, own] of [...file, ...store]) {
    if ((own["thresholds.suspicious"] ?? own["thresholds.phishing"]) === undefined) continue;
    const [old, { suspicious, phishing }] = [before.thresholdsIn(scope), after.thresholdsIn(scope)];
    if (suspicious <= phishing || (suspicious === old.suspicious && phishing === old.phishing)) continue;
    throw new UserError(
      `For ${scope || "the whole site"}, the suspicious threshold (${suspicious}) would be above the phishing one (${phishing}).`,
    );
  }
}

export class Policy {
  readonly ruleBook: RuleBook;
  #rules: Rules;
  readonly #versions = new Map<string, string | number>();
  #refreshing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: PolicySettings,
    private readonly store: Store,
  ) {
    this.#rules = new Rules(fileSources(config));
    this.ruleBook = new RuleBook(config.policy.rules, store.settings);
  }

  decide(mail: ScannedMail): Outcome[] {
    return decide(this.#rules, mail);
  }

  get ownership(): Ownership {
    return this.#rules.ownership;
  }

  get directory(): Directory {
    return this.#rules.sources.site.directory;
  }

  /** The directory's groups that have settings. */
  get groups(): readonly string[] {
    return this.#rules.groups;
  }

  /** The same array until a setting changes. */
  get protectedNames(): readonly ProtectedName[] {
    return this.settingsFor(SITE).protectedNames;
  }

  /** The values in force for a recipient, or for the site if that is "". */
  settingsFor(recipient: string): SettingValues {
    return this.#rules.for(recipient).settings;
  }

  /** False where even phishing is delivered. */
  holdsMailFor(recipient: string): boolean {
    const { settings, exempt, role } = this.#rules.for(recipient);
    return !settings.monitorOnly && !exempt && !role;
  }

  scopesOf(scope: Scope): readonly Scope[] {
    return this.#rules.scopesOf(scope);
  }

  /** A value with its origin. */
  setting<N extends SettingName>(scope: Scope, name: N): Setting<N> {
    return settingIn(this.#rules.sources, this.#rules.scopesOf(readScope(scope)), name);
  }

  /** The value that would be in force without the one that is stored for this scope. */
  inherited<N extends SettingName>(scope: Scope, name: N): Setting<N> {
    const { file, store } = this.#rules.sources;
    const scopes = this.#rules.scopesOf(scope);
    const wider = new Map(scopes.map((other) => [other, (other !== scope && store.get(other)) || {}]));
    return settingIn({ file, store: wider }, scopes, name);
  }

  /** The value that is stored for this very scope. */
  stored<N extends SettingName>(scope: Scope, name: N): SettingValues[N] | undefined {
    return this.#rules.sources.store.get(scope)?.[name];
  }

  /** Refuses an address or a domain that gets no mail here, as nothing that is set for it would ever apply. */
  requireRecipient(scope: Scope): void {
    const group = groupIn(scope);
    if (group !== undefined) {
      if (this.directory.groupsNamed(group).length > 0) return;
      throw new UserError(`The directory has no group ${JSON.stringify(group)}. Check its spelling.`);
    }
    const { domains, localDomains } = this.config;
    const { aliases } = this.#rules.sources.site;
    const domain = domainOf(scope) || scope;
    if (scope === SITE || domains.length === 0 || [...domains, ...localDomains].includes(domain)) return;
    if ([...aliases.keys()].some((alias) => domainOf(alias) === domain)) return;
    throw new UserError(
      `${domain} is not one of this site's domains. Check its spelling, or add it to "domains" in the configuration.`,
    );
  }

  /** The domains and users that have values of their own. */
  get scopes(): Scope[] {
    const { file, store } = this.#rules.sources;
    return [...new Set([...file.keys(), ...store.keys()])].filter((scope) => scope !== SITE).sort();
  }

  async set(scopeText: Scope, changes: Changes, by: string): Promise<void> {
    await this.refreshStored();
    const { scope, values } = this.#changed(scopeText, changes);
    await this.store.settings.set(scope, values, by);
    await this.refreshStored();
  }

  preview(scopeText: Scope, changes: Changes): Promise<Preview> {
    const { scope, rules } = this.#changed(scopeText, changes);
    return preview(this.store.log, scope, this.#rules, rules, Object.keys(changes).length > 0);
  }

  #changed(scopeText: Scope, changes: Changes): { scope: Scope; values: Partial<SettingValues>; rules: Rules } {
    const scope = readScope(scopeText);
    const values = checkChanges(scope, changes);
    const { sources } = this.#rules;
    const store = new Map(sources.store).set(scope, { ...sources.store.get(scope), ...values });
    const rules = new Rules({ ...sources, store });
    requireOrder(this.#rules, rules);
    return { scope, values, rules };
  }

  /** The file's first, then the stored ones from the oldest. */
  get entries(): readonly ListEntry[] {
    return this.#rules.sources.lists.entries;
  }

  /** Takes what `readEntry` or `entriesFromCsv` gave, and says how many were new. */
  async addEntries(entries: readonly NewEntry[], by: string, authority: Authority = "administrator"): Promise<number> {
    const rows = entries.map(({ list, sender, network, for: scope, note }) => {
      return { list, sender, network, scope, note: columnText(note), authority, added_by: by };
    });
    const added = await this.store.settings.addEntries(rows);
    await this.refreshStored();
    return added;
  }

  async removeEntries(ids: readonly string[]): Promise<void> {
    if (ids.some((id) => id.startsWith("file-")))
      throw new UserError("That entry is in the configuration file; remove it there.");
    await this.store.settings.remove("list_entries", ids.map(columnText));
    await this.refreshStored();
  }

  /** Why allow entries that name this mail's sender do not count for it. Takes a held copy or a log entry. */
  missedEntries(mail: Arrival): { entry: ListEntry; why: Miss }[] {
    const scopes = mail.envelope.recipients.flatMap((recipient) => this.#rules.for(recipient).scopes);
    return this.#rules.sources.lists.misses(mail, scopes);
  }

  /** Whether the sender of a held copy, or a domain that it links to, is blocked now. */
  isBlockedByAdministrator(mail: Arrival, links: readonly LinkEnds[], recipient: string): boolean {
    const { scopes } = this.#rules.for(recipient);
    const entries = this.#rules.sources.lists.matching(mail).filter(({ authority }) => authority === "administrator");
    return decidingEntry(entries, scopes)?.list === "block" || this.blockedFor(links, [recipient]).length > 0;
  }

  get blocksSomeDomain(): boolean {
    return this.#rules.sources.lists.blocksSomeDomain;
  }

  /** The recipients for whom one of these links is blocked. */
  blockedFor(links: readonly LinkEnds[], recipients: readonly string[]): string[] {
    const linked = this.#rules.sources.lists.linkedBy(links);
    if (linked.length === 0) return [];
    return recipients.filter((recipient) => blockedAmong(linked, this.#rules.for(recipient).scopes).length > 0);
  }

  withBlockedLinks(assessment: Assessment, recipient: string): Assessment {
    return withBlockedLinks(this.#rules.sources.lists, this.#rules.for(recipient).scopes, assessment);
  }

  fileUnderBlocks(scan: Scan, recipient: string): Assessment {
    return fileUnderBlocks(this.#rules.sources.lists, this.#rules.for(recipient).scopes, scan);
  }

  /** It is blocked if it is so for any of the recipients. */
  urlUnderBlocks(link: UrlAssessment, places: readonly string[], recipients: readonly string[]): UrlAssessment {
    for (const recipient of recipients) {
      const judged = urlUnderBlocks(this.#rules.sources.lists, this.#rules.for(recipient).scopes, link, places);
      if (judged !== link) return judged;
    }
    return link;
  }

  /** The entry in force that says the same. */
  entryLike({ list, sender, network, for: scope }: NewEntry, authority: Authority): ListEntry | undefined {
    return this.entries.find(
      (entry) =>
        entry.sender === sender &&
        entry.list === list &&
        entry.network === network &&
        entry.scope === scope &&
        entry.authority === authority,
    );
  }

  obstacleTo(entry: ListEntry, copy: JudgedMail): Obstacle | undefined {
    return obstacleTo(this.#rules, entry, copy);
  }

  /** An entry that wins over this one, for some of the senders and recipients that this one names. */
  overruling(entry: ListEntry): ListEntry | undefined {
    const covers = (wide: ListEntry, { sender }: ListEntry): boolean =>
      sender === wide.sender || namesOf(sender.includes("@") ? sender : `@${sender}`).includes(wide.sender);
    const related = this.entries.filter((other) =>
      entry.sender ? covers(entry, other) || covers(other, entry) : other.network === entry.network,
    );
    return overruling(this.#rules, entry, related);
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
    await this.refreshStored();
  }

  /** All that releases have taught about this sender, for anyone. */
  async forgetReleased(sender: string): Promise<void> {
    await this.refreshStored();
    const ids = this.#rules.sources.released.get(sender)?.map(({ id }) => id) ?? [];
    await this.store.settings.remove("released_senders", ids);
    await this.refreshStored();
  }

  /** Takes up what has changed elsewhere. */
  async refresh(): Promise<void> {
    await Promise.all([this.refreshStored(), this.#refreshAliases()]);
  }

  refreshStored(): Promise<void> {
    // One at a time, so that an older reading cannot replace a newer one.
    const next = this.#refreshing.then(async () => {
      for (const part of ["settings", "list_entries", "released_senders"] as const) {
        const revision = await this.store.settings.revision(part);
        if (revision === (this.#versions.get(part) ?? 0)) continue;
        const stored = await storedSources(part, this.store.settings, this.config);
        this.#rules = new Rules({ ...this.#rules.sources, ...stored });
        this.#versions.set(part, revision);
      }
      await this.ruleBook.refresh();
      if (this.config.directory) await this.#refreshDirectory();
    });
    this.#refreshing = next.catch(() => undefined);
    return next;
  }

  async #refreshDirectory(): Promise<void> {
    const revision = await this.store.directory.revision();
    if (revision === (this.#versions.get("directory") ?? 0)) return;
    const known = siteWith(await this.store.directory.load(), this.config);
    const { sources } = this.#rules;
    this.#rules = new Rules({ ...sources, site: { ...sources.site, ...known } });
    this.#versions.set("directory", revision);
  }

  async #refreshAliases(): Promise<void> {
    const version = await versionOfAliases(this.config);
    if (!version || version === this.#versions.get("aliases")) return;
    // Noted first, so that a broken file is reported once.
    this.#versions.set("aliases", version);
    const tables = await readAliases(this.config);
    const { sources } = this.#rules;
    this.#rules = new Rules({ ...sources, site: { ...sources.site, ...tables } });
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
  // A slip in one of Postfix's alias files must not keep the gateway from starting, and so stop all mail.
  await policy.refresh().catch(async (error) => {
    await policy.refresh();
    onError(error);
  });
  policy.watch(onError);
  return policy;
}
