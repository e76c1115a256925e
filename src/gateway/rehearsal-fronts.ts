// The fronts of a throwaway gateway, each with a client. They listen on loopback, and pass no mail on.
import { once } from "node:events";
import { connect } from "node:net";
import { smtpSettings } from "../config/sections/smtp.js";
import { tcpAddress } from "../config/values.js";
import type { Destination, Path } from "../delivery/destination.js";
import { NextHop } from "../delivery/next-hop.js";
import type { Filter } from "./filter.js";
import { encodePackets, MAX_CHUNK_BYTES, PacketReader, type Reply } from "./milter/packet.js";

/** An address of its own, so that real mail for a port that is free just now cannot end here. Only Linux has so many. */
const ANY_PORT = { host: process.platform === "linux" ? "127.77.87.1" : "127.0.0.1", port: 0 };
const CLIENT_NAME = "mx.mailweir.invalid";
const SENDER = "sender@mailweir.invalid";
const RECIPIENT = "user@example.org";
const REPLY_TIMEOUT_MS = 5000;
/** Version 6, with all actions and all ways to save an answer. */
const OFFER: Reply = ["O", 6, 0x1ff, 0x1f_ffff];
const PORT_25 = "\0\x19";

export interface Front {
  /** Rejects unless the message is accepted or held. */
  send(raw: Buffer): Promise<unknown>;
  close(): Promise<void>;
}

export async function milterFront(filter: Filter): Promise<Front> {
  const { startMilter } = await import("./milter/server.js");
  const milter = await startMilter(ANY_PORT, filter);
  const endpoint = tcpAddress.parse(milter.address);
  return {
    async send(raw) {
      const socket = connect(endpoint);
      // A firewall may drop what goes to this address, and the system would keep trying for minutes.
      socket.setTimeout(REPLY_TIMEOUT_MS, () => socket.destroy(new Error("The milter did not answer in time")));
      const reader = new PacketReader();
      socket.on("data", (chunk: Buffer) => {
        const { code, text } = reader.read(chunk).at(-1) ?? {};
        if (code === "O") socket.write(encodePackets(commandsFor(raw)));
        else if (code === "a" || code === "d") socket.write(encodePackets([["Q"]]));
        else if (code === "y") socket.destroy(new Error(`The milter answered ${text?.slice(0, -1)}`));
      });
      socket.write(encodePackets([OFFER]));
      await once(socket, "close");
    },
    close: milter.close,
  };
}

function commandsFor(raw: Buffer): Reply[] {
  const headEnd = raw.indexOf("\r\n\r\n");
  const headers = raw.toString("latin1", 0, headEnd).split(/\r\n(?![ \t])/);
  const commands: Reply[] = [
    ["C", CLIENT_NAME, `4${PORT_25}192.0.2.1`],
    ["H", CLIENT_NAME],
    ["M", `<${SENDER}>`],
    ["R", `<${RECIPIENT}>`],
    ...headers.map((header): Reply => ["L", header.replace(":", "\0")]),
  ];
  for (let at = headEnd + 4; at < raw.length; at += MAX_CHUNK_BYTES) {
    commands.push(["B", raw.subarray(at, at + MAX_CHUNK_BYTES)]);
  }
  return [...commands, ["E"]];
}

export async function proxyFront(filter: Filter): Promise<Front> {
  const { startProxy } = await import("./smtp/proxy.js");
  const nowhere: Destination = {
    extensions: undefined,
    begin: () => ({ offer: async () => {}, send: async () => "Dropped", end() {} }),
    async check() {},
    close() {},
  };
  const smtp = smtpSettings.smtp.unwrap().parse({});
  const config = { ...filter.config, smtp: { ...smtp, listen: ANY_PORT } };
  const proxy = await startProxy({ ...filter, config, destination: nowhere });
  const client = new NextHop(tcpAddress.parse(proxy.address), CLIENT_NAME, { timeout: REPLY_TIMEOUT_MS });
  const pathOf = (address: string): Path => ({ address, parameters: [] });
  return {
    send: (raw) => client.begin(pathOf(SENDER)).send([pathOf(RECIPIENT)], [raw], () => false),
    close() {
      client.close();
      return proxy.close();
    },
  };
}
