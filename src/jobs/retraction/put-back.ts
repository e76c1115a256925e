// Releases a retracted copy: into the folder where it lay, with its bytes, flags and date. A second attempt finds it
// there and adds nothing. By SMTP it would meet the aliases and the user's rules again.
import { MailError } from "../../delivery/mail-error.js";
import type { Place } from "../../store/after-delivery.js";
import type { PostParts } from "../post.js";
import { type Copy, ImapFault, ImapSession, saidIn } from "./imap-session.js";
import { type Marker, markerIn } from "./marker.js";

/** Gives the reply for the log; undefined if the copy must go by SMTP. */
export async function putBack(heldId: string, { config, store }: PostParts): Promise<string | undefined> {
  const origin = await store.retractions.originOf(heldId);
  if (!origin) return undefined;
  if (!(await store.retractions.callOff(origin))) throw new MailError(451, "4.2.0", "It is still being taken back");
  const body = await store.quarantine.raw(heldId);
  if (!body || !config.mailboxes) return undefined;
  const raw = Buffer.concat([origin.top, body]);
  const { place } = origin;
  let folder: string;
  try {
    const session = await ImapSession.open(config.mailboxes, place.login);
    folder = await restore(session, raw, markerIn(raw, place.arrivedAt), place).finally(() => session.close());
  } catch (error) {
    const isGone = error instanceof ImapFault && error.extent === "account" && /authoriz/i.test(error.message);
    throw isGone ? new MailError(550, "5.1.1", saidIn(error)) : new MailError(451, "4.2.0", saidIn(error));
  }
  await store.retractions.restored(origin);
  return `Put back into ${folder}`;
}

async function firstCopyIn(session: ImapSession, folder: string, marker: Marker): Promise<Copy | undefined> {
  for await (const copy of session.copiesIn(folder, [marker])) return copy;
  return undefined;
}

async function restore(session: ImapSession, raw: Buffer, marker: Marker, place: Place): Promise<string> {
  const folders = await session.folders();
  for (const folder of folders) {
    const stalled = await firstCopyIn(session, folder, marker);
    // An attempt that stalled beyond its lease may yet expunge it, by the UID that it knows.
    if (stalled) await session.renumber(stalled.uid);
    const copy = stalled && (await firstCopyIn(session, folder, marker));
    if (!copy) continue;
    // A retraction was cut off between its two commands, and the user's mail program would finish it.
    if (copy.isMarkedDeleted) await session.undelete(copy.uid);
    return folder;
  }
  const into = (folder: string): Promise<string> => session.append(folder, raw, place).then(() => folder);
  // A virtual folder takes no mail. A broken connection fails both tries, so none is doubled.
  return folders.includes(place.folder) ? into(place.folder).catch(() => into("INBOX")) : into("INBOX");
}
