// Sets up a gateway in front of a fake next hop for the tests of one file or suite.
import { afterAll, beforeAll, beforeEach } from "vitest";
import { Gateway } from "./gateway.js";
import { FakeNextHop } from "./next-hop.js";

/** The hop is reset before each test. `settings` may be a function, for values that an earlier hook makes. */
export function relaying(settings: Record<string, unknown> | (() => Record<string, unknown>) = {}) {
  const site = {} as { gateway: Gateway; hop: FakeNextHop };
  beforeAll(async () => {
    const { relay, ...rest } = typeof settings === "function" ? settings() : settings;
    site.hop = await FakeNextHop.start();
    site.gateway = await Gateway.start({ ...rest, relay: { to: site.hop.address, ...(relay as object) } });
  });
  beforeEach(() => site.hop.reset());
  afterAll(() => Promise.all([site.gateway?.stop(), site.hop.stop()]));
  return site;
}
