// Small invented messages for the detector's tests.
export interface Draft {
  from?: string;
  subject?: string;
  replyTo?: string;
  /** Further header lines. */
  more?: string[];
  html?: string;
  text?: string;
}

export function compose({
  from = "Ana Ribeiro <ana@supplier.example>",
  subject = "",
  replyTo,
  more = [],
  html,
  text,
}: Draft) {
  const headers = [`From: ${from}`, "To: you@example.org", `Subject: ${subject}`, "MIME-Version: 1.0", ...more];
  if (replyTo) headers.push(`Reply-To: ${replyTo}`);
  headers.push(`Content-Type: text/${html ? "html" : "plain"}; charset=utf-8`, "Content-Transfer-Encoding: 8bit");
  return Buffer.from(`${headers.join("\r\n")}\r\n\r\n${html ?? text}\r\n`);
}
