// Whether one name is another with a single slip. Short names are one slip away from many honest ones
// (amazon, amazin; norton, morton), so for them only the slips count that a reader's eye passes over.

export const MIN_TYPO_LETTERS = 6;
/** From this length on, any one letter may be added, dropped or changed. */
const ANY_SLIP_LETTERS = 8;
const SIMILAR_LETTERS = ["gq", "mn", "uv", "ij", "iy"];

export function isTypoOf(written: string, name: string): boolean {
  if (written === name || Math.abs(written.length - name.length) > 1) return false;
  let at = 0;
  while (written[at] === name[at]) at++;
  const long = name.length >= ANY_SLIP_LETTERS && at > 0;
  const [typed = "", meant = ""] = [written[at], name[at]];

  if (written.length > name.length) {
    return written.slice(at + 1) === name.slice(at) && (long || typed === written[at - 1]);
  }
  if (written.length < name.length) {
    return written.slice(at) === name.slice(at + 1) && (long || meant === name[at - 1]);
  }
  if (written.slice(at + 1) === name.slice(at + 1)) {
    return long || (at > 0 && SIMILAR_LETTERS.some((pair) => pair.includes(typed) && pair.includes(meant)));
  }
  return typed === name[at + 1] && meant === written[at + 1] && written.slice(at + 2) === name.slice(at + 2);
}
