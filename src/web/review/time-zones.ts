// The time zones to choose from, under today's names. ICU lists each under the first name that it ever had.
import type { Option } from "../ui/controls.js";

const RENAMED: Readonly<Record<string, string>> = {
  "Africa/Asmera": "Africa/Asmara",
  "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
  "America/Catamarca": "America/Argentina/Catamarca",
  "America/Coral_Harbour": "America/Atikokan",
  "America/Cordoba": "America/Argentina/Cordoba",
  "America/Godthab": "America/Nuuk",
  "America/Indianapolis": "America/Indiana/Indianapolis",
  "America/Jujuy": "America/Argentina/Jujuy",
  "America/Louisville": "America/Kentucky/Louisville",
  "America/Mendoza": "America/Argentina/Mendoza",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Atlantic/Faeroe": "Atlantic/Faroe",
  "Europe/Kiev": "Europe/Kyiv",
  "Pacific/Enderbury": "Pacific/Kanton",
  "Pacific/Ponape": "Pacific/Pohnpei",
  "Pacific/Truk": "Pacific/Chuuk",
};
const nameOf = (zone: string): string => RENAMED[zone] ?? zone;

/** `current` is among them, in whatever spelling it was saved. */
export function zoneOptions(current: string): Option[] {
  const zones = new Map(["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => [nameOf(zone), nameOf(zone)]));
  zones.set(nameOf(current), current);
  return [...zones.keys()].sort().map((name) => [zones.get(name) ?? name, name.replaceAll("_", " ")]);
}
