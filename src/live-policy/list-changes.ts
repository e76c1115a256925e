// Works out what saving list entries changes, whether they come from a form, the API or an edited export.
// A new entry takes the place of a stored one for the same sender, network and recipients, so none is on two lists.
import type { Authority, ListEntry, NewEntry } from "../policy/list-entry.js";
import { UserError } from "../user-error.js";
import type { Policy } from "./live-policy.js";

export interface WantedEntry extends NewEntry {
  /** The entry that this is an edit of. One that does not exist here counts as none. */
  readonly id?: string;
  readonly authority?: Authority;
}

export interface ListChange {
  readonly entry: NewEntry & { readonly authority: Authority };
  readonly replaces: readonly ListEntry[];
}

const placeOf = ({ sender, network, for: scope, authority = "administrator" }: WantedEntry): string =>
  [sender, network, scope, authority].join("\n");
const asWanted = (entry: ListEntry): WantedEntry => ({ ...entry, for: entry.scope });

/** Takes entries one at a time, so that whoever reads them can say where a refused one stands. */
export class ListChanges {
  readonly #byId = new Map<string, ListEntry>();
  readonly #byPlace = new Map<string, ListEntry[]>();
  readonly #wanted = new Map<string, ListChange["entry"] & WantedEntry>();

  constructor(private readonly policy: Pick<Policy, "entries" | "requireRecipient">) {
    for (const entry of policy.entries) {
      this.#byId.set(entry.id, entry);
      const place = placeOf(asWanted(entry));
      if (!this.#byPlace.get(place)?.push(entry)) this.#byPlace.set(place, [entry]);
    }
  }

  /** Throws a UserError for an entry that cannot be saved. */
  take(given: WantedEntry): void {
    const edited = this.#byId.get(given.id ?? "");
    // A user's entry stays theirs, as an administrator's would let more through.
    const entry = { ...given, authority: edited?.authority ?? given.authority ?? "administrator" };
    const place = placeOf(entry);
    if (this.#byPlace.get(place)?.some(({ origin, list }) => origin === "file" && list === entry.list)) return;
    if (edited?.origin === "file")
      throw new UserError(
        "This entry is in the configuration file; change it there, or clear its id to add a new one.",
      );
    if (entry.for !== edited?.scope) this.policy.requireRecipient(entry.for);
    const earlier = this.#wanted.get(place);
    if (earlier && earlier.list !== entry.list)
      throw new UserError(
        `${entry.sender || entry.network} is on two lists, ${earlier.list} and ${entry.list}; keep one.`,
      );
    if (!earlier) this.#wanted.set(place, entry);
  }

  /** Without what is stored just so already. */
  get all(): ListChange[] {
    const moved = new Set<ListEntry>();
    return [...this.#wanted].flatMap(([place, entry]) => {
      const edited = this.#byId.get(entry.id ?? "");
      const replaces = (this.#byPlace.get(place) ?? []).filter(({ origin }) => origin === "store");
      // A row that was copied in a spreadsheet has the ID of one that is still there.
      if (edited && !moved.has(edited) && !this.#wanted.has(placeOf(asWanted(edited)))) {
        moved.add(edited);
        return { entry, replaces: [edited, ...replaces] };
      }
      const isSame = ({ list, note }: ListEntry): boolean =>
        list === entry.list && (note === entry.note || (!edited && !entry.note));
      return replaces.length === 1 && replaces.every(isSame) ? [] : { entry, replaces };
    });
  }
}
