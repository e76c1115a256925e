// Builds small messages and MIME parts for tests.

export function part(contentType: string, body: string, ...headers: string[]) {
  return [`Content-Type: ${contentType}`, ...headers, "", body].join("\r\n");
}

export function attachment(filename: string, content: string | Uint8Array, contentType = "application/octet-stream") {
  const base64 = Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n");
  return part(
    contentType,
    base64,
    `Content-Disposition: attachment; filename="${filename}"`,
    "Content-Transfer-Encoding: base64",
  );
}

let boundaries = 0;

export function multipart(subtype: string, ...parts: string[]) {
  const boundary = `b${boundaries++}`;
  const body = `${parts.map((inner) => `--${boundary}\r\n${inner}\r\n`).join("")}--${boundary}--\r\n`;
  return part(`multipart/${subtype}; boundary="${boundary}"`, body);
}

export function mail(content: string, from = "Ann <ann@sender.example>") {
  return Buffer.from(`From: ${from}\r\nSubject: Hello\r\nMIME-Version: 1.0\r\n${content}`);
}

export const plainPart = (text: string) => part("text/plain; charset=utf-8", text);
export const htmlPart = (html: string) => part("text/html; charset=utf-8", html);
