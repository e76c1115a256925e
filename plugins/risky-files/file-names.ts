// How much a file's name alone says that opening it runs code, in log-odds.

const endings = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Windows runs these on a double click, and the large mail providers refuse them. */
const PROGRAMS = endings(
  "exe scr pif cpl msi msix msp appx appinstaller application bat cmd vbs vbe jse wsf wsh hta lnk scf chm xll msc " +
    "gadget iqy slk settingcontent-ms library-ms search-ms searchconnector-ms diagcab",
);
/** Disk images and shortcuts bring a program past the warnings that a download would get. */
const CARRIERS = endings("iso img vhd vhdx url rdp reg jnlp apk ace");
/** Dangerous, but also sent in the course of honest work. */
const WORKING_FILES = endings("js jar ps1 dll com one docm dotm xlsm xltm xlam pptm ppam ppsm");
const DOCUMENT_DISGUISE = /[._ ](?:pdf|docx?|xlsx?|pptx?|jpe?g|png|txt|mp[34]|wav)[\s_]{0,200}\.\w+$/;
const RIGHT_TO_LEFT_OVERRIDE = "\u202e";

export const PROGRAM_WEIGHT = 9;
const DISGUISED_WEIGHT = 11;
const CARRIER_WEIGHT = 7;
export const WORKING_FILE_WEIGHT = 3;

export function weighName(filename: string): number {
  // Windows drops final dots and spaces.
  const name = filename
    .slice(-1000)
    .toLowerCase()
    .replace(/[.\s]+$/, "");
  const ending = /\.([\w-]+)$/.exec(name)?.[1] ?? "";
  const weight = PROGRAMS.has(ending)
    ? PROGRAM_WEIGHT
    : CARRIERS.has(ending)
      ? CARRIER_WEIGHT
      : WORKING_FILES.has(ending)
        ? WORKING_FILE_WEIGHT
        : 0;
  const opensInBrowser = /^(?:s?html?|svg)$/.test(ending);
  if (!DOCUMENT_DISGUISE.test(name) && !name.includes(RIGHT_TO_LEFT_OVERRIDE)) return weight;
  return weight > 0 ? DISGUISED_WEIGHT : opensInBrowser ? WORKING_FILE_WEIGHT : 0;
}
