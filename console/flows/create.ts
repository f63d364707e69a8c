import { readJson } from "../../shared/checks/json-text.ts";
import { isObject, type JsonObject } from "../../shared/json.ts";
import type { Saved } from "../../shared/api/flows.ts";
import { keptDraft } from "../editor/state/kept-draft.ts";
import { api, apiPath, hasStatus } from "../lib/api.ts";
import { BLANK } from "./templates.ts";

interface Imported {
  flow: JsonObject;
  notes: string[];
}

/** Undefined where decoding or a repeated key would lose some of the file. */
async function readWhole(file: File) {
  const bytes = await file.arrayBuffer();
  try {
    const { value, problems } = readJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    return problems.length === 0 ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A Turnpike file as it is. The server translates any other, or says what is wrong with it. */
export async function importFile(file: File): Promise<Imported> {
  const value = await readWhole(file);
  if (isObject(value) && isObject(value.nodes) && "start" in value) return { flow: value, notes: [] };
  return api.post<Imported>("/import/flow", file, { headers: { "Content-Type": "application/json" } });
}

/** Saves a new flow as a draft. One that has errors becomes the unsaved changes of a blank flow. */
export async function createFlow(id: string, name: string, source: object): Promise<void> {
  const { $schema: _, ...rest } = source as JsonObject;
  const document = { ...rest, name };
  const put = (flow: object) =>
    api.put<Saved>(apiPath`/flows/${id}`, flow, {
      query: { draft: true },
      headers: { "If-None-Match": "*" },
    });
  try {
    await put(document);
    keptDraft(id).clear();
  } catch (error) {
    if (hasStatus(error, 412)) throw new Error(`A flow with the id ${id} exists already.`);
    if (!hasStatus(error, 422)) throw error;
    const { version } = await put({ ...BLANK, name });
    keptDraft(id).write({ base: version, draft: { document } });
  }
}
