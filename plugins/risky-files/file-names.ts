// How much a file's name alone says that opening it runs code, in log-odds.
import type { Report } from "../../src/plugins/api.js";

const endings = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Windows runs these on a double click, and the large mail providers refuse them. */
const PROGRAMS = endings(
  "exe scr pif cpl msi msix msp appx appinstaller application bat cmd vbs vbe jse wsf wsh hta lnk scf chm xll msc " +
    "gadget iqy slk settingcontent-ms library-ms search-ms searchconnector-ms diagcab",
);
/** Disk images and shortcuts bring a program past the warnings that a download would get. */
const CARRIERS = endings("iso img vhd vhdx url rdp reg jnlp apk ace");
const DISK_IMAGE = /^(?:iso|img|vhdx?)$/;
/** Dangerous, but also sent in the course of honest work. */
const WORKING_FILES = endings("js jar ps1 dll com one docm dotm xlsm xltm xlam pptm ppam ppsm");
const DOCUMENT_DISGUISE = /[._ ](?:pdf|docx?|xlsx?|pptx?|jpe?g|png|txt|mp[34]|wav)[\s_]{0,200}\.\w+$/;
const RIGHT_TO_LEFT_OVERRIDE = "\u202e";

export const PROGRAM_WEIGHT = 9;
const DISGUISED_WEIGHT = 11;
const CARRIER_WEIGHT = 7;
export const WORKING_FILE_WEIGHT = 3;

export function reportRisky(report: Report, filename: string, weight: number): void {
  if (weight > 0) report.reason({ code: "risky-attachment", evidence: { filename }, weight });
}

/** A disk image that `isOpened` is judged by what it holds. */
export function weighName(filename: string, isOpened = false): number {
  // Windows drops final dots and spaces.
  const name = filename
    .slice(-1000)
    .toLowerCase()
    .replace(/[.\s]+$/, "");
  const ending = /\.([\w-]+)$/.exec(name)?.[1] ?? "";
  const weight = isOpened && DISK_IMAGE.test(ending) ? WORKING_FILE_WEIGHT : weighEnding(ending);
  const opensInBrowser = /^(?:s?html?|svg)$/.test(ending);
  if (!DOCUMENT_DISGUISE.test(name) && !name.includes(RIGHT_TO_LEFT_OVERRIDE)) return weight;
  return weight > 0 ? DISGUISED_WEIGHT : opensInBrowser ? WORKING_FILE_WEIGHT : 0;
}

function weighEnding(ending: string): number {
  if (PROGRAMS.has(ending)) return PROGRAM_WEIGHT;
  if (CARRIERS.has(ending)) return CARRIER_WEIGHT;
  return WORKING_FILES.has(ending) ? WORKING_FILE_WEIGHT : 0;
}
