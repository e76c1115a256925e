// The pages on top of `openSite`, in this process, with the real scanner and mail whose risk the test chooses.

import assert from "node:assert/strict";
import { sql } from "kysely";
import type { TestContext } from "vitest";
import { openHistory } from "../../src/history/open-history.js";
import { listedLinks } from "../../src/scan/listed-links.js";
import { loadScanner } from "../../src/scan/load-scanner.js";
import { Audit } from "../../src/store/access/audit.js";
import { Passes } from "../../src/store/access/passes.js";
import { DAY_MS } from "../../src/time.js";
import { startWeb } from "../../src/web/start-web.js";
import { ANY_PORT } from "./gateway.js";
import { openSite } from "./site.js";
import { WebClient } from "./web-client.js";

/** Risks from 0.5 are held, and users may release those below 0.98. */
export const HOLD_DOUBTFUL = { actions: { suspicious: "quarantine" } };

const usualScanner = await loadScanner({});

export async function openWeb(t: TestContext, settings: Record<string, unknown> = {}) {
  const running: { close(): Promise<void> }[] = [];
  t.onTestFinished(() => Promise.all(running.map((part) => part.close())));
  const site = await openSite(t, {
    policy: HOLD_DOUBTFUL,
    ...settings,
    web: { listen: ANY_PORT, ...(settings.web as object) },
  });
  const { config, store } = site;
  const real = settings.plugins ? await loadScanner({ plugins: config.plugins }) : usualScanner;
  if (settings.plugins) running.push(real);
  const scanner = {
    scan: real.scan.bind(real),
    listedLinks: async (urls: readonly string[], context: object) => listedLinks(real, urls, context),
    // As plain data, which is how it comes out of a scanner process.
    checkUrl: async (...args: Parameters<typeof real.checkUrl>) => JSON.parse(JSON.stringify(real.checkUrl(...args))),
  };

  async function serve({ services } = site) {
    assert.ok(config.web);
    const web = await startWeb({ web: config.web, services, scanner, history: await openHistory(services.store) });
    running.push(web);
    return web;
  }
  const web = await serve();
  const passes = new Passes(store);
  return {
    ...site,
    web,
    serve,
    passes,
    stranger: (headers?: Record<string, string>) => new WebClient(web.url, headers),
    admin: async () => new WebClient(web.url).signIn(await web.signInLink()),
    user: async (address: string) => new WebClient(web.url).signIn((await web.links(address)).review()),
    async program(role: "admin" | "scanner" = "admin") {
      const token = await passes.issue("token", { holder: "token test", role, origin: "test" }, DAY_MS);
      return new WebClient(web.url, { authorization: `Bearer ${token}` });
    },
    audited: async () => (await new Audit(store).search({})).items.map(({ holder, action }) => `${holder} ${action}`),
    /** Every row of every table. */
    async dump() {
      await store.log.flush();
      const names = (await store.db.introspection.getTables()).map(({ name }) => name).sort();
      return JSON.stringify(
        await Promise.all(
          names.map(async (name) => (await sql`select * from ${sql.table(name)}`.execute(store.db)).rows),
        ),
      );
    },
  };
}
