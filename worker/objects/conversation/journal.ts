import type { Message } from "../../../shared/conversation.ts";
import type { TraceEntry } from "../../../shared/trace.ts";
import type { Transition } from "../../engine/events.ts";
import type { Facts, HistoryEntry, State } from "../../engine/state.ts";
import type { Spending } from "../../runtime/budget.ts";
import { Tables } from "../schema.ts";
import { Overflow } from "./overflow.ts";

// Rows written are billed, and so is each table. So a commit is one appended row, which holds what
// it added and the small state after it; row 0 holds the rest, and is rewritten when that changes.
const MIGRATIONS = [
  `CREATE TABLE journal (
     seq INTEGER PRIMARY KEY, input TEXT, messages TEXT, history TEXT, trace TEXT, state TEXT NOT NULL
   );
   CREATE UNIQUE INDEX inputs ON journal (input) WHERE input IS NOT NULL`,
];

/** Keeps a page well inside what one RPC or socket frame may carry. */
const PAGE_CHARACTERS = 2_000_000;

/** Fixed when the conversation starts. */
export interface Header {
  flow: string;
  version: number;
  startedAt: number;
  /** The hash of the token with which a browser resumes it. */
  tokenHash?: string;
  memoryKey?: string;
}

/** What the object tracks beside the engine's state. */
export interface Bookkeeping {
  spending: Spending;
  activeAt: number;
  lastText: string;
  wasInInbox?: boolean;
}

export interface Stored {
  header: Header;
  state: State;
  books: Bookkeeping;
}

export interface Commit {
  seq: number;
  messages: Message[];
  trace: TraceEntry[];
}

type Row = Record<string, SqlStorageValue>;

const packed = (list: unknown[]) => (list.length > 0 ? JSON.stringify(list) : null);
const unpacked = <T>(text: SqlStorageValue | undefined) =>
  typeof text === "string" ? (JSON.parse(text) as T[]) : [];

/** Everything that one conversation stores. A row's `seq` is above that of every message in it. */
export class Journal {
  readonly #tables: Tables;
  readonly #overflow: Overflow;
  readonly #sql: SqlStorage;
  /** The newest part of the model's history, with no gaps. */
  #history: HistoryEntry[] = [];
  #historyFloor = Infinity;

  constructor(storage: DurableObjectStorage) {
    this.#tables = new Tables(storage, MIGRATIONS);
    this.#overflow = new Overflow(this.#tables);
    this.#sql = storage.sql;
  }

  load(): Stored | undefined {
    const [first, last] = this.#tables
      .read<{ state: string }>(
        "SELECT state FROM journal WHERE seq IN (0, (SELECT max(seq) FROM journal)) ORDER BY seq",
      )
      .map((row) => this.#overflow.whole(row.state));
    if (!first || !last) return undefined;
    const { header, facts } = JSON.parse(first) as { header: Header; facts: Facts };
    const { books, ...state } = JSON.parse(last) as Omit<State, "facts"> & { books: Bookkeeping };
    return { header, books, state: { ...state, facts } };
  }

  /** `before` is the state that the last commit left. */
  append({ header, books, state: before }: Stored, transition: Transition, input: string | undefined): void {
    const { facts, ...state } = transition.state;
    const { messages, history, trace } = transition;
    const cells = [packed(messages), packed(history), packed(trace), JSON.stringify({ ...state, books })];
    const row = this.#overflow.fit(state.seq, cells);
    const insert = () =>
      this.#tables.write("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)", state.seq, input ?? null, ...row);
    if (facts === before.facts && before.seq > 0) insert();
    else {
      this.#tables.transaction(() => {
        this.#tables.write(
          "REPLACE INTO journal (seq, state) VALUES (0, ?)",
          ...this.#overflow.fit(0, [JSON.stringify({ header, facts })]),
        );
        insert();
      });
    }
    if (before.seq === 0) this.#historyFloor = 0;
    if (this.#historyFloor !== Infinity) this.#history.push(...history);
  }

  /** The `seq` of the commit before the one that took this input, or nothing if it is new. */
  before(input: string): number | undefined {
    return this.#tables.read<{ seq: number }>(
      "SELECT (SELECT max(seq) FROM journal WHERE seq < taken.seq) AS seq FROM journal AS taken WHERE input = ?",
      input,
    )[0]?.seq;
  }

  historyFrom(at: number): readonly HistoryEntry[] {
    if (at < this.#historyFloor) {
      const newestFirst: HistoryEntry[][] = [];
      for (const row of this.#sql.exec<{ history: string }>(
        "SELECT history FROM journal WHERE history NOT NULL ORDER BY seq DESC",
      )) {
        const entries = unpacked<HistoryEntry>(this.#overflow.whole(row.history));
        newestFirst.push(entries);
        if (entries.some((entry) => entry.at <= at)) break;
      }
      this.#history = newestFirst.reverse().flat();
    }
    this.#history.splice(0, this.#history.findLastIndex((entry) => entry.at < at) + 1);
    this.#historyFloor = at;
    return this.#history;
  }

  /** Oldest first. `more` says that others follow. */
  messagesAfter(after: number, limit: number) {
    const query = "SELECT messages FROM journal WHERE seq > ? AND messages NOT NULL ORDER BY seq";
    return this.#page(this.#sql.exec(query, after), limit, (row) =>
      unpacked<Message>(row.messages).filter(({ seq }) => seq > after),
    );
  }

  /** The newest of the messages between two numbers, oldest first. `more` says that others precede them. */
  messagesBetween(after: number, before: number, limit: number) {
    const rows = this.#sql.exec(
      `SELECT messages FROM journal WHERE messages NOT NULL AND seq > ?1
       AND seq <= coalesce((SELECT min(seq) FROM journal WHERE seq >= ?2), ?2) ORDER BY seq DESC`,
      after,
      before,
    );
    const { items, more } = this.#page(rows, limit, (row) =>
      unpacked<Message>(row.messages)
        .filter(({ seq }) => seq > after && seq < before)
        .reverse(),
    );
    return { items: items.reverse(), more };
  }

  commitsAfter(after: number, limit: number) {
    const query = "SELECT seq, messages, trace FROM journal WHERE seq > ? ORDER BY seq";
    return this.#page(this.#sql.exec(query, Math.max(after, 0)), limit, (row): Commit[] => [
      { seq: Number(row.seq), messages: unpacked(row.messages), trace: unpacked(row.trace) },
    ]);
  }

  async erase(): Promise<void> {
    this.#history = [];
    await this.#tables.drop();
  }

  /** Reads no further than the page needs. */
  #page<T>(rows: Iterable<Row>, limit: number, read: (row: Row) => T[]) {
    const items: T[] = [];
    let characters = 0;
    for (const row of rows) {
      for (const [column, cell] of Object.entries(row)) {
        if (typeof cell === "string") characters += (row[column] = this.#overflow.whole(cell)).length;
      }
      items.push(...read(row));
      if (items.length > limit) return { items: items.slice(0, limit), more: true };
      if (characters > PAGE_CHARACTERS && items.length > 0) return { items, more: true };
    }
    return { items, more: false };
  }
}
