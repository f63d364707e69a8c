import type { SourceInfo, SourcePage, SourceReport, SourceRequest } from "../../../shared/api/knowledge.ts";
import { pageOf } from "../../objects/paging.ts";
import type { Tables } from "../../objects/schema.ts";

/** A source's fetch. It is one value, so that a step over several pages writes one row. */
export interface Crawl {
  /** Tells this fetch from a later one of the same source. */
  run: string;
  /** The source's own URL comes first, and outlasts the fetch. Those before `done` have been dealt with. */
  queue: { url: string; sitemap?: true }[];
  done: number;
  bytes: number;
  /** Set by the first step, as a source may have waited for others. */
  endBy?: number;
  failures: SourceReport["failures"];
  /** Whether every sitemap could be read, so that a page that none lists is known to be gone. */
  listsAll: boolean;
  /** Steps begun since one last ended. Above 0, a page has brought the object down. */
  attempts: number;
}

export interface Source {
  info: SourceInfo;
  crawl: Crawl;
}

type Row = Record<"info" | "crawl", string>;
const parse = (row: Row): Source => ({
  info: JSON.parse(row.info) as SourceInfo,
  crawl: JSON.parse(row.crawl) as Crawl,
});

export class Sources {
  readonly #tables: Tables;

  constructor(tables: Tables) {
    this.#tables = tables;
  }

  start(id: string, request: SourceRequest): SourceInfo {
    const url = new URL(request.url).href;
    const pages = { found: 1, read: 0, failed: 0, removed: 0 };
    const info: SourceInfo = {
      id,
      url,
      public: request.public ?? true,
      status: "fetching",
      pages,
      startedAt: Date.now(),
    };
    // What was a sitemap stays one. Read as a page, a site's outage notice would replace all that it listed.
    const first = this.get(id)?.crawl.queue[0];
    const queue = [first?.url === url ? first : { url }];
    const run = crypto.randomUUID();
    this.save({
      info,
      crawl: { run, queue, done: 0, bytes: 0, failures: [], listsAll: true, attempts: 0 },
    });
    return info;
  }

  save({ info, crawl }: Source): void {
    this.#tables.write(
      "REPLACE INTO sources VALUES (?, ?, ?)",
      info.id,
      JSON.stringify(info),
      JSON.stringify(crawl),
    );
  }

  get(id: string): Source | undefined {
    return this.#tables.read<Row>("SELECT info, crawl FROM sources WHERE id = ?", id).map(parse)[0];
  }

  /** The id of the source that has been waiting longest. */
  due(): string | undefined {
    const query =
      "SELECT id FROM sources WHERE info ->> 'status' = 'fetching' ORDER BY info ->> 'startedAt' LIMIT 1";
    return this.#tables.read<{ id: string }>(query)[0]?.id;
  }

  list(after: string, size: number): SourcePage {
    const query = "SELECT id, info FROM sources WHERE id > ? ORDER BY id LIMIT ?";
    const found = this.#tables.read<{ id: string; info: string }>(query, after, size + 1);
    const { rows, next } = pageOf(found, size, ({ id }) => id);
    return { sources: rows.map(({ info }) => JSON.parse(info) as SourceInfo), next };
  }

  delete(id: string): void {
    this.#tables.write("DELETE FROM sources WHERE id = ?", id);
  }
}
