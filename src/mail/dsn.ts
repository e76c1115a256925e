// What a sender asks of delivery status notifications (RFC 3461), as ESMTP parameters in the client's own spelling.
// A copy that goes on later carries them, or it would get the notices that its sender has declined, and lack the others.

/** For one recipient. */
export interface Dsn {
  /** RET and ENVID. */
  readonly mail: readonly string[];
  /** NOTIFY and ORCPT. */
  readonly rcpt: readonly string[];
}

/** Undefined for a recipient for whom nothing was asked. */
export type DsnOf = (recipient: string) => Dsn | undefined;

/** No space or control character, so a value cannot become a second parameter or command. */
const OF_MAIL = /^(?:RET|ENVID)=[!-~\u00a0-\uffff]+$/i;
const OF_RCPT = /^(?:NOTIFY|ORCPT)=[!-~\u00a0-\uffff]+$/i;

export function dsnAmong(ofMail: readonly string[], ofRcpt: readonly string[]): Dsn | undefined {
  const mail = ofMail.filter((parameter) => OF_MAIL.test(parameter));
  const rcpt = ofRcpt.filter((parameter) => OF_RCPT.test(parameter));
  return mail.length + rcpt.length > 0 ? { mail, rcpt } : undefined;
}
