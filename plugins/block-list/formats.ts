// Reads the forms in which block lists are published: one address or host a line, hosts files, Adblock's ||host^,
// and CSV or JSON with a "url" or "domain" field, as from PhishTank, URLhaus and OpenPhish.
import { parse as parseCsv } from "csv-parse/sync";

const COLUMN = /^(?:url|domain|host|hostname)$/i;
/** Feeds keep sites that are not to be blocked beside the others. */
const NOT_BLOCKED = /white|allow|safe|fuzzy|legit|trust|except|exclu|source|reference|meta/i;
const HEADER_LINES = 30;
const COMMENT = /^(?:[#;![]|\/\/|@@)/;
const LEADING_COMMENTS = /^\s*(?:(?:[#;!]|\/\/).*\s+){0,100}/;
const SINKHOLE = /^(?:0\.0\.0\.0|127\.0\.0\.1|::1?|255\.255\.255\.255|f[ef][\da-f]{2}::\S*)$/;

/** The candidates for entries, as they are written. */
export function entriesOf(text: string): string[] {
  const belowComments = text.replace(LEADING_COMMENTS, "");
  if (/^(?:\{|\[\s*[{"[\]])/.test(belowComments)) return jsonEntries(belowComments);
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  for (const [index, line] of lines.slice(0, HEADER_LINES).entries()) {
    const delimiter = /[,;\t]/.exec(line)?.[0] ?? ",";
    // URLhaus writes its header as a comment.
    const cells = line
      .replace(/^#/, "")
      .split(delimiter)
      .map((cell) => cell.replaceAll('"', "").trim());
    const urlColumn = cells.findIndex((cell) => cell.toLowerCase() === "url");
    const column = urlColumn >= 0 ? urlColumn : cells.findIndex((cell) => COLUMN.test(cell));
    const isHeader = column >= 0 && cells.length > 1 && cells.every((cell) => !cell.includes("."));
    const rows = isHeader ? lines.slice(index + 1).filter((row) => row !== "" && !row.startsWith("#")) : [];
    if (isHeader && (rows[0] ?? delimiter).includes(delimiter)) return csvEntries(rows, delimiter, column);
  }
  return lines.filter((line) => !COMMENT.test(line)).flatMap(lineEntries);
}

function jsonEntries(text: string): string[] {
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .filter(Boolean);
  const isRecordALine = lines.length > 1 && lines.every((line) => /^\s*\{.*\}\s*$/.test(line));
  const entries = entriesIn(parsed(isRecordALine ? `[${lines.join(",")}]` : text), true);
  // An API's refusal is JSON too.
  if (entries.length === 0 && !/\[\s*\]/.test(text)) throw new Error("its JSON holds no addresses or hosts");
  return entries;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new Error("it is not valid JSON; it may be cut short, or have a comma too many", { cause });
  }
}

/** Entries are the strings of arrays, the "url" or "domain" of records, and keys that are addresses, at any depth. */
function entriesIn(json: unknown, isWhole = false): string[] {
  if (Array.isArray(json)) return json.flatMap((item) => (typeof item === "string" ? item : entriesIn(item)));
  if (typeof json !== "object" || json === null) return [];
  const fields = Object.entries(json);
  const named = fields.filter(([key, value]) => COLUMN.test(key) && typeof value === "string" && value !== "");
  const entry = named.find(([key]) => key.toLowerCase() === "url") ?? named[0];
  // The address in the outermost object is the feed's own.
  if (entry && !isWhole) return [entry[1]];
  return fields.flatMap(([key, value]) => {
    if (/\.[a-z]{2}|^\d+(?:\.\d+){3}$/i.test(key)) return value === false ? [] : key;
    return NOT_BLOCKED.test(key) ? [] : entriesIn(value);
  });
}

function csvEntries(rows: readonly string[], delimiter: string, column: number): string[] {
  const records = parseCsv(rows.join("\n"), {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
  });
  return records.map((cells) => cells[column]?.trim() ?? "");
}

function lineEntries(line: string): string[] {
  const [first = "", ...rest] = line.replace(/\s#.*/, "").split(/\s+/);
  if (SINKHOLE.test(first)) return rest.filter((host) => !SINKHOLE.test(host) && !host.startsWith("localhost"));
  if (/^h[tx]{2}ps?:/i.test(first)) return [first];
  // In a row without a header, the first address is the entry, and any later one a page about it.
  const address = /(?:^|[",;\t])(h[tx]{2}ps?:[^",;\s]+)/i.exec(line)?.[1];
  return [address ?? first.replace(/^"|^\|\||^\*?\./, "").split(/[",;^]/, 1)[0] ?? ""];
}
