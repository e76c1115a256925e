// Invented correspondents, three to a firm, for benchmarks that need a long history.
import type { Person } from "../src/detect/targeted/facts.js";
import { type History, today } from "../src/history/history.js";
import { Lesson } from "../src/history/lesson.js";
import { mergeInto, type Records } from "../src/history/record.js";

const SYLLABLES = "ba ker mon tri sol ve na dor qui pel ham ro fe gus ta wen cho ly zu ard".split(" ");
const TRADES = ["", "", "-group", "trading", "-law", "systems", "-logistics"];
const BATCH = 50_000;

function word(number: number, syllables: number): string {
  const places = Array.from({ length: syllables }, (_, place) => Math.floor(number / SYLLABLES.length ** place));
  return places.map((at) => SYLLABLES[at % SYLLABLES.length]).join("");
}

export function correspondent(number: number): Person {
  const firm = Math.floor(number / 3);
  const party = `${word(firm * 7, 5)}${TRADES[firm % TRADES.length]}.example`;
  const [first, last] = [word(number, 2), word(number * 13, 4)];
  return { name: `${first} ${last}`, address: `${first}.${last}@${party}`, party };
}

/** Each has written once, by default yesterday. */
export async function makeKnown(
  history: History,
  people: readonly Person[],
  daysAgo: (index: number) => number = () => 1,
): Promise<void> {
  const records: Records = new Map();
  for (const [index, person] of people.entries()) {
    const lesson = new Lesson(today() - daysAgo(index));
    lesson.notePerson(person, "from", true);
    mergeInto(records, lesson.records);
  }
  await history.add(records);
}

export async function fillHistory(history: History, count: number): Promise<void> {
  for (let start = 0; start < count; start += BATCH) {
    const people = Array.from({ length: Math.min(BATCH, count - start) }, (_, index) => correspondent(start + index));
    await makeKnown(history, people, (index) => (start + index) % 300);
  }
}
