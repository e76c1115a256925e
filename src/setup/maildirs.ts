// Finds the site's Maildirs where Postfix and Dovecot say that they are, and the Sent folders in them.
// It only lists folders, and never looks into one that holds messages.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import type { Postfix } from "./postfix.js";

/** Enough for BASE/domain/a/an/user/Maildir. */
const MAX_DEPTH = 5;
/** Of virtual users, whose homes Dovecot may take from a database. */
const USUAL_HOMES = ["/var/vmail", "/srv/vmail", "/home/vmail"];

/** As mail programs name them in our five languages. Dovecot writes other letters in modified UTF-7 (RFC 3501 5.1.3). */
const SENT = [
  "sent( items| messages|[ -]mail)?",
  "gesendet(e objekte|e elemente)?",
  "((&AMk-l&AOk-|élé)ments |messages )?envoy(é|&AOk-)s",
  "((elementos|mensajes|itens) )?enviad[oa]s",
];
const UNWANTED = [
  "junk( e-?mail)?|spam|bulk mail|trash|bin|drafts|deleted( items| messages)?|quarantine|expunged",
  "junk-e-mail|spamverdacht|papierkorb|gel(ö|&APY-)schte (objekte|elemente)|entw(ü|&APw-)rfe",
  "(courrier )?ind(é|&AOk-)sirables?|pourriels?|corbeille|(&AMk-l&AOk-|élé)ments supprim(é|&AOk-)s|brouillons",
  "(correo )?no deseado|papelera|elementos eliminados|borradores",
  "lixeira|lixo( eletr(ô|ó|&APQ-|&APM-)nico)?|itens (exclu(í|&AO0-)dos|eliminados)|rascunhos",
];
const inPath = (names: string[]): RegExp => new RegExp(`(?:^|[/.])(?:${names.join("|")})(?:[/.]|$)`, "i");
const SENT_FOLDER = inPath(SENT);
/** Tests a path below a Maildir. The history must learn nothing from such a folder. */
export const UNWANTED_FOLDER = inPath(UNWANTED);

export interface StoredMail {
  readonly sent: string[];
  /** Whole Maildirs, whose unwanted folders `mailweir learn` leaves out. */
  readonly received: string[];
}

export function findStoredMail(postfix: Postfix): StoredMail {
  const found = new Set(placesOfMail(postfix).flatMap((place) => maildirsIn(place, MAX_DEPTH)));
  const received = [...found].filter((maildir) => !UNWANTED_FOLDER.test(basename(maildir))).sort();
  return { received, sent: received.flatMap((maildir) => sentFoldersIn(maildir, maildir)) };
}

function placesOfMail(postfix: Postfix): string[] {
  const dovecot = output("doveconf", "-h", "mail_location", "mail_path", "mail_home")
    .split("\n")
    .map((location) => location.replace(/^maildir:/, "").replace(/:.*/, ""));
  const inHomes = [
    postfix.value("home_mailbox"),
    ...dovecot.flatMap((each) => /^(?:~|%h)\/(.*)/.exec(each)?.[1] ?? []),
  ];
  const names = inHomes.filter(Boolean);
  const homes = names.length > 0 ? output("getent", "passwd").split("\n") : [];
  return [
    postfix.value("virtual_mailbox_base"),
    postfix.value("mail_spool_directory"),
    ...(dovecot.some(Boolean) ? USUAL_HOMES : []),
    // Up to the first part that differs from user to user.
    ...dovecot.map((location) => location.replace(/[^/]*%.*/, "")),
    ...homes.flatMap((account) => names.map((name) => join(account.split(":")[5] ?? "", name))),
  ].flatMap((place) => (isAbsolute(place) && place !== "/" ? resolve(place) : []));
}

/** Empty where the program is not installed. */
function output(program: string, ...args: string[]): string {
  return spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 26 }).stdout ?? "";
}

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch {
    return [];
  }
}

const isMaildir = (folders: string[]): boolean => folders.includes("cur") && folders.includes("new");

function maildirsIn(folder: string, depth: number): string[] {
  const below = foldersIn(folder);
  if (isMaildir(below)) return [folder];
  return depth === 0 ? [] : below.flatMap((name) => maildirsIn(join(folder, name), depth - 1));
}

function sentFoldersIn(folder: string, maildir: string): string[] {
  const below = foldersIn(folder);
  const path = relative(maildir, folder);
  if (UNWANTED_FOLDER.test(path)) return [];
  if (SENT_FOLDER.test(path) && isMaildir(below)) return [folder];
  const subfolders = below.filter((name) => !["cur", "new", "tmp"].includes(name)).sort();
  return subfolders.flatMap((name) => sentFoldersIn(join(folder, name), maildir));
}
