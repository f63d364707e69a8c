import { LoggableError } from "../log.ts";

/** The stored data's format version: 0 for an object that holds nothing. Writes nothing. */
export function storedFormat({ sql }: DurableObjectStorage): number {
  const marked = sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'format'").toArray().length > 0;
  return marked ? sql.exec<{ version: number }>("SELECT version FROM format").one().version : 0;
}

/**
 * Creates an object's tables, or brings them up to date. `migrations[n]` is the SQL that turns
 * format n into format n + 1, so a released entry is never edited.
 */
export function migrate(
  storage: DurableObjectStorage,
  migrations: readonly string[],
  format = storedFormat(storage),
): void {
  if (format > migrations.length) {
    throw new LoggableError(
      `The stored data has format ${format}, and this Turnpike reads up to ${migrations.length}. Deploy a newer one.`,
    );
  }
  if (format === migrations.length) return;
  storage.transactionSync(() => {
    for (const migration of migrations.slice(format)) storage.sql.exec(migration);
    // `PRAGMA user_version` is not allowed, and a view is billed fewer rows than a table.
    if (format > 0) storage.sql.exec("DROP VIEW format");
    storage.sql.exec(`CREATE VIEW format AS SELECT ${migrations.length} AS version`);
  });
}

/** Tables that are made on the first write, so that asking after an unknown id stores nothing. */
export class Tables {
  readonly #storage: DurableObjectStorage;
  readonly #migrations: readonly string[];
  #exist: boolean;

  constructor(storage: DurableObjectStorage, migrations: readonly string[]) {
    this.#storage = storage;
    this.#migrations = migrations;
    const format = storedFormat(storage);
    this.#exist = format > 0;
    if (this.#exist) migrate(storage, migrations, format);
  }

  /** No rows while the tables do not exist. */
  read<Row extends Record<string, SqlStorageValue>>(query: string, ...values: SqlStorageValue[]): Row[] {
    return this.#exist ? this.#storage.sql.exec<Row>(query, ...values).toArray() : [];
  }

  write(query: string, ...values: SqlStorageValue[]): void {
    this.#create();
    this.#storage.sql.exec(query, ...values);
  }

  transaction<T>(work: () => T): T {
    this.#create();
    return this.#storage.transactionSync(work);
  }

  /** Removes everything that the object holds, its alarm too. */
  async drop(): Promise<void> {
    this.#exist = false;
    await this.#storage.deleteAll();
  }

  #create(): void {
    if (!this.#exist) migrate(this.#storage, this.#migrations, 0);
    this.#exist = true;
  }
}
