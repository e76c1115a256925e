// Downloads one feed. Only a whole, readable list takes the place of the last good one, and it does so in one step.
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { installedPath, VERSION } from "../installation.js";
import { request } from "../net/http.js";
import { MINUTE_MS } from "../time.js";
import type { Feed, FeedCopy } from "./feed-state.js";

const TIMEOUT_MS = 5 * MINUTE_MS;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

const tooLarge = (): Error => new Error("it is larger than plugins.feeds.maxSize");

/** Gives what is now known of the copy on disk, or rejects with the cause and leaves that copy alone. */
export async function download(
  feed: Feed,
  copy: FeedCopy | undefined,
  maxSize: number,
  signal: AbortSignal,
): Promise<FeedCopy> {
  // RFC 9110 13.1.2, 13.1.3
  const headers = {
    "user-agent": `Mailweir/${VERSION}`,
    ...(copy?.etag && { "if-none-match": copy.etag }),
    ...(copy?.lastModified && { "if-modified-since": copy.lastModified }),
  };
  return request(feed.url, { headers, signal }, TIMEOUT_MS, async (response) => {
    if (/^https:/i.test(feed.url) && !response.url.startsWith("https:")) throw new Error("it redirects to plain HTTP");
    if (response.status === 304 && copy) return copy;
    if (response.status !== 200) throw new Error(`the server answered ${response.status}`);
    const bytes = await unpacked(await bodyOf(response, maxSize), maxSize);
    const validators = {
      etag: response.headers.get("etag") ?? undefined,
      lastModified: response.headers.get("last-modified") ?? undefined,
    };
    const digest = hash("sha256", bytes);
    // Every scanner would read a file that is written anew.
    if (digest === copy?.digest) return { ...copy, ...validators };
    const entries = await install(feed.path, bytes, signal);
    const changedAt = Math.min(Date.now(), Date.parse(validators.lastModified ?? "") || Date.now());
    return { ...validators, digest, entries, changedAt };
  });
}

async function bodyOf(response: Response, maxSize: number): Promise<Buffer> {
  if (Number(response.headers.get("content-length")) > maxSize) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxSize) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function unpacked(bytes: Buffer, maxSize: number): Promise<Buffer> {
  if (!bytes.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC)) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: maxSize }).catch(({ code }: NodeJS.ErrnoException) => {
    throw code === "ERR_BUFFER_TOO_LARGE" ? tooLarge() : new Error("its gzip packing is damaged");
  });
}

/** Gives the number of entries. */
async function install(path: string, bytes: Buffer, signal: AbortSignal): Promise<number> {
  const draft = `${path}.${process.pid}.partial`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, bytes, { flush: true });
    const counter = [installedPath("dist/src/feeds/counting-process.js"), draft];
    const { stdout } = await promisify(execFile)(process.execPath, counter, { signal }).catch(() => {
      throw new Error("the process that checks it was ended, perhaps for lack of memory");
    });
    const { entries = 0, fault }: { entries?: number; fault?: string } = JSON.parse(stdout);
    if (fault) throw new Error(fault);
    await rename(draft, path);
    return entries;
  } finally {
    await rm(draft, { force: true });
  }
}
