// Where report periods end, on the reader's clock. Every node finds the same instant for a period, also on the
// days when summer time skips or repeats the hour.
import { DateTime } from "luxon";
import { type FREQUENCIES, type SettingValues, WEEKDAYS } from "../policy/settings.js";
import { MINUTE_MS } from "../time.js";

/** Mail held just before a period's end may still be withdrawn, or be on its way into the store. */
const SETTLE_MS = 2 * MINUTE_MS;

interface Schedule {
  readonly frequency: (typeof FREQUENCIES)[number];
  readonly hour: number;
  readonly weekday: (typeof WEEKDAYS)[number];
  readonly timeZone: string;
}

export function scheduleOf(settings: SettingValues): Schedule {
  const { "reports.frequency": frequency, "reports.hour": hour, "reports.weekday": weekday, timeZone } = settings;
  return { frequency, hour, weekday, timeZone };
}

/** The latest end of a period at or before `at`. */
function endBefore({ frequency, hour, weekday, timeZone }: Schedule, at: number): number {
  const local = DateTime.fromMillis(at, { zone: timeZone });
  if (frequency === "hourly") return at - (local.minute * MINUTE_MS + (at % MINUTE_MS));
  for (let day = local.startOf("day"); ; day = day.minus({ days: 1 }).startOf("day")) {
    const end = day.set({ hour }).toMillis();
    if (end <= at && (frequency === "daily" || WEEKDAYS[day.weekday - 1] === weekday)) return end;
  }
}

/** The newest period that is over. */
export function lastPeriod(schedule: Schedule, now: number): { since: number; until: number } | undefined {
  if (schedule.frequency === "never") return undefined;
  const until = endBefore(schedule, now - SETTLE_MS);
  return { since: endBefore(schedule, until - 1), until };
}
