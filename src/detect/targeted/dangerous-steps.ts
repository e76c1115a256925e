// Finds the steps by which a reader hands over a computer or an account without typing a password on a false page.
// They show in commands and addresses, which are the same in every language.
import type { Link } from "../../mail/message.js";

export interface DangerousStep {
  readonly kind: "command" | "device-code" | "app-consent" | "remote-control";
  /** The command, code, permission or program. */
  readonly what: string;
  /** Whether honest mail hardly ever holds it, whoever writes. */
  readonly blatant: boolean;
}

const MAX_CHARS = 20_000;
const COMMAND =
  /\b(?:powershell|pwsh|mshta|cmd(?:\.exe)? +\/[ck]|msiexec|certutil|bitsadmin|regsvr32|rundll32|conhost|osascript|curl|wget|irm|iwr)\b.{0,300}/gi;
const FETCHES =
  /https?:|\\\\[\w-]+\.|\| *(?:iex|(?:ba|z)?sh)\b|\b(?:irm|iwr|downloadstring)\b| -e(?:nc\w*)? +[\w+/]{20}/i;
const HIDES = /^mshta| -w(?:in\w*)? +(?:h\w*|1)\b| -e(?:nc\w*)? +[\w+/]{20}|base64 +(?:-d|--decode)/i;
export const RUN_BOX =
  /(?:\bwin(?:dows)?|⊞)[^\n+]{0,16}?(?:\+|\band\b|と) ?(?:tap |press )?[„"“「]?[RX]\b|\brun (?:box|dialog|window)/i;
const DEVICE_PAGE =
  /(?:microsoft\.com|aka\.ms)\/(?:devicelogin|device\b)|microsoftonline\.com\/\S*deviceauth|(?:google\.com|github\.com\/login)\/device\b/i;
const DEVICE_CODE =
  /(?<![\w/=-])(?:(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{8,9}|[B-DF-HJ-NP-TV-Z]{9}|(?=[\d-]*[A-Z])[A-Z\d]{3,4}(?:-[A-Z\d]{3,4}){1,2})(?![\w/-])/;
const CONSENT_PAGE =
  /^https:\/\/(?:login\.(?:microsoftonline|microsoft|live|windows)\.(?:com|net)|accounts\.google\.com)\/[^?]*(?:oauth|adminconsent)/;
const WIDE_PERMISSION =
  /\b(?:(?:Mail|MailboxSettings|Files|Sites|Contacts|Directory|Notes|Chat|IMAP|SMTP|EWS)\.[A-Za-z.]+|full_access_as_user|auth\/(?:gmail|drive|contacts)[\w.]*|mail\.google\.com|adminconsent)/i;
const REMOTE_CONTROL =
  /\b(?:any ?desk|team ?viewer|quick ?(?:support|assist)|screen ?connect|ultra ?viewer|rust ?desk|log ?me ?in|splashtop|zoho ?assist|supremo ?control|net ?support|atera|simple ?help|ammyy|awe ?sun|to ?desk(?=\.))(?![a-z])/i;

export function* dangerousSteps(whole: string, links: readonly Link[]): Generator<DangerousStep> {
  const text = whole.slice(0, MAX_CHARS);
  const command = text.match(COMMAND)?.find((line) => FETCHES.test(line) || HIDES.test(line));
  if (command) yield { kind: "command", what: command, blatant: HIDES.test(command) || RUN_BOX.test(text) };

  const leadsTo = (page: RegExp): string | undefined => links.find(({ target }) => page.test(target))?.target;
  const code = (leadsTo(DEVICE_PAGE) || DEVICE_PAGE.test(text)) && DEVICE_CODE.exec(text)?.[0];
  if (code) yield { kind: "device-code", what: code, blatant: true };

  for (const { target } of links) {
    const asked = CONSENT_PAGE.test(target) && `${new URL(target).searchParams.get("scope")} ${target.split("?")[0]}`;
    const permission = asked && WIDE_PERMISSION.exec(asked)?.[0];
    if (!permission) continue;
    yield { kind: "app-consent", what: permission, blatant: true };
    break;
  }

  const program = REMOTE_CONTROL.exec(text) ?? REMOTE_CONTROL.exec(leadsTo(REMOTE_CONTROL) ?? "");
  if (program) yield { kind: "remote-control", what: program[0], blatant: false };
}
