// `npm test` runs the project "unit", which needs only Node. `npm run test:system` runs the other two:
// files named *.db.test.ts pass unchanged on SQLite and on PostgreSQL.
import { defineConfig } from "vitest/config";

/** Tests wait for real processes. These limits end one that hangs, and measure nothing. */
const limits = { testTimeout: 300_000, hookTimeout: 120_000 };
/** The empty variable keeps the commands under test from finding the configuration of a gateway on this machine. */
const shared = { ...limits, setupFiles: "tests/support/after-each.ts", env: { MAILWEIR_CONFIG: "" } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: "unit", include: ["tests/**/*.test.ts"], exclude: ["tests/system/**"] } },
      {
        test: {
          ...shared,
          name: "postgres",
          include: ["tests/**/*.db.test.ts"],
          globalSetup: "tests/support/shared-postgres.ts",
        },
      },
      { test: { ...shared, name: "system", include: ["tests/system/**/*.test.ts"] } },
    ],
  },
});
