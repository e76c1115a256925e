// Requests to the web servers that the configuration names. Their addresses may hold keys, so no error repeats one.
import { unescape as unescapeQuery } from "node:querystring";

/** As `fetch`, which itself refuses an address with a user and password. It rejects with the cause in a few words. */
export async function request<T>(
  address: string,
  init: RequestInit & { headers: Record<string, string> },
  timeoutMs: number,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const url = new URL(address);
  const headers = { ...init.headers };
  if (url.username || url.password) {
    const credentials = [url.username, url.password].map((part) => unescapeQuery(part)).join(":");
    headers.authorization ??= `Basic ${Buffer.from(credentials).toString("base64")}`;
    [url.username, url.password] = ["", ""];
  }
  const end = new AbortController();
  const timer = setTimeout(() => end.abort(new Error(`no whole answer came in ${timeoutMs / 1000} s`)), timeoutMs);
  const stop = (): void => end.abort(init.signal?.reason);
  init.signal?.addEventListener("abort", stop);
  try {
    init.signal?.throwIfAborted();
    return await read(await fetch(url, { ...init, headers, signal: end.signal }));
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(typeof code === "string" && !code.startsWith("UND_") ? code : message);
  } finally {
    clearTimeout(timer);
    init.signal?.removeEventListener("abort", stop);
    // This frees the connection of an answer that was not read to its end.
    end.abort();
  }
}
