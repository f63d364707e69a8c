import * as v from "valibot";
import { ErrorBodySchema } from "../../../shared/api/common.ts";
import type { Saved } from "../../../shared/api/flows.ts";
import { isSame } from "../../../shared/conditions.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { api, ApiError, apiPath, type CallOptions, hasStatus } from "../../lib/api.ts";
import type { FlowEditor } from "./editor.ts";
import { readNewest, readVersion } from "./opening.ts";

/** The draft was refused, and the editor's problems say why. */
export class InvalidDraft extends Error {}

/** Each editor's last write. The next waits for it, or it would take that one for someone else's. */
const writes = new WeakMap<FlowEditor, Promise<unknown>>();

/** Makes a write that holds only if nobody else has saved since the editor's base. */
function guarded(editor: FlowEditor, write: (options: CallOptions) => Promise<Saved>, document?: JsonObject) {
  async function attempt(): Promise<Saved> {
    const base = editor.base.get();
    try {
      const saved = await write({ headers: { "If-Match": `"${base.version}"` } });
      const published = saved.published ? saved.version : base.published;
      editor.base.set(document ? { version: saved.version, document, published } : { ...base, published });
      return saved;
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      const newest = await readNewest(editor.flow);
      // An earlier try got through, and only its answer was lost.
      const isOwn = isSame(newest.document, document);
      editor.conflict.set(isOwn ? undefined : newest);
      if (!isOwn) throw new Error("Someone else has saved this flow. Bring in their changes first.");
      editor.base.set(newest);
      return attempt();
    }
  }
  const done = (writes.get(editor) ?? Promise.resolve()).then(attempt, attempt);
  writes.set(editor, done);
  return done;
}

export function requireValid(editor: FlowEditor): void {
  const { errors } = editor.checkNow();
  if (errors > 0)
    throw new InvalidDraft(`Fix the draft's ${errors === 1 ? "error" : `${errors} errors`} first.`);
}

async function put(editor: FlowEditor, draft: boolean): Promise<Saved> {
  requireValid(editor);
  const { flow, document } = editor;
  try {
    return await guarded(
      editor,
      (options) => api.put(apiPath`/flows/${flow}`, document, { ...options, query: { draft } }),
      document,
    );
  } catch (error) {
    if (!(error instanceof ApiError) || !v.is(ErrorBodySchema, error.body) || !error.body.problems)
      throw error;
    editor.showProblems(error.body.problems);
    throw new InvalidDraft(error.message);
  }
}

export const publish = (editor: FlowEditor) => put(editor, false);

/** The number of the version that holds the draft, which is saved first if it has changed. */
export async function saveDraft(editor: FlowEditor): Promise<number> {
  return editor.isChanged ? (await put(editor, true)).version : editor.base.get().version;
}

/** Makes an earlier version the live one, and leaves the draft alone. */
export function publishVersion(editor: FlowEditor, version: number): Promise<Saved> {
  return guarded(editor, (options) =>
    api.post(apiPath`/flows/${editor.flow}/versions/${version}/publish`, undefined, options),
  );
}

/** Makes a copy of an earlier version the draft. Undo brings back what was being edited. */
export async function restoreVersion(editor: FlowEditor, version: number): Promise<void> {
  const document = await readVersion(editor.flow, version);
  const path = apiPath`/flows/${editor.flow}/versions/${version}/restore`;
  await guarded(
    editor,
    (options) => api.post(path, undefined, { ...options, query: { draft: true } }),
    document,
  );
  editor.replace({ document });
}
