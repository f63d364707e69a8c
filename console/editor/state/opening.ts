import type { VersionPage } from "../../../shared/api/flows.ts";
import { isSame } from "../../../shared/conditions.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { api, apiPath, ignoreMissing } from "../../lib/api.ts";
import { toast } from "../../ui/toast.tsx";
import { type Base, FlowEditor } from "./editor.ts";
import { keptDraft } from "./kept-draft.ts";

export const readVersion = (flow: string, version: number) =>
  api.get<JsonObject>(apiPath`/flows/${flow}/versions/${version}`);

export async function readNewest(flow: string): Promise<Base> {
  const { latest, published } = await api.get<VersionPage>(apiPath`/flows/${flow}/versions`, {
    query: { limit: 1 },
  });
  return { version: latest, published, document: await readVersion(flow, latest) };
}

/** The newest version, or this browser's changes on the version that they were made on. */
async function readWork(flow: string) {
  const newest = await readNewest(flow);
  const kept = keptDraft(flow).read();
  if (!kept) return { base: newest, draft: { document: newest.document } };
  // The second holds for a save that got through after its editor had closed.
  if (kept.base === newest.version || isSame(kept.draft.document, newest.document))
    return { base: newest, draft: kept.draft };
  // If the flow was deleted and made again, nothing is common ground.
  const document = (await readVersion(flow, kept.base).catch(ignoreMissing)) ?? {};
  return { base: { ...newest, version: kept.base, document }, draft: kept.draft, newer: newest };
}

export async function openFlow(flow: string): Promise<FlowEditor> {
  const { base, draft, newer } = await readWork(flow);
  const editor = new FlowEditor(flow, base, draft);
  editor.conflict.set(newer);
  if (!editor.isChanged) keptDraft(flow).clear();
  return editor;
}

/**
 * Writes every change to the browser's storage, and follows what other tabs write there, so that
 * they share one draft and none replaces another's work. Returns the function that stops it.
 */
export function keepDraft(editor: FlowEditor): () => void {
  const kept = keptDraft(editor.flow);
  const life = new AbortController();
  let isFollowing = false;
  let isAtRisk = false;

  function write() {
    if (isFollowing) return;
    try {
      if (editor.isChanged) kept.write({ base: editor.base.get().version, draft: editor.draft });
      else kept.clear();
      isAtRisk = false;
    } catch {
      isAtRisk = true;
      toast("This browser's storage is full, so your changes last only until you leave. Save the draft.", {
        tone: "danger",
      });
    }
  }

  async function follow() {
    const before = editor.draft;
    const theirs = kept.read();
    const { base, draft } =
      theirs?.base === editor.base.get().version
        ? { base: editor.base.get(), draft: theirs.draft }
        : await readWork(editor.flow);
    if (editor.draft !== before) return;
    isFollowing = true;
    if (base.version === editor.base.get().version) editor.replace(draft);
    else editor.rebase(base, draft);
    isFollowing = false;
  }

  const stops = [editor.history.subscribe(write), editor.base.subscribe(write), () => life.abort()];
  // If the server cannot be reached, the next save finds the newer version.
  kept.watch(() => void follow().catch(() => {}), life.signal);
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault(), { signal: life.signal });
  return () => stops.forEach((stop) => stop());
}
