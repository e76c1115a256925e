// Everything that `decide` goes by, at one moment. It never changes: a new setting makes a new one.
import { LRUCache } from "lru-cache";
import type { Thresholds } from "../detect/verdict.js";
import { domainOf } from "../mail/address.js";
import { plainAddress } from "./address.js";
import type { Lists } from "./lists.js";
import { isRoleAddress, Ownership, type SiteAddresses } from "./ownership.js";
import {
  groupIn,
  groupScope,
  isAddress,
  type Layer,
  type Scope,
  SETTING_NAMES,
  type SettingValues,
  SITE,
  settingIn,
  thresholdsIn,
} from "./settings.js";
import type { ReleasedSender } from "./similar-mail.js";

const CACHED_RECIPIENTS = 20_000;

export interface RuleSources {
  readonly site: Omit<SiteAddresses, "reviewers" | "headersOnly">;
  readonly file: Layer;
  readonly store: Layer;
  readonly lists: Lists;
  /** By From address. */
  readonly released: ReadonlyMap<string, readonly ReleasedSender[]>;
}

export interface RecipientRules {
  readonly mailbox: string;
  /** From the narrowest. */
  readonly scopes: Scope[];
  readonly settings: SettingValues;
  readonly exempt: boolean;
  readonly role: boolean;
  readonly passedOn: boolean;
}

export class Rules {
  readonly ownership: Ownership;
  /** The groups that have settings, in the order in which they count. */
  readonly groups: readonly string[];
  readonly #recipients = new LRUCache<string, RecipientRules>({ max: CACHED_RECIPIENTS });
  /** Most recipients have no settings of their own, and share one set of values. */
  readonly #values = new Map<string, SettingValues>();

  constructor(readonly sources: RuleSources) {
    const { reviewers, headersOnly } = this.valuesIn([SITE]);
    this.ownership = new Ownership({ ...sources.site, reviewers, headersOnly });
    const scopes = new Set([...sources.file.keys(), ...[...sources.store.keys()].sort()]);
    this.groups = [...scopes].flatMap((scope) => groupIn(scope) ?? []);
  }

  valuesIn(scopes: readonly Scope[]): SettingValues {
    const set = scopes.filter((scope) => this.sources.file.has(scope) || this.sources.store.has(scope));
    const key = set.join("\n");
    const values =
      this.#values.get(key) ??
      (Object.fromEntries(
        SETTING_NAMES.map((name) => [name, settingIn(this.sources, set, name).value]),
      ) as SettingValues);
    this.#values.set(key, values);
    return values;
  }

  /** A scope and those that it inherits from, from the narrowest. */
  scopesOf(scope: Scope): Scope[] {
    return isAddress(scope) ? this.for(scope).scopes : [scope, SITE];
  }

  thresholdsIn(scope: Scope): Thresholds {
    return thresholdsIn(this.valuesIn(this.scopesOf(scope)));
  }

  for(recipient: string): RecipientRules {
    const cached = this.#recipients.get(recipient);
    if (cached) return cached;
    const mailbox = this.ownership.mailboxOf(recipient);
    const { owner = mailbox, passedOn } = this.ownership.holderOf(mailbox);
    const groups = this.sources.site.directory.memberships(owner, this.groups).map(groupScope);
    const scopes = [...new Set([plainAddress(recipient), mailbox, owner, ...groups, domainOf(mailbox), SITE])];
    const settings = this.valuesIn(scopes);
    const exempt = scopes.some((scope) => settings.exempt.includes(scope));
    const rules = { mailbox, scopes, settings, exempt, role: isRoleAddress(mailbox), passedOn };
    this.#recipients.set(recipient, rules);
    return rules;
  }
}
