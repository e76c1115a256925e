// Allow and block lists as CSV. Import takes a file as a spreadsheet saves it, with or without a header, and either
// reads every row or names those that it cannot. Export keeps a spreadsheet from running a cell as a formula.

import { pipeline } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { type ListEntry, type ListName, readEntry } from "../policy/list-entry.js";
import { inTurns } from "../store/batches.js";
import { UserError } from "../user-error.js";
import { network } from "../values.js";
import type { WantedEntry } from "./list-changes.js";

const MAX_ROWS = 20_000;
const MAX_BYTES = 5 * 2 ** 20;
/** The header, under any title, stands among these first rows. */
const TOP_ROWS = 50;
const MAX_NAMED_ROWS = 100;
const DELIMITERS = [",", ";", "\t", "|"];

const COLUMNS = {
  list: /^(list|type|action)$/,
  sender: /^(sender|from|(sender|e?mail)?(address|domain)|e?mail|entry)s?$/,
  network: /^(network|ip|ipaddress|cidr|client)s?$/,
  for: /^(for|recipient|scope|to|user)s?$/,
  note: /^(note|comment|description|reason)s?$/,
  "set by": /^setby$/,
  id: /^id$/,
};
type Column = keyof typeof COLUMNS;
type Table = { readonly columns: (Column | undefined)[]; readonly rows: Row[] };
type Row = { readonly cells: string[]; readonly line: number };

const columnOf = (cell: string): Column | undefined =>
  (Object.keys(COLUMNS) as Column[]).find((column) => COLUMNS[column].test(cell.toLowerCase().replace(/[\s_-]/g, "")));
const isHeader = ({ cells }: Row): boolean =>
  cells.some((cell) => ["sender", "network"].includes(columnOf(cell) ?? ""));

function listOf(cell: string): ListName | undefined {
  if (/^(allow(ed)?|white|safe)[ -]?(list)?$/i.test(cell)) return "allow";
  if (/^(phishing[ -])?simulation$/i.test(cell)) return "simulation";
  return /^(block(ed)?|black|deny)[ -]?(list)?$/i.test(cell) ? "block" : undefined;
}

const isEntry = (sender: string): boolean =>
  sender !== "" && (network.safeParse(sender).success || typeof readEntry({ sender }) !== "string");

/** A few lines at a time, so that mail keeps flowing. */
async function* piecesOf(text: string): AsyncGenerator<string> {
  for await (const lines of inTurns(text.split(/(?<=[\r\n])(?![\r\n])/))) yield lines.join("");
}

async function rowsOf(text: string, delimiter: string): Promise<Row[]> {
  const rows: Row[] = [];
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    comment: "#",
    comment_no_infix: true,
    on_record: (record: string[], { lines }) => {
      const cells = record.map((cell) => cell.trim().replace(/^'(?=[=+@'-])/, ""));
      if (cells.some(Boolean) && rows.push({ cells, line: lines }) > MAX_ROWS + 1) {
        throw new UserError(`The list has more than ${MAX_ROWS} rows; import it in parts.`);
      }
      return null;
    },
  });
  await pipeline(piecesOf(text), parser.resume());
  return rows;
}

/** Rows above the header are a title. Without a header, the columns are those of an export, with or without `list`. */
async function tableOf(text: string): Promise<Table> {
  const lines = text.split(/[\r\n]+/, TOP_ROWS).filter((line) => !line.startsWith("#"));
  const cellsOf = (line: string): string[] => line.replaceAll('"', "").split(/[,;\t|]/);
  const telling =
    lines.find((line) => isHeader({ cells: cellsOf(line), line: 0 })) ?? lines.find((line) => /[,;\t|]/.test(line));
  const delimiter = [...(telling ?? "")].find((character) => DELIMITERS.includes(character)) ?? ",";
  const rows = await rowsOf(text, delimiter);

  const top = rows.slice(0, TOP_ROWS);
  const firstEntry = top.findIndex(({ cells }) => cells.some(isEntry));
  const header = top.slice(0, firstEntry < 0 ? undefined : firstEntry).findLast(isHeader);
  if (!header) {
    const columns = Object.keys(COLUMNS) as Column[];
    return { columns: listOf(rows[0]?.cells[0] ?? "") ? columns : columns.slice(1), rows };
  }
  const columns = header.cells.map(columnOf);
  const repeated = header.cells.find((_, at) => columns[at] && columns.indexOf(columns[at]) < at);
  if (repeated)
    throw new UserError(`Line ${header.line}: the column ${JSON.stringify(repeated)} repeats another; remove one.`);
  return {
    columns,
    rows: rows.filter(({ line, cells }) => line > header.line && cells.join() !== header.cells.join()),
  };
}

function entryIn({ cells }: Row, table: Table, list: ListName | undefined): WantedEntry {
  const wrong = (cause: string): UserError => new UserError(`${cause}.`);
  // Other columns are passed over, unless that could widen an entry that was meant for one recipient or network.
  const stray = cells.find((cell, at) => !table.columns[at] && (isEntry(cell) || listOf(cell)));
  if (stray) throw wrong(`${JSON.stringify(stray)} is in no known column; use ${Object.keys(COLUMNS).join(", ")}`);
  const cellIn = (column: Column): string | undefined => cells[table.columns.indexOf(column)];
  const named = cellIn("list") ? listOf(cellIn("list") ?? "") : list;
  if (!named) throw wrong('say "allow", "block" or "simulation" in the column "list"');
  const entry = readEntry(
    {
      sender: cellIn("sender"),
      network: cellIn("network"),
      for: cellIn("for"),
      note: cellIn("note"),
    },
    named,
  );
  if (typeof entry === "string") throw wrong(entry);
  const id = cellIn("id");
  return {
    ...entry,
    list: named,
    ...(id && { id }),
    ...(/^user$/i.test(cellIn("set by") ?? "") && { authority: "user" }),
  };
}

/** `list` is for rows that name none, and `take` may refuse an entry. The error has a line for each bad row. */
export async function entriesFromCsv(
  bytes: Uint8Array,
  list?: ListName,
  take?: (entry: WantedEntry) => void,
): Promise<WantedEntry[]> {
  if (bytes.length > MAX_BYTES) throw new UserError(`The list is over ${MAX_BYTES / 2 ** 20} MB; import it in parts.`);
  const text = new TextDecoder().decode(bytes);
  if (/[\0\uFFFD]/.test(text)) throw new UserError('The list is not UTF-8 text; save it as "CSV UTF-8".');
  const table = await tableOf(text).catch((error: unknown) => {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(`Line ${error.lines}: a quotation mark is not closed, or text follows it; mend the quotes.`);
  });
  if (table.rows.length === 0)
    throw new UserError("The list holds no entries; put one address or domain on each line.");
  const [entries, problems]: [WantedEntry[], string[]] = [[], []];
  for await (const rows of inTurns(table.rows)) {
    for (const row of rows) {
      try {
        const entry = entryIn(row, table, list);
        take?.(entry);
        entries.push(entry);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        problems.push(`Line ${row.line}: ${error.message}`);
      }
    }
  }
  const unnamed = problems.splice(MAX_NAMED_ROWS).length;
  if (unnamed > 0) problems.push(`Further lines that cannot be read: ${unnamed}.`);
  if (problems.length > 0) throw new UserError(problems.join("\n"));
  return entries;
}

function csvCell(text: string): string {
  const inert = /^\s*[=+@'-]/.test(text) ? `'${text}` : text;
  return /[",;|\s#]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** With a byte order mark, without which Excel misreads UTF-8. */
export function entriesToCsv(entries: readonly ListEntry[]): string {
  const rows = entries.map(({ id, list, sender, network, scope, note, origin, authority }) => [
    list,
    sender,
    network,
    scope,
    note,
    origin === "file" ? origin : authority,
    id,
  ]);
  return `\uFEFF${[Object.keys(COLUMNS), ...rows].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("")}`;
}
