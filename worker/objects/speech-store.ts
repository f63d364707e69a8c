import { DurableObject } from "cloudflare:workers";
import type { ScriptedAudio } from "../../shared/api/speech.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import type { Failure } from "../../shared/trace.ts";
import { compile } from "../engine/compile.ts";
import type { Env } from "../env.ts";
import { isSetUp, synthesize } from "../speech/providers.ts";
import { clipKey, type Line, scriptOf } from "../speech/script.ts";
import { ringAt } from "./alarms.ts";
import { DAY_MS } from "./days.ts";
import { storedFormat, Tables } from "./schema.ts";

const MIGRATIONS = [
  `CREATE TABLE clips (key TEXT PRIMARY KEY, retired_at INTEGER, audio BLOB NOT NULL);
   CREATE TABLE wanted (
     key TEXT PRIMARY KEY, line TEXT NOT NULL, due_at INTEGER, tries INTEGER NOT NULL DEFAULT 0, error TEXT
   );
   CREATE INDEX due ON wanted (due_at) WHERE due_at NOT NULL`,
];

/** Bounds what one save can cost. Further sentences are made when they are spoken. */
const MAX_LINES = 5_000;
const LINES_AT_ONCE = 4;
/** With their fallbacks, within the 50 requests that the free plan gives one invocation. */
const ROUNDS_AN_ALARM = 3;
const RETRY_AFTER_MS = [60_000, 600_000, 3_600_000];
/** Conversations go on in the version that they began on, and an edit may be undone. */
const RETIRED_DAYS = 7;

const keysOf = ({ text, models }: Line) => models.map((model) => clipKey(model, text));

/** One flow's scripted audio. A save lists what is missing, and the alarm makes it. */
export class SpeechStore extends DurableObject<Env> {
  readonly #tables = new Tables(this.ctx.storage, MIGRATIONS);

  /** `document` is unset for a version with no voice. */
  async prepare(document: string | undefined, isPublished: boolean): Promise<void> {
    if (!document && storedFormat(this.ctx.storage) === 0) return;
    const lines = new Map<string, Line>();
    for (const { text, models } of document ? scriptOf(compile(JSON.parse(document) as Flow)) : []) {
      const usable = models.filter((model) => isSetUp(this.env, model));
      if (usable[0] && lines.size < MAX_LINES) lines.set(clipKey(usable[0], text), { text, models: usable });
    }
    const rows = this.#tables.read<{ key: string; retired_at: number | null }>(
      "SELECT key, retired_at FROM clips",
    );
    const now = Date.now();
    const made = new Set(rows.map(({ key }) => key));
    const used = new Set([...lines.values()].flatMap(keysOf));
    this.#tables.transaction(() => {
      // A draft adds to what the published version needs, and takes nothing from it.
      if (isPublished) this.#tables.write("DELETE FROM wanted");
      for (const [key, line] of lines) {
        if (made.has(key)) continue;
        this.#tables.write(
          "REPLACE INTO wanted (key, line, due_at) VALUES (?, ?, ?)",
          key,
          JSON.stringify(line),
          now,
        );
      }
      for (const { key, retired_at: was } of rows) {
        const retiredAt = used.has(key) ? null : (was ?? (isPublished ? now : null));
        if (retiredAt !== was)
          this.#tables.write("UPDATE clips SET retired_at = ? WHERE key = ?", retiredAt, key);
      }
      this.#tables.write("DELETE FROM clips WHERE retired_at < ?", now - RETIRED_DAYS * DAY_MS);
    });
    await this.#schedule();
  }

  /** In the first of the line's voices that has it. */
  clip(line: Line): ArrayBuffer | undefined {
    for (const key of keysOf(line)) {
      const [row] = this.#tables.read<{ audio: ArrayBuffer }>("SELECT audio FROM clips WHERE key = ?", key);
      if (row) return row.audio;
    }
    return undefined;
  }

  status(): ScriptedAudio {
    const [row] = this.#tables.read<{ ready: number; wanted: number; failed: number; error: string | null }>(
      `SELECT (SELECT count(*) FROM clips WHERE retired_at IS NULL) AS ready,
              count(*) AS wanted, count(error) AS failed, max(error) AS error FROM wanted`,
    );
    const { ready = 0, wanted = 0, failed = 0, error } = row ?? {};
    return {
      ready,
      pending: wanted - failed,
      failed,
      error: error ? (JSON.parse(error) as Failure) : undefined,
    };
  }

  async erase(): Promise<void> {
    await this.#tables.drop();
  }

  override async alarm(): Promise<void> {
    for (let round = 0; round < ROUNDS_AN_ALARM; round++) {
      const due = this.#tables.read<{ key: string; line: string; tries: number }>(
        "SELECT key, line, tries FROM wanted WHERE due_at <= ? ORDER BY due_at, rowid LIMIT ?",
        Date.now(),
        LINES_AT_ONCE,
      );
      await Promise.all(due.map(({ key, line, tries }) => this.#make(key, JSON.parse(line) as Line, tries)));
    }
    await this.#schedule();
  }

  /** A fallback's clip serves until a later try gets the first voice. */
  async #make(key: string, { text, models }: Line, tries: number): Promise<void> {
    const has = (table: string, name: string) =>
      this.#tables.read(`SELECT 1 FROM ${table} WHERE key = ?`, name).length > 0;
    let failure: Failure | undefined;
    for (const model of models) {
      if (has("clips", clipKey(model, text))) break;
      const result = await synthesize(this.env, model, text);
      // The flow was changed or deleted meanwhile.
      if (!has("wanted", key)) return;
      if (result.ok) {
        this.#tables.write(
          "REPLACE INTO clips (key, audio) VALUES (?, ?)",
          clipKey(model, text),
          result.value,
        );
        break;
      }
      failure ??= result.error;
    }
    if (!failure) return this.#tables.write("DELETE FROM wanted WHERE key = ?", key);
    const wait = RETRY_AFTER_MS[tries];
    this.#tables.write(
      "UPDATE wanted SET due_at = ?, tries = tries + 1, error = ? WHERE key = ?",
      wait === undefined ? null : Date.now() + wait,
      JSON.stringify(failure),
      key,
    );
  }

  async #schedule(): Promise<void> {
    const [next] = this.#tables.read<{ at: number }>(
      "SELECT due_at AS at FROM wanted WHERE due_at NOT NULL ORDER BY due_at LIMIT 1",
    );
    if (next) await ringAt(this.ctx.storage, next.at);
  }
}
