import type { Env } from "../env.ts";
import { pageOf } from "../objects/paging.ts";
import { Tables } from "../objects/schema.ts";

/** No base's id has a dollar sign, so this instance of the class is free to keep the list. */
export const listKeeper = (env: Pick<Env, "KNOWLEDGE">) => env.KNOWLEDGE.getByName("$list");

/** It holds names alone, so that changing a base writes nothing here. */
export class BaseList {
  readonly #tables: Tables;

  constructor(storage: DurableObjectStorage) {
    this.#tables = new Tables(storage, ["CREATE TABLE bases (id TEXT PRIMARY KEY) WITHOUT ROWID"]);
  }

  set(id: string, listed: boolean): void {
    this.#tables.write(
      listed ? "INSERT OR IGNORE INTO bases VALUES (?)" : "DELETE FROM bases WHERE id = ?",
      id,
    );
  }

  page(after: string, size: number) {
    const query = "SELECT id FROM bases WHERE id > ? ORDER BY id LIMIT ?";
    return pageOf(this.#tables.read<{ id: string }>(query, after, size + 1), size, ({ id }) => id);
  }
}
