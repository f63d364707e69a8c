import { DurableObject } from "cloudflare:workers";
import type { ConversationPage, ExportFormat } from "../../shared/api/conversation-list.ts";
import type { Summary } from "../../shared/conversation.ts";
import type { Env } from "../env.ts";
import { logError } from "../log.ts";
import { ringAt, ringBy } from "./alarms.ts";
import { DAY_MS, dayOf } from "./days.ts";
import { eraseDoomed, eraseExpired } from "./index/erasure.ts";
import { type ExportPage, exportPage } from "./index/export.ts";
import { figuresOf, type Traffic } from "./index/figures.ts";
import { addToDays, fold, tallySince } from "./index/fold.ts";
import { type Filter, find } from "./index/list.ts";
import { findRow, record, type ReportedCommit } from "./index/record.ts";
import { type ConversationRow, CREATE_SEARCH, MIGRATIONS } from "./index/tables.ts";
import type { Tally } from "./index/tally.ts";
import { pageOf } from "./paging.ts";
import { Tables } from "./schema.ts";
import { RETRY_MS } from "./sweep.ts";

/** Running conversations should fit, yet every search and all figures read this many rows. */
const KEPT_PENDING = 1_000;
/** The quieter ones beyond those are folded in batches of about this size. */
const FOLD_EVERY = 100;

/** One flow's list of conversations, their search index and the flow's figures. */
export class ConversationIndex extends DurableObject<Env> {
  readonly #tables = new Tables(this.ctx.storage, MIGRATIONS);

  /** The last `seq` that has been counted. */
  reported(conversationId: string): number {
    return findRow(this.#tables, conversationId)?.seq ?? 0;
  }

  /** Whatever has been counted before is ignored, so a report may be sent again. */
  async report(summary: Summary, commits: ReportedCommit[]): Promise<void> {
    const tables = this.#tables;
    const old = findRow(tables, summary.id);
    if (old && summary.seq <= old.seq) return;
    if (!old && this.#isRemoved(summary.id)) return;
    if (!old && this.#isRetired(summary.version)) {
      tables.write("INSERT OR IGNORE INTO doomed VALUES (?)", summary.id);
      return ringAt(this.ctx.storage, Date.now());
    }
    tables.transaction(() => {
      record(tables, old, summary, commits);
      if (!old?.pending) this.#foldWhenDue();
    });
  }

  /** Drops a conversation and its words for good. The figures, which hold no text, stay. */
  remove(conversationId: string): void {
    const tables = this.#tables;
    tables.transaction(() => {
      tables.write("INSERT OR IGNORE INTO removed VALUES (?)", conversationId);
      const row = findRow(tables, conversationId);
      if (!row) return;
      addToDays(tables, JSON.parse(row.tally) as Tally);
      tables.write("DELETE FROM search WHERE rowid = ?", row.n);
      tables.write("DELETE FROM conversations WHERE n = ?", row.n);
    });
  }

  /** The same id for the same name, until that conversation is erased: its id could never be listed again. */
  conversationIdFor(name: string): string {
    for (let erased = 0; ; erased++) {
      const id = this.env.CONVERSATIONS.idFromName(`${erased} ${name}`).toString();
      if (!this.#isRemoved(id)) return id;
    }
  }

  list(filter: Filter, limit: number): ConversationPage {
    const { rows, next } = pageOf(find(this.#tables, filter, limit + 1), limit, (row) => row.n);
    return { conversations: rows.map((row) => row.summary), next };
  }

  /** Made here because each call to an object may make its own 1,000 calls, and a request only 1,000 in all. */
  exportPage(filter: Filter, format: ExportFormat): Promise<ExportPage> {
    return exportPage(this.env, (limit) => find(this.#tables, filter, limit), format);
  }

  /** The figures of so many days, up to today. */
  figures(dayCount: number): Traffic {
    const first = Date.now() - (dayCount - 1) * DAY_MS;
    const days = Array.from({ length: dayCount }, (_, index) => dayOf(first + index * DAY_MS));
    return figuresOf(tallySince(this.#tables, dayOf(first)), days);
  }

  /** The flow was deleted at this version: its conversations leave the list, and the alarm erases them. */
  async retire(version: number): Promise<void> {
    const tables = this.#tables;
    if (this.#isRetired(version)) return;
    tables.transaction(() => {
      tables.write("INSERT INTO retired VALUES (?)", version);
      const old = "FROM conversations WHERE summary ->> 'version' <= ?";
      tables.write(`INSERT OR IGNORE INTO doomed SELECT id ${old}`, version);
      tables.write(`DELETE FROM days; DELETE ${old}`, version);
      // A new flow's conversations are here only if the news of the deletion came late.
      const isEmpty = tables.read("SELECT 1 FROM conversations LIMIT 1").length === 0;
      if (isEmpty) tables.write(`DROP TABLE search; ${CREATE_SEARCH}`);
      else tables.write("DELETE FROM search WHERE rowid NOT IN (SELECT n FROM conversations)");
    });
    await ringAt(this.ctx.storage, Date.now());
  }

  /** The flow has a `retentionDays`, which dormant conversations may not know of. */
  async watchRetention(flow: string): Promise<void> {
    this.#tables.write("INSERT OR IGNORE INTO watched VALUES (?)", flow);
    await ringAt(this.ctx.storage, Date.now());
  }

  override async alarm(): Promise<void> {
    const [env, tables] = [this.env, this.#tables];
    let next = Date.now() + RETRY_MS;
    try {
      next = Math.min(
        await eraseDoomed(env, tables),
        await eraseExpired(env, tables, (id) => this.remove(id)),
      );
    } catch (error) {
      logError("conversations_not_erased", error, { flow: this.ctx.id.name });
    }
    // One that was set meanwhile is for newer work.
    await ringBy(this.ctx.storage, next);
  }

  #isRemoved(conversationId: string): boolean {
    return this.#tables.read("SELECT 1 FROM removed WHERE id = ?", conversationId).length > 0;
  }

  #isRetired(version: number): boolean {
    return this.#tables.read("SELECT 1 FROM retired WHERE version >= ? LIMIT 1", version).length > 0;
  }

  /** Rows read are billed too, so the pending rows are seldom looked over. Chance keeps no count that hibernation could lose. */
  #foldWhenDue(): void {
    const tables = this.#tables;
    if (Math.random() >= 1 / FOLD_EVERY) return;
    const quietest = "SELECT n FROM conversations WHERE pending ORDER BY updated_at DESC LIMIT -1 OFFSET ?";
    fold(
      tables,
      tables.read<ConversationRow>(`SELECT * FROM conversations WHERE n IN (${quietest})`, KEPT_PENDING),
    );
  }
}
