// Settings for running the service: limits, scanner processes, the log and monitoring.
import { availableParallelism } from "node:os";
import { z } from "zod";
import { duration, size, tcpAddress } from "../../values.js";

const count = z.int().positive();
/** Past this, the process that feeds the scanners is the bottleneck. */
const MAX_USEFUL_SCANNERS = 4;

export const operationSettings = {
  limits: z
    .strictObject({
      messageSize: size.prefault("50MB").describe("The largest message that is taken."),
      recipients: count.default(1000).describe("Recipients of one message, in the proxy."),
      connections: count.default(1000).describe("Open connections to one front."),
      connectionsPerClient: count.default(50).describe("Open connections from one outside address to the proxy."),
      messagesPerMinute: count.default(1200).describe("Messages a minute from one outside address to the proxy."),
      refusalsPerMinute: count.default(100).describe("Recipients a minute that the proxy refuses one outside address."),
      memory: size.prefault("64MB").describe("Large messages in memory at once. Others wait their turn on disk."),
      idle: duration.prefault("5m").describe("How long the proxy waits for a silent client."),
      drain: duration.prefault("30s").describe("How long messages under way may take to finish at shutdown."),
    })
    .prefault({})
    .describe("Past a limit, clients wait or are told to try later."),
  scanners: z
    .strictObject({
      // One keeps to ordinary mail, and is idle while costly mail has every core.
      processes: count
        .default(Math.min(availableParallelism() + 1, MAX_USEFUL_SCANNERS))
        .describe("The most scanner processes. One starts, and more are added for costly mail or a backlog."),
      deadline: duration.prefault("20s").describe("The CPU time for one message. A file that needs more stays unread."),
      memory: size.prefault("768MB").describe("The memory of one process. A file that needs more stays unread."),
    })
    .prefault({})
    .describe("The processes that read and judge messages."),
  log: z
    .strictObject({
      level: z.enum(["debug", "info", "warn", "error"]).default("info").describe('"info" has a line per message.'),
      format: z
        .enum(["auto", "json", "text"])
        .default("auto")
        .describe('"auto" writes text to a terminal and JSON lines to anything else.'),
    })
    .prefault({})
    .describe("The log on standard output."),
  monitoring: z
    .strictObject({
      listen: tcpAddress.prefault("127.0.0.1:9825").describe("Where /healthz, /readyz and /metrics are served."),
    })
    .optional()
    .describe("Serves health, readiness and Prometheus metrics on a port of their own."),
};
