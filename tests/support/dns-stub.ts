// A DNS server on loopback that answers from a table, so that no test sends a query anywhere else.
import { createSocket } from "node:dgram";
import { once } from "node:events";

const TYPES: Record<number, string> = { 1: "A", 12: "PTR", 15: "MX", 16: "TXT", 28: "AAAA" };

/** AAAA addresses are written in full, with all eight groups. */
export type Records = { TXT?: string[]; A?: string[]; AAAA?: string[]; PTR?: string[]; MX?: string[] };
export type Zone = Record<string, Records | "servfail" | "silent">;

export interface DnsStub {
  /** For `dns.servers`. */
  readonly address: string;
  /** May be changed while the stub runs. A name that is not in it does not exist. */
  readonly zone: Zone;
  /** Such as "TXT example.org". */
  readonly queries: string[];
  close(): void;
}

export async function startDnsStub(zone: Zone = {}): Promise<DnsStub> {
  const queries: string[] = [];
  const socket = createSocket("udp4", (query, peer) => {
    const labels: string[] = [];
    let at = 12;
    for (; query[at]; at += query.readUInt8(at) + 1)
      labels.push(query.toString("latin1", at + 1, at + 1 + query.readUInt8(at)));
    const name = labels.join(".").toLowerCase();
    const typeCode = query.readUInt16BE(at + 1);
    const type = TYPES[typeCode] as keyof Records;
    queries.push(`${type} ${name}`);

    const entry = zone[name];
    if (entry === "silent") return;
    const records: string[] = (typeof entry === "object" && entry[type]) || [];
    const status = entry === "servfail" ? 2 : entry ? 0 : 3;
    const answers = records.map((record) => {
      const data = encodeRecord(type, record);
      return Buffer.concat([words(0xc00c, typeCode, 1, 0, 300, data.length), data]);
    });
    const header = words(query.readUInt16BE(0), 0x8180 | status, 1, answers.length, 0, 0);
    socket.send(Buffer.concat([header, query.subarray(12, at + 5), ...answers]), peer.port, peer.address);
  });
  socket.bind(0, "127.0.0.1");
  await once(socket, "listening");
  return { address: `127.0.0.1:${socket.address().port}`, zone, queries, close: () => socket.close() };
}

function encodeRecord(type: string, record: string): Buffer {
  if (type === "A") return Buffer.from(record.split(".").map(Number));
  if (type === "AAAA") return words(...record.split(":").map((group) => Number.parseInt(group, 16)));
  if (type === "TXT") return counted(record.match(/.{1,255}/gs) ?? [""]);
  const name = counted([...record.split("."), ""]);
  return type === "MX" ? Buffer.concat([words(10), name]) : name;
}

function counted(strings: string[]): Buffer {
  return Buffer.from(strings.map((text) => String.fromCharCode(text.length) + text).join(""), "latin1");
}

function words(...values: number[]): Buffer {
  return Buffer.from(values.flatMap((value) => [value >> 8, value & 0xff]));
}
