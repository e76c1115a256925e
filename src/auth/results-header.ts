// Reads and writes the value of an Authentication-Results header (RFC 8601). Comments and quoted strings are
// understood, so that text which a sender put into one cannot pose as a result or hide the author's name.

export interface MethodResult {
  /** Such as "spf" or "dkim"; this and the rest are in lower case. */
  readonly method: string;
  readonly result: string;
  /** Such as "header.d" or "smtp.mailfrom". */
  readonly properties: Readonly<Record<string, string>>;
}

export interface ResultsHeader {
  readonly authservId: string;
  readonly results: readonly MethodResult[];
}

export function parseResults(value: string): ResultsHeader {
  const [author = [], ...clauses] = clausesOf(value.toLowerCase());
  const results: MethodResult[] = [];
  for (const words of clauses) {
    const pairs = words.flatMap((word, at) => (word === EQUALS ? [[words[at - 1], words[at + 1]]] : []));
    const [first, ...properties] = pairs.filter((pair): pair is [string, string] =>
      pair.every((word) => typeof word === "string"),
    );
    if (!first) continue;
    results.push({
      method: first[0].replace(/\/\d+$/, ""),
      result: first[1],
      properties: Object.fromEntries(properties),
    });
  }
  return { authservId: typeof author[0] === "string" ? author[0] : "", results };
}

export function isWrittenBy(header: ResultsHeader, authservId: string): boolean {
  return header.authservId.replace(/\.$/, "") === authservId.toLowerCase().replace(/\.$/, "");
}

/** A property whose value is not a plain name is left out, as it came from the sender. */
export function formatResults({ authservId, results }: ResultsHeader): string {
  const clauses = results.map(({ method, result, properties }) => {
    const plain = Object.entries(properties).filter(([, value]) => /^[\w.-]{1,253}$/.test(value));
    return [`${method}=${result}`, ...plain.map(([name, value]) => `${name}=${value}`)].join(" ");
  });
  return [authservId, ...clauses].join(";\r\n\t");
}

const EQUALS = Symbol("=");
type Word = string | typeof EQUALS;

function clausesOf(value: string): Word[][] {
  let words: Word[] = [];
  const clauses = [words];
  let word = "";
  let commentDepth = 0;
  let quoted = false;
  // The added space ends the last word.
  const text = `${value} `;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (commentDepth > 0) {
      if (char === "\\") at++;
      else if (char === "(") commentDepth++;
      else if (char === ")") commentDepth--;
    } else if (char === '"') quoted = !quoted;
    else if (quoted) word += char === "\\" ? text.charAt(++at) : char;
    // An "=" within a value belongs to it, as in an SRS address.
    else if (!"(;= \t\r\n".includes(char) || (char === "=" && words.at(-1) === EQUALS)) word += char;
    else {
      if (word) words.push(word);
      word = "";
      if (char === "(") commentDepth = 1;
      else if (char === "=") words.push(EQUALS);
      else if (char === ";") {
        words = [];
        clauses.push(words);
      }
    }
  }
  return clauses;
}
