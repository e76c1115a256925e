// Named numbers that only rise. Raising one inside a transaction is how a node wins the right to do a thing once.
import type { Database } from "./tables.js";

export async function readMark(db: Database, name: string): Promise<number | undefined> {
  return (await db.selectFrom("marks").select("value").where("name", "=", name).executeTakeFirst())?.value;
}

/** False if the mark stands above `ifAtMost` already; by default, if it has reached `value`. */
export async function raiseMark(db: Database, name: string, value: number, ifAtMost = value - 1): Promise<boolean> {
  const raised = await db
    .insertInto("marks")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }).where("marks.value", "<=", ifAtMost))
    .returning("name")
    .executeTakeFirst();
  return raised !== undefined;
}

export async function bumpMark(db: Database, name: string): Promise<void> {
  await db
    .insertInto("marks")
    .values({ name, value: 1 })
    .onConflict((conflict) => conflict.column("name").doUpdateSet((row) => ({ value: row("marks.value", "+", 1) })))
    .execute();
}
