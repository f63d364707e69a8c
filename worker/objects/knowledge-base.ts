import { DurableObject } from "cloudflare:workers";
import type {
  BaseInfo,
  DocumentOptions,
  SourceInfo,
  SourceReport,
  SourceRequest,
} from "../../shared/api/knowledge.ts";
import type { Passage } from "../engine/model.ts";
import type { Env } from "../env.ts";
import { BaseList, listKeeper } from "../knowledge/base-list.ts";
import { crawlStep } from "../knowledge/crawl/index.ts";
import { backfill, backfillDueAt, backfillInfo } from "../knowledge/embeddings/backfill.ts";
import { type File, readFile } from "../knowledge/formats/index.ts";
import { outcomeOf } from "../knowledge/refusal.ts";
import { createSearch } from "../knowledge/search/index.ts";
import { openBase } from "../knowledge/store/base.ts";
import { draftOf } from "../knowledge/store/documents.ts";
import { createLine } from "../runtime/line.ts";
import { ringBy } from "./alarms.ts";

/** One knowledge base. It exists from its first document or source until it is deleted. */
export class KnowledgeBase extends DurableObject<Env> {
  readonly #base = openBase(this.ctx.storage, this.env);
  readonly #search = createSearch(this.#base);
  /** Changes apply in the order they came, and one file is parsed at a time. Searches do not queue. */
  readonly #inTurn = createLine();

  async search(query: string, limit: number): Promise<Passage[]> {
    const passages = await this.#search(query, limit);
    // Nothing tells a base that an embedding model has been set, so it looks whenever it is used.
    await this.#schedule();
    return passages;
  }

  async info(id: string): Promise<BaseInfo | undefined> {
    const totals = this.#base.documents.totals();
    if (!totals) return undefined;
    const { documents, chunks, updatedAt } = totals;
    await this.#schedule();
    return { id, documents, chunks, updatedAt, embeddings: backfillInfo(this.#base) };
  }

  erase(base: string): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!this.#base.documents.totals()) return false;
      await this.#base.tables.drop();
      await listKeeper(this.env).setListed(base, false);
      return true;
    });
  }

  putDocument(base: string, file: File, options: DocumentOptions) {
    return this.#inTurn(() =>
      outcomeOf(async () => {
        const draft = await draftOf(file.name, await readFile(file), options);
        await this.#enlist(base);
        const saved = this.#base.documents.save(draft);
        await this.#schedule();
        return saved;
      }),
    );
  }

  getDocument(id: string, skip: number, size: number) {
    return this.#base.documents.text(id, skip, size);
  }

  listDocuments(after: string, size: number) {
    return this.#base.documents.list(after, size);
  }

  deleteDocument(id: string): Promise<boolean> {
    return this.#inTurn(async () => this.#base.documents.delete(id));
  }

  putSource(base: string, id: string, request: SourceRequest): Promise<SourceInfo> {
    return this.#inTurn(async () => {
      await this.#enlist(base);
      const info = this.#base.tables.transaction(() => {
        if (request.public === false) this.#base.documents.hideAddresses(id);
        return this.#base.sources.start(id, request);
      });
      await this.#schedule();
      return info;
    });
  }

  getSource(id: string): SourceReport | undefined {
    const source = this.#base.sources.get(id);
    return source && { ...source.info, failures: source.crawl.failures };
  }

  listSources(after: string, size: number) {
    return this.#base.sources.list(after, size);
  }

  deleteSource(id: string): Promise<boolean> {
    const { tables, sources, documents } = this.#base;
    return this.#inTurn(async () => {
      if (!sources.get(id)) return false;
      tables.transaction(() => {
        for (const page of documents.idsFrom(id)) documents.delete(page);
        sources.delete(id);
      });
      return true;
    });
  }

  override async alarm(): Promise<void> {
    await crawlStep(this.#base);
    await backfill(this.#base);
    await this.#schedule();
  }

  /** Only for the instance that keeps the list, as is `listBases`. */
  setListed(base: string, listed: boolean): void {
    new BaseList(this.ctx.storage).set(base, listed);
  }

  listBases(after: string, size: number) {
    return new BaseList(this.ctx.storage).page(after, size);
  }

  /** Setting the alarm is a row written, so one that is early enough is left alone. */
  async #schedule(): Promise<void> {
    const time = this.#base.sources.due() ? Date.now() : backfillDueAt(this.#base);
    if (time !== undefined) await ringBy(this.ctx.storage, time);
  }

  /** Comes before a base's first write, so that a crash cannot leave one that the list lacks. */
  async #enlist(base: string): Promise<void> {
    if (!this.#base.documents.totals()) await listKeeper(this.env).setListed(base, true);
  }
}
