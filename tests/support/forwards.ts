// Forwards, as mail programs write them.
export function attaching(from: string, messages: readonly string[], note = "Is this real?"): Buffer {
  const head = `From: ${from}\r\nSubject: Fwd: see attached\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=fwd\r\n`;
  const parts = [
    `Content-Type: text/plain\r\n\r\n${note}`,
    ...messages.map((mail) => `Content-Type: message/rfc822\r\n\r\n${mail}`),
  ];
  const whole = `${head}\r\n${parts.map((part) => `--fwd\r\n${part}\r\n`).join("")}--fwd--\r\n`;
  return Buffer.from(whole.replace(/\r?\n/g, "\r\n"), "latin1");
}
