// Says for every table of the store what erasing a person does to its rows. A test fails for a table that is not here.
// A row about them goes; a row about others loses their address; and mail that has yet to reach others is not touched.
import { addressIn } from "../history/keys.js";
import { type HistoryRecord, without } from "../history/record.js";
import { auditSearchText, firstIdIn } from "../store/access/audit.js";
import type { AccessTables } from "../store/access/tables.js";
import type { EventRow } from "../store/events.js";
import type { HistoryRow } from "../store/history-rows.js";
import { fromJson, type Tables, toJson } from "../store/tables.js";
import { folded, searchText } from "../store/text.js";
import { ERASED, type Person } from "./person.js";

export type AllTables = Tables & AccessTables & { events: EventRow; history: HistoryRow };

/** What the tables that have been read tell those that follow. */
export interface Known {
  readonly person: Person;
  /** Of their addresses, as the history keeps some. */
  readonly hashes: readonly string[];
  /** Stored messages whose bytes name them. */
  readonly naming: ReadonlySet<string>;
  /** Of the log entries, held copies and reports that go. */
  readonly goneIds: Set<string>;
  /** Of the held copies that stay. */
  readonly keptIds: Set<string>;
  /** The recipients that are left, for each log entry that stays and named them. */
  readonly leftRecipients: Map<string, readonly string[]>;
  /** Stored messages with a copy that stays. */
  readonly needed: Set<string>;
}

export interface Treatment<Row> {
  /** "delete" takes the row. "keep" leaves it naming them, beyond the `changes`. */
  readonly step: "delete" | "edit" | "keep";
  /** For "edit", the default is each text without them. */
  readonly changes?: Partial<Row>;
  /** What they may be told of a row that is not deleted, or that names others too. */
  readonly told?: Partial<Row>;
  /** In place of the table's. */
  readonly kind?: string;
}

export interface TableRule<Row> {
  /** As people are told. Absent for bookkeeping, which is neither counted nor exported. */
  readonly kind?: string;
  readonly key: readonly (keyof Row & string)[];
  /** Rows hold whole messages. */
  readonly isBulky?: true;
  /** The mark to raise with a change, for other processes to hear of it. */
  readonly mark?: string;
  /** `isNamed` says whether any column names them. Without a treatment, such a row is edited. */
  treat?(row: Row, known: Known, isNamed: boolean): Treatment<Row> | undefined | false;
}

const DELETE = { step: "delete" } as const;
const deleteIfNamed = (_: unknown, __: Known, isNamed: boolean): typeof DELETE | false => isNamed && DELETE;
const deleteIfIs =
  <Column extends string>(column: Column) =>
  (row: Record<Column, unknown>, { person }: Known): typeof DELETE | false =>
    person.is(row[column]) && DELETE;

/** A sender is not told who listed them, or with what note. A listed link would be another without their address. */
function treatListed<Row extends { id: string; sender: string; scope: string }>(
  row: Row,
  { person }: Known,
): Treatment<Row> | false {
  if (person.is(row.scope)) return DELETE;
  return person.isIn(row.sender) && { ...DELETE, told: { id: row.id, sender: row.sender } as Partial<Row> };
}

/** Texts for searching have no accents. */
const searchWithout = (person: Person, text: string): string =>
  person.addresses
    .filter((address) => folded(address) !== address)
    .reduce((rest, address) => rest.replaceAll(folded(address), ERASED), person.redacted(text));

function treatLogEntry(row: Tables["log_details"], known: Known, isNamed: boolean): Treatment<typeof row> | false {
  if (!isNamed) return false;
  const { person } = known;
  const all = fromJson(row.recipients);
  const [theirs, others] = [all.filter((each) => person.is(each)), all.filter((each) => !person.is(each))];
  if (person.is(row.sender) || person.is(row.from_address) || (theirs.length > 0 && others.length === 0)) {
    known.goneIds.add(row.id);
    return DELETE;
  }
  known.leftRecipients.set(row.id, others);
  // The others may have got blind copies, and the next hop's reply may name them.
  const outcomes = toJson(fromJson(row.outcomes).filter((outcome) => person.isSubjectOf(outcome)));
  return {
    step: "edit",
    ...(theirs.length > 0 && { told: { ...row, recipients: toJson(theirs), outcomes, reply: "" } }),
  };
}

function treatLogSearch(row: Tables["log"], { person, goneIds, leftRecipients }: Known): Treatment<typeof row> | false {
  if (goneIds.has(row.id)) return DELETE;
  const left = leftRecipients.get(row.id);
  if (!left) return false;
  return {
    step: "edit",
    changes: { search: searchWithout(person, row.search), search_to: searchText(left.join(" ")) },
  };
}

/** The keys of senders and mailboxes have the domain first, and backwards. */
function treatLogKey({ key, log_id }: Tables["log_keys"], known: Known, isNamed: boolean): typeof DELETE | false {
  if (isNamed || known.goneIds.has(log_id)) return DELETE;
  if (!known.leftRecipients.has(log_id)) return false;
  return known.person.isIn(addressIn(`a:${key.slice(1).replace(".@", "@")}`)) && DELETE;
}

const ON_ITS_WAY = { step: "keep", kind: "messages on their way out" } as const;

function treatOutboxItem(row: Tables["outbox"], known: Known, isNamed: boolean): Treatment<typeof row> | false {
  const { person } = known;
  if (row.message !== null) known.needed.add(row.message);
  if (!isNamed) return false;
  const isTheirs = person.is(row.recipient) || person.is(row.sender);
  if (row.state !== "queued") return isTheirs && DELETE;
  return row.raw !== null && person.is(row.recipient) ? DELETE : ON_ITS_WAY;
}

function treatHeldCopy(row: Tables["held_copies"], known: Known, isNamed: boolean): Treatment<typeof row> | false {
  const { person } = known;
  const isForThem = person.is(row.recipient);
  const isFromThem = person.is(row.sender) || person.is(row.from_address);
  // A released copy has reached its reader, so nothing is lost with it.
  const goes = isForThem || isFromThem || (row.state === "released" && known.naming.has(row.message));
  if (goes && row.state !== "releasing") {
    known.goneIds.add(row.id);
    if (isForThem) return DELETE;
    return isFromThem
      ? { ...DELETE, kind: "held copies from them to others" }
      : { ...DELETE, told: {}, kind: "released copies that name them" };
  }
  known.keptIds.add(row.id);
  known.needed.add(row.message);
  if (goes) return { step: "keep" };
  return (
    isNamed && { step: "edit", changes: { ...textsWithout(person, row), search: searchWithout(person, row.search) } }
  );
}

/** The bytes go with the last copy. Until then they, and what a release is made from, stay as they are. */
function treatHeldMessage(row: Tables["held_messages"], known: Known, isNamed: boolean): Treatment<typeof row> | false {
  if (!isNamed) return false;
  if (!known.needed.has(row.id)) return DELETE;
  const { person } = known;
  const { envelope, trace, ...rest } = row;
  const stored = fromJson(envelope);
  const recipients = stored.recipients.filter((recipient) => !person.is(recipient));
  const changes = { envelope: toJson({ ...stored, recipients }) };
  const isStillNamed = Object.values({ ...rest, ...changes, trace }).some((value) => person.isIn(value));
  return isStillNamed
    ? { step: "keep", changes, kind: "held messages for others that name them" }
    : { step: "edit", changes };
}

function treatReport(row: Tables["phishing_reports"], { person, goneIds }: Known): Treatment<typeof row> | false {
  const isTheirs = person.is(row.reporter);
  if (!isTheirs && !person.isIn(row.mail) && !person.isIn(row.raw)) return false;
  goneIds.add(row.id);
  return isTheirs ? DELETE : { ...DELETE, told: {}, kind: "others' reports that name them" };
}

function treatHistory(row: HistoryRow, { person, hashes }: Known, isNamed: boolean): Treatment<HistoryRow> | false {
  if (person.isIn(addressIn(row.key)) || hashes.some((hash) => row.key.endsWith(`:${hash}`))) return DELETE;
  if (!isNamed && !hashes.some((hash) => row.record.includes(hash))) return false;
  const record: HistoryRecord = JSON.parse(row.record);
  const left = without(record, (_, name) => person.isIn(name) || hashes.includes(name));
  return left ? { step: "edit", changes: { record: JSON.stringify(left) } } : DELETE;
}

/** One entry of these names many people or messages, and no subject. */
const LISTING_ACTIONS: readonly string[] = ["add-entries", "change-entries", "retract"];

/** That something was done stays on record. A detail may hold their subject or name, so only its ID is kept. */
function treatAudit(row: AccessTables["audit"], known: Known, isNamed: boolean): Treatment<typeof row> | false {
  const { person } = known;
  const id = firstIdIn(row.detail);
  // Later entries know a report only by its ID, and outlast it.
  if (row.action === "report" && id && person.isIn(row.detail)) known.goneIds.add(id);
  const isOfGoneMail = known.goneIds.has(id) && !LISTING_ACTIONS.includes(row.action);
  if (!isNamed && !isOfGoneMail) return false;
  const isActor = person.isIn(row.holder);
  const isList = LISTING_ACTIONS.includes(row.action) || !(isOfGoneMail || person.isIn(row.detail));
  const detail = isList ? person.redacted(row.detail) : `${id} ${ERASED}`.trim();
  const [holder, client] = isActor ? [ERASED, ""] : [row.holder, row.client];
  const search = auditSearchText({ holder, client }, row.action, detail);
  // What a member of staff has done to others' mail names those others.
  const told = { ...row, detail: detail === row.detail && id ? id : row.detail };
  return { step: "edit", changes: { holder, client, detail, search }, ...(isActor && { told }) };
}

/** The columns that name them, without them. */
export function textsWithout<Row extends object>(person: Person, row: Row): Partial<Row> {
  const cleaned = (text: string): string => {
    const json = jsonIn(text);
    return json === undefined ? person.redacted(text) : JSON.stringify(person.removedFrom(json));
  };
  const named = Object.entries(row).filter(([, value]) => typeof value === "string" && person.isIn(value));
  return Object.fromEntries(named.map(([column, text]) => [column, cleaned(text)])) as Partial<Row>;
}

/** The list or mapping in a column, if it holds one. */
export function jsonIn(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** In the order in which they are read. */
export const TABLE_RULES: { readonly [T in keyof AllTables]: TableRule<AllTables[T]> | "impersonal" } & {
  webhooks: "impersonal";
} = {
  log_details: { kind: "entries in the message log", key: ["id"], treat: treatLogEntry },
  log: { key: ["id"], treat: treatLogSearch },
  trial_mail: {
    kind: "copies kept in a trial",
    key: ["id"],
    isBulky: true,
    // The message has been delivered, so nobody loses it.
    treat: ({ id }, { goneIds }, isNamed) => (goneIds.has(id) ? DELETE : isNamed && { ...DELETE, told: {} }),
  },
  log_keys: { key: ["day", "key", "log_id"], treat: treatLogKey },
  counts: { key: ["kind", "key", "hour"], treat: deleteIfNamed },
  clicks: {
    kind: "clicks",
    key: ["id"],
    treat: ({ recipient, log_id }, { person, goneIds }) =>
      person.is(recipient) ? DELETE : goneIds.has(log_id) && { ...DELETE, told: {} },
  },
  outbox: { kind: "records of sent mail", key: ["id"], treat: treatOutboxItem },
  held_copies: { kind: "held copies", key: ["id"], treat: treatHeldCopy },
  held_messages: { key: ["id"], isBulky: true, treat: treatHeldMessage },
  retractions: {
    kind: "records of retraction",
    key: ["log_id", "account"],
    treat: ({ account, log_id }, { person, goneIds }) =>
      person.is(account) ? DELETE : goneIds.has(log_id) && { ...DELETE, told: {} },
  },
  retracted_copies: {
    key: ["held_id"],
    // It says where a copy goes back to, so it stays whole for as long as that copy does.
    treat: ({ held_id }, { goneIds, keptIds }, isNamed) =>
      goneIds.has(held_id) ? DELETE : isNamed && (keptIds.has(held_id) ? { step: "keep" } : DELETE),
  },
  phishing_reports: { kind: "reports of phishing", key: ["id"], isBulky: true, treat: treatReport },
  listed_mail: "impersonal",
  history: { kind: "records of the history", key: ["key"], mark: "history", treat: treatHistory },
  directory: {
    kind: "directory entries",
    key: ["key"],
    mark: "revision directory",
    treat: ({ key }, { person }) => person.isIn(key) && DELETE,
  },
  settings: { kind: "settings", key: ["scope", "name"], mark: "revision settings", treat: deleteIfIs("scope") },
  list_entries: {
    kind: "allow and block entries",
    key: ["id"],
    mark: "revision list_entries",
    treat: treatListed,
  },
  released_senders: {
    kind: "remembered releases",
    key: ["id"],
    mark: "revision released_senders",
    treat: treatListed,
  },
  site_rules: {
    kind: "site rules",
    key: ["id"],
    mark: "revision site_rules",
    // Without the address, a rule would match other mail.
    treat: ({ rule, changed_by }, { person }) =>
      person.isIn(rule) && { step: "keep", changes: { changed_by: person.redacted(changed_by) } },
  },
  passes: { kind: "sign-ins and tokens", key: ["id"], treat: deleteIfIs("holder") },
  audit: { kind: "entries in the audit log", key: ["id"], treat: treatAudit },
  events: { key: ["place"] },
  marks: { key: ["name"], treat: deleteIfNamed },
  signing_keys: "impersonal",
  webhooks: "impersonal",
};
