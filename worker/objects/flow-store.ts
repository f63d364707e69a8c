import { DurableObject } from "cloudflare:workers";
import type { FlowInfo, VersionPage } from "../../shared/api/flows.ts";
import type { Access } from "../../shared/flow/access.ts";
import type { WidgetSettings } from "../../shared/flow/widget.ts";
import type { Env } from "../env.ts";
import { logError } from "../log.ts";
import { ringAt } from "./alarms.ts";
import { type Head, holds, type Precondition } from "./flows/etag.ts";
import { Versions } from "./flows/versions.ts";
import { Tables } from "./schema.ts";
import { RETRY_MS, sweep } from "./sweep.ts";

const MIGRATIONS = [
  `CREATE TABLE flow (id TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE versions (
     version INTEGER PRIMARY KEY, name TEXT NOT NULL, saved_at INTEGER NOT NULL,
     published_at INTEGER, restored_from INTEGER, document TEXT NOT NULL
   );
   CREATE TABLE memories (generation INTEGER, id TEXT, PRIMARY KEY (generation, id)) WITHOUT ROWID`,
];

/** What a page needs of the published version before any conversation exists. */
export interface Published {
  version: number;
  name: string;
  access: Access;
  widget: WidgetSettings | undefined;
  language: string | undefined;
}

export interface Save {
  id: string;
  name: string;
  document: string;
  precondition: Precondition;
  /** Unset for a draft. */
  publish?: Omit<Published, "version">;
  /** The saved version that `document` is, in place of a new one. */
  version?: number;
  restoredFrom?: number;
}

export type Refused = { refused: "not_found" } | { refused: "precondition"; head: Head | undefined };

interface State {
  id: string;
  name: string;
  latest: number;
  published?: Published;
  /** The newest version at the last deletion. It parts a flow from earlier ones of the same id. */
  generation: number;
  /** Rises with every change, so that the list of flows can tell which news is the newest. */
  revision: number;
  updatedAt: number;
}

/** One flow and its versions. Their numbers outlive deletion, since isolates cache versions for good. */
export class FlowStore extends DurableObject<Env> {
  readonly #tables = new Tables(this.ctx.storage, MIGRATIONS);
  readonly #versions = new Versions(this.#tables);

  published(): (Published & Pick<State, "generation">) | undefined {
    const state = this.#state();
    return state?.published && { ...state.published, generation: state.generation };
  }

  document(version: number): string | undefined {
    return this.#versions.document(version);
  }

  /** Unset unless the flow exists. */
  info(): FlowInfo | undefined {
    const state = this.#state();
    if (!state || state.latest === state.generation) return undefined;
    const { id, name, latest, published, updatedAt } = state;
    return { id, name, latest, published: published?.version, updatedAt };
  }

  /** The newest version, or the published one where there is one. */
  current(newest: boolean): { version: number; head: Head; document: string } | undefined {
    const head = this.info();
    if (!head) return undefined;
    const version = newest ? head.latest : (head.published ?? head.latest);
    const document = this.document(version);
    return document === undefined ? undefined : { version, head, document };
  }

  versions(limit: number, after?: number): VersionPage | undefined {
    const head = this.info();
    return head && { ...this.#versions.page(limit, after), latest: head.latest, published: head.published };
  }

  async save(save: Save): Promise<Refused | { version: number; head: Head; created: boolean }> {
    const before = this.info();
    if (!holds(save.precondition, before)) return { refused: "precondition", head: before };
    if (save.version !== undefined && this.document(save.version) === undefined)
      return { refused: "not_found" };

    const state = this.#state() ?? {
      id: save.id,
      name: "",
      latest: 0,
      generation: 0,
      revision: 0,
      updatedAt: 0,
    };
    const isNew = save.version === undefined && this.document(state.latest) !== save.document;
    const version = isNew ? state.latest + 1 : (save.version ?? state.latest);
    const goesLive = save.publish && state.published?.version !== version ? save.publish : undefined;
    if (isNew || goesLive) {
      await this.#change(state, () => {
        if (isNew) {
          this.#versions.add(version, save.name, save.document, save.restoredFrom);
          state.latest = version;
          state.name = save.name;
        }
        if (goesLive) {
          this.#versions.markPublished(version);
          state.published = { ...goesLive, version };
        }
      });
    }
    return { version, head: { latest: state.latest, published: state.published?.version }, created: !before };
  }

  /** Its conversations and memories vanish at once, and are erased in the background. */
  async delete(precondition: Precondition): Promise<Refused | undefined> {
    const [state, head] = [this.#state(), this.info()];
    if (!state || !head) return { refused: "not_found" };
    if (!holds(precondition, head)) return { refused: "precondition", head };
    await this.#change(state, () => {
      this.#versions.clear();
      Object.assign(state, { name: "", published: undefined, generation: state.latest });
    });
    return undefined;
  }

  generation(): number {
    return this.#state()?.generation ?? 0;
  }

  /** Which conversations are kept: those on a version above `generation`, for `retentionDays`. */
  keeping(): { generation: number; retentionDays: number | undefined } {
    const state = this.#state();
    return { generation: state?.generation ?? 0, retentionDays: state?.published?.access.retentionDays };
  }

  /** Notes a Memory object, for deletion to find. Gives the generation, or nothing if the writer's version is deleted. */
  enrolMemory(objectId: string, version: number): number | undefined {
    const generation = this.generation();
    if (version <= generation) return undefined;
    this.#tables.write("INSERT OR IGNORE INTO memories VALUES (?, ?)", generation, objectId);
    return generation;
  }

  override async alarm(): Promise<void> {
    await ringAt(this.ctx.storage, Date.now() + RETRY_MS);
    await this.#announce();
  }

  /** The alarm commits with the change, so that the other objects hear of it even after a crash. */
  async #change(state: State, work: () => void): Promise<void> {
    this.#tables.transaction(() => {
      work();
      const next: State = { ...state, revision: state.revision + 1, updatedAt: Date.now() };
      this.#tables.write("REPLACE INTO flow VALUES (?, ?)", state.id, JSON.stringify(next));
    });
    await ringAt(this.ctx.storage, Date.now() + RETRY_MS);
    await this.#announce();
  }

  async #announce(): Promise<void> {
    const state = this.#state();
    if (!state) return;
    const { id, revision, generation, published } = state;
    const expires = published?.access.retentionDays !== undefined;
    try {
      await Promise.all([
        this.env.FLOW_LIST.getByName("flows").update(id, revision, this.info()),
        generation > 0 && this.env.CONVERSATION_INDEXES.getByName(id).retire(generation),
        generation > 0 && this.env.INBOX.getByName("inbox").retire(id, generation),
        expires && this.env.CONVERSATION_INDEXES.getByName(id).watchRetention(id),
        !this.info() && this.env.SPEECH.getByName(id).erase(),
      ]);
      const more = await this.#eraseOldMemories(generation);
      if (more) await ringAt(this.ctx.storage, Date.now());
      else if (this.#state()?.revision === revision) await this.ctx.storage.deleteAlarm();
    } catch (error) {
      logError("flow_change_not_announced", error, { flow: id });
    }
  }

  #eraseOldMemories(generation: number): Promise<boolean> {
    const { MEMORIES } = this.env;
    return sweep(
      (limit) =>
        this.#tables.read<{ generation: number; id: string }>(
          "SELECT generation, id FROM memories WHERE generation < ? LIMIT ?",
          generation,
          limit,
        ),
      async (old) => {
        await MEMORIES.get(MEMORIES.idFromString(old.id)).eraseUpTo(old.generation);
        this.#tables.write("DELETE FROM memories WHERE generation = ? AND id = ?", old.generation, old.id);
      },
    );
  }

  #state(): State | undefined {
    const [row] = this.#tables.read<{ state: string }>("SELECT state FROM flow");
    return row && (JSON.parse(row.state) as State);
  }
}
