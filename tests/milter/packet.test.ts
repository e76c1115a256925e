import assert from "node:assert/strict";
import fc from "fast-check";
import { test } from "vitest";
import {
  encodePackets,
  MAX_PACKET_BYTES,
  MilterProtocolError,
  PacketReader,
  stringsOf,
} from "../../src/gateway/milter/packet.js";

const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function readInPieces(stream: Buffer, sizes: number[]) {
  const reader = new PacketReader();
  const packets = [];
  for (let at = 0, turn = 0; at < stream.length; turn++) {
    const size = sizes[turn % sizes.length];
    packets.push(...reader.read(stream.subarray(at, at + size)));
    at += size;
  }
  return packets;
}

test("writes the bytes that libmilter does", () => {
  const bytes = encodePackets([["i", 0, "X-A", " b"], ["c"]]);
  assert.equal(bytes.toString("latin1"), "\0\0\0\x0ci\0\0\0\0X-A\0 b\0\0\0\0\x01c");
});

test("packets come out the same however the stream is cut", () => {
  const packet = fc.tuple(fc.constantFrom(..."BLCEO"), fc.uint8Array({ maxLength: 120, size: "max" }));
  fc.assert(
    fc.property(fc.array(packet), cuts, (packets, sizes) => {
      const read = readInPieces(encodePackets(packets), sizes);
      assert.deepEqual(
        read.map(({ code, data }) => [code, new Uint8Array(data)]),
        packets.map((sent) => [...sent]),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a packet is not written over before it is released", () => {
  const bodies = fc.array(fc.uint8Array({ minLength: 30, maxLength: 30 }));
  fc.assert(
    fc.property(bodies, fc.integer({ min: 1, max: 90 }), (sent, size) => {
      const stream = encodePackets(sent.map((body) => ["B", body]));
      const reader = new PacketReader();
      const read: Uint8Array[] = [];
      for (let at = 0; at < stream.length; at += size) {
        read.push(...reader.read(stream.subarray(at, at + size)).map(({ data }) => new Uint8Array(data)));
        reader.release();
      }
      assert.deepEqual(read, [...sent]);
    }),
    { seed: 3 },
  );
});

test("strings keep every byte", () => {
  const text = fc.uint8Array({ min: 1 }).map((bytes) => Buffer.from(bytes).toString("latin1"));
  fc.assert(
    fc.property(fc.array(text), (strings) => {
      const [packet] = new PacketReader().read(encodePackets([["L", ...strings]]));
      assert.deepEqual(stringsOf(packet.data), [...strings]);
    }),
    { seed: 2 },
  );
});

test("an impossible length is refused before its data comes", () => {
  for (const length of [0, MAX_PACKET_BYTES + 1, 0xffffffff]) {
    const field = Buffer.alloc(4);
    field.writeUInt32BE(length);
    assert.throws(() => readInPieces(field, [1]), MilterProtocolError);
  }
});
