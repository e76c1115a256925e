// One PostgreSQL server for all *.db.test.ts files, in which each test makes a database of its own.
import { startPostgres } from "./postgres.js";

export default async function setUp(project) {
  const server = await startPostgres();
  project.provide("postgres", server.folder);
  return () => server.remove();
}
