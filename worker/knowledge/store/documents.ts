import {
  type DocumentInfo,
  type DocumentOptions,
  type DocumentPage,
  type DocumentText,
  type Format,
  KNOWLEDGE_LIMITS,
  type SavedDocument,
} from "../../../shared/api/knowledge.ts";
import { pageOf } from "../../objects/paging.ts";
import type { Tables } from "../../objects/schema.ts";
import { type Chunk, passageText } from "../formats/chunks.ts";
import type { Content } from "../formats/index.ts";
import { Refusal } from "../refusal.ts";
import { KeywordIndex, searchable } from "../search/keyword-index.ts";
import { Vectors } from "./vectors.ts";

export type Totals = Record<"documents" | "chunks" | "characters" | "lastChunk" | "updatedAt", number>;

type Row = Record<"id" | "hash", string> &
  Record<"title" | "url" | "source", string | null> &
  Record<"firstChunk" | "chunks" | "characters" | "updatedAt", number> & { format: Format };

export type StoredChunk = Record<"document" | keyof Chunk, string> &
  Pick<Row, "title" | "url"> & { id: number };

/** A document that has been read, and is ready to be stored in one transaction. */
export interface Draft extends Content, DocumentOptions {
  id: string;
  hash: string;
  source?: string;
}

export async function draftOf(
  id: string,
  content: Content,
  options: Pick<Draft, "url" | "title" | "source">,
): Promise<Draft> {
  const title = options.title?.trim() || content.title;
  const indexed = new TextEncoder().encode(JSON.stringify([content.format, title, content.chunks]));
  const hash = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", indexed))));
  return { ...content, ...options, id, title, hash };
}

const SELECT_CHUNKS = `SELECT chunks.id, document, heading, body, title, url
  FROM chunks CROSS JOIN documents ON documents.id = document`;

/** A source's pages have ids that begin with its own, which spares an index. */
const FROM_SOURCE = "id > ?1 || ':' AND id < ?1 || ';' AND source = ?1";

export class Documents {
  readonly keywords: KeywordIndex;
  readonly vectors: Vectors;
  readonly #tables: Tables;

  constructor(tables: Tables, sql: SqlStorage) {
    this.#tables = tables;
    this.keywords = new KeywordIndex(sql);
    this.vectors = new Vectors(tables);
  }

  /** Unset for a base that does not exist. */
  totals(): Totals | undefined {
    return this.#tables.read<Totals>("SELECT * FROM totals")[0];
  }

  save(draft: Draft): SavedDocument {
    const old = this.#row(draft.id);
    const { id, format, hash, notes, title = null, url = null, source = null } = draft;
    if (old?.hash === hash && old.url === url && old.source === source) {
      return { ...infoOf(old), change: "unchanged", notes, rowsWritten: 0 };
    }
    const { baseChunks } = KNOWLEDGE_LIMITS;
    if ((this.totals()?.chunks ?? 0) - (old?.chunks ?? 0) + draft.chunks.length > baseChunks) {
      const limit = baseChunks.toLocaleString("en");
      throw new Refusal(
        "base_full",
        `The base would be over the limit of ${limit} chunks. Use a second base.`,
      );
    }
    const before = this.#changes();
    const row = this.#tables.transaction(() => {
      const kept = old?.hash === hash ? old : undefined;
      if (old && !kept) this.#removeChunks(old);
      const { firstChunk, chunks, characters } = kept ?? this.#addChunks(draft);
      const row = {
        id,
        format,
        title,
        url,
        source,
        hash,
        firstChunk,
        chunks,
        characters,
        updatedAt: Date.now(),
      };
      this.#tables.write(
        "REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...Object.values(row),
      );
      return row;
    });
    return {
      ...infoOf(row),
      change: old ? "replaced" : "created",
      notes,
      rowsWritten: this.#changes() - before,
    };
  }

  delete(id: string): boolean {
    const row = this.#row(id);
    if (!row) return false;
    this.#tables.transaction(() => {
      this.#removeChunks(row);
      this.#tables.write("DELETE FROM documents WHERE id = ?", id);
    });
    return true;
  }

  list(after: string, size: number): DocumentPage {
    const found = this.#tables.read<Row>(
      "SELECT * FROM documents WHERE id > ? ORDER BY id LIMIT ?",
      after,
      size + 1,
    );
    const { rows, next } = pageOf(found, size, ({ id }) => id);
    return { documents: rows.map(infoOf), next };
  }

  text(id: string, skip: number, size: number): DocumentText | undefined {
    const row = this.#row(id);
    if (!row) return undefined;
    const end = Math.min(skip + size, row.chunks);
    const chunks = this.chunksAfter(row.firstChunk + skip - 1, Math.max(0, end - skip));
    return {
      ...infoOf(row),
      passages: chunks.map(passageText),
      next: end < row.chunks ? String(end) : undefined,
    };
  }

  idsFrom(source: string): string[] {
    return this.#tables
      .read<{ id: string }>(`SELECT id FROM documents WHERE ${FROM_SOURCE}`, source)
      .map(({ id }) => id);
  }

  /** At once, and also for pages that will not be fetched again. */
  hideAddresses(source: string): void {
    this.#tables.write(`UPDATE documents SET url = NULL WHERE ${FROM_SOURCE} AND url IS NOT NULL`, source);
  }

  chunks(ids: number[]): StoredChunk[] {
    const query = `${SELECT_CHUNKS} WHERE chunks.id IN (SELECT value FROM json_each(?))`;
    return this.#tables.read<StoredChunk>(query, JSON.stringify(ids));
  }

  chunksAfter(id: number, limit: number): StoredChunk[] {
    return this.#tables.read<StoredChunk>(
      `${SELECT_CHUNKS} WHERE chunks.id > ? ORDER BY chunks.id LIMIT ?`,
      id,
      limit,
    );
  }

  countAfter(id: number): number {
    return (
      this.#tables.read<{ chunks: number }>("SELECT count(*) AS chunks FROM chunks WHERE id > ?", id)[0]
        ?.chunks ?? 0
    );
  }

  #row(id: string): Row | undefined {
    return this.#tables.read<Row>("SELECT * FROM documents WHERE id = ?", id)[0];
  }

  #addChunks({ id, title, chunks }: Draft) {
    const firstChunk = (this.totals()?.lastChunk ?? 0) + 1;
    for (const [at, { heading, body }] of chunks.entries()) {
      this.#tables.write("INSERT INTO chunks VALUES (?, ?, ?, ?)", firstChunk + at, id, heading, body);
    }
    this.keywords.add(
      firstChunk,
      chunks.map((chunk) => searchable(chunk, title ?? null)),
    );
    const characters = chunks.reduce((sum, chunk) => sum + passageText(chunk).length, 0);
    this.#count(1, chunks.length, characters);
    return { firstChunk, chunks: chunks.length, characters };
  }

  #removeChunks({ firstChunk, chunks, characters }: Row): void {
    const last = firstChunk + chunks - 1;
    this.keywords.remove(firstChunk, chunks);
    this.#tables.write("DELETE FROM chunks WHERE id BETWEEN ? AND ?", firstChunk, last);
    this.vectors.remove(firstChunk, last);
    this.#count(-1, -chunks, -characters);
  }

  #count(documents: number, chunks: number, characters: number): void {
    const query = `UPDATE totals SET documents = documents + ?1, chunks = chunks + ?2, characters = characters + ?3,
      lastChunk = lastChunk + max(?2, 0), updatedAt = ?4`;
    this.#tables.write(query, documents, chunks, characters, Date.now());
  }

  /** Includes the rows that FTS5 writes for itself. No table has an index, which would add more. */
  #changes(): number {
    return this.#tables.read<{ rows: number }>("SELECT total_changes() AS rows")[0]?.rows ?? 0;
  }
}

function infoOf({ id, format, title, url, source, chunks, characters, updatedAt }: Row): DocumentInfo {
  return {
    id,
    format,
    title: title ?? undefined,
    url: url ?? undefined,
    source: source ?? undefined,
    chunks,
    characters,
    updatedAt,
  };
}
