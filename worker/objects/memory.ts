import { DurableObject } from "cloudflare:workers";
import type { Json, JsonObject } from "../../shared/json.ts";
import type { Env } from "../env.ts";
import { Tables } from "./schema.ts";

const MIGRATIONS = [
  "CREATE TABLE memory (name TEXT PRIMARY KEY, generation INTEGER NOT NULL, value TEXT NOT NULL) WITHOUT ROWID",
];

/**
 * One visitor's `memory` variables in one flow. Its name is `FLOW/user:ID` or `FLOW/browser:HASH`.
 * A value carries its flow's generation, so that a later flow of the same id never reads it.
 * Callers name the flow, since an instance that was woken by its bare id does not know its name.
 */
export class Memory extends DurableObject<Env> {
  readonly #tables = new Tables(this.ctx.storage, MIGRATIONS);

  async read(flow: string): Promise<JsonObject> {
    const rows = this.#tables.read<{ name: string; generation: number; value: string }>(
      "SELECT * FROM memory",
    );
    if (rows.length === 0) return {};
    const generation = await this.env.FLOWS.getByName(flow).generation();
    const current = rows.filter((row) => row.generation === generation);
    return Object.fromEntries(current.map(({ name, value }) => [name, JSON.parse(value) as Json]));
  }

  /** Sets the given variables and keeps the others. Null clears one. */
  write({ flow, version }: { flow: string; version: number }, values: JsonObject): Promise<void> {
    // Later calls wait, so that they cannot overtake this one while the flow is asked.
    return this.ctx.blockConcurrencyWhile(async () => {
      const generation = await this.env.FLOWS.getByName(flow).enrolMemory(this.ctx.id.toString(), version);
      if (generation === undefined) return;
      for (const [name, value] of Object.entries(values)) {
        if (value === null) this.#tables.write("DELETE FROM memory WHERE name = ?", name);
        else
          this.#tables.write("REPLACE INTO memory VALUES (?, ?, ?)", name, generation, JSON.stringify(value));
      }
    });
  }

  async erase(): Promise<void> {
    await this.#tables.drop();
  }

  /** Erases what deleted flows left, and keeps what a new one has written since. */
  async eraseUpTo(generation: number): Promise<void> {
    const newer = this.#tables.read("SELECT 1 FROM memory WHERE generation > ? LIMIT 1", generation);
    if (newer.length === 0) await this.erase();
    else this.#tables.write("DELETE FROM memory WHERE generation <= ?", generation);
  }
}
