// Writes what is stored about a person as JSON lines, for them to be given. Other people's records are left out,
// even where they name this person.
import { isUtf8 } from "node:buffer";
import { timeOf } from "../store/ids.js";
import type { Store } from "../store/store.js";
import { jsonLine } from "../terminal/text.js";
import type { Person } from "./person.js";
import { jsonIn } from "./tables.js";
import { type Row, tracesOf } from "./traces.js";

/** Indexes, secrets and leases. */
const INTERNAL = /^(?:search|hash|fingerprint|claims|lease_ends|reason_codes|batch|message|grounds|digest)$/;

function readable([column, value]: [string, unknown]): [string, unknown] {
  if (Buffer.isBuffer(value))
    return isUtf8(value) ? [column, value.toString()] : [`${column}_base64`, value.toString("base64")];
  if (column.endsWith("_at") && typeof value === "number") return [column, new Date(value).toISOString()];
  return [column, (typeof value === "string" && column !== "subject" && jsonIn(value)) || value];
}

export async function* exportLines(store: Store, person: Person): AsyncGenerator<string> {
  yield jsonLine({ about: person.addresses, exported_at: new Date().toISOString() });
  for await (const { table, kind, step, told, row } of tracesOf(store, person)) {
    const record: Row = { ...(told ?? (step === "delete" ? row : {})) };
    // A letter of ours holds sign-in links.
    if (table === "outbox") delete record.raw;
    if (!kind || Object.keys(record).length === 0) continue;
    const id = record.id === undefined ? undefined : String(record.id);
    if (table === "held_copies" && id) record.raw = await store.quarantine.raw(id);
    const fields: [string, unknown][] = Object.entries({ ...record, ...(id && { stored_at: timeOf(id) }) });
    const shown = fields
      .filter(([column, value]) => value !== null && value !== "null" && !INTERNAL.test(column))
      .map(readable);
    yield jsonLine({ among: kind, ...Object.fromEntries(shown) });
  }
}
