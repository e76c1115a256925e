// A web server on loopback that notes each request, and answers as the test says.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "vitest";

export interface Asked {
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export async function startHttpStub(t: TestContext) {
  const stub = {
    url: "",
    requests: [] as Asked[],
    answer: (response: ServerResponse, _: Asked): unknown => response.end(),
  };
  const server = createServer(async (request, response) => {
    const asked = { url: request.url ?? "", headers: request.headers, body: await text(request) };
    stub.requests.push(asked);
    stub.answer(response, asked);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  stub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return stub;
}
