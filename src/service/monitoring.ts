// Serves health, readiness and metrics on a port of their own, so that watching the service opens no review page.
import { createServer } from "node:http";
import type { Registry } from "prom-client";
import { listen } from "../net/listen.js";
import type { TcpEndpoint } from "../values.js";

/** By name. Each gives false, or rejects, while mail would be deferred. */
export type Checks = Readonly<Record<string, () => unknown>>;

interface Page {
  readonly status: number;
  readonly type: string;
  readonly body: string;
}

const CHECK_DEADLINE_MS = 3000;

export async function startMonitoring(
  endpoint: TcpEndpoint,
  registry: Registry,
  checks: Checks,
): Promise<{ address: string; close(): Promise<void> }> {
  let running: Promise<Page> | undefined;
  async function pageAt(path: string | undefined): Promise<Page> {
    if (path === "/healthz") return json(200, { alive: true });
    if (path === "/metrics") return { status: 200, type: registry.contentType, body: await registry.metrics() };
    if (path !== "/readyz") return json(404, { paths: ["/healthz", "/readyz", "/metrics"] });
    // Many probes at once share one connection to the next hop.
    running ??= readiness(checks).finally(() => {
      running = undefined;
    });
    return running;
  }

  const server = createServer(async (request, response) => {
    const { status, type, body } = await pageAt(request.url?.split("?")[0]).catch(() => json(500, {}));
    response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
  });
  return {
    address: await listen(server, endpoint, "monitoring.listen"),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

async function readiness(checks: Checks): Promise<Page> {
  const results = await Promise.all(Object.entries(checks).map(async ([name, check]) => [name, await passes(check)]));
  const ready = results.every(([, passed]) => passed);
  return json(ready ? 200 : 503, { ready, checks: Object.fromEntries(results) });
}

function passes(check: () => unknown): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, CHECK_DEADLINE_MS, false).unref();
    Promise.resolve()
      .then(check)
      .then(
        (result) => resolve(result !== false),
        () => resolve(false),
      );
  });
}

function json(status: number, value: object): Page {
  return { status, type: "application/json", body: `${JSON.stringify(value)}\n` };
}
