import type { DocumentInfo, SavedDocument } from "../../shared/api/knowledge.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Json } from "../../shared/json.ts";
import { api, ApiError, apiPath, ignoreMissing } from "../lib/api.ts";
import { session } from "../lib/session.ts";
import { createStore } from "../lib/store.ts";
import { type Picked, refusalOf } from "./files.ts";

export interface Upload extends Picked {
  key: number;
  base: string;
  /** Bytes so far. Unset while it waits its turn. */
  sent?: number;
  saved?: SavedDocument;
  error?: string;
  /** Sending it again may help. */
  canRetry?: boolean;
}

/** Outside any screen, so that uploads go on while another one is in view. */
export const uploads = createStore<Upload[]>([]);
export const isPending = ({ saved, error }: Upload) => !saved && error === undefined;

let lastKey = 0;
let isWorking = false;

addEventListener("beforeunload", (event) => isWorking && event.preventDefault());
session.subscribe(() => uploads.set([]));

function update(key: number, change: Partial<Upload>): void {
  uploads.set(uploads.get().map((each) => (each.key === key ? { ...each, ...change } : each)));
}

/** `fetch` does not report an upload's progress. */
function put(path: string, { key, file }: Upload): Promise<SavedDocument> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("PUT", `/api${path}`);
    xhr.responseType = "json";
    xhr.setRequestHeader("Authorization", `Bearer ${session.get()?.token}`);
    // Systems disagree on a file's type, so its ending decides.
    xhr.setRequestHeader("Content-Type", "application/octet-stream");
    xhr.upload.addEventListener("progress", ({ loaded }) => update(key, { sent: loaded }));
    xhr.addEventListener("loadend", () => {
      if (xhr.status === 200 || xhr.status === 201) resolve(xhr.response as SavedDocument);
      else reject(new ApiError(xhr.status, xhr.response as Json));
    });
    xhr.send(file);
  });
}

async function send(upload: Upload): Promise<SavedDocument> {
  const path = apiPath`/knowledge/${upload.base}/documents/${upload.id}`;
  const earlier = await api.get<DocumentInfo>(path, { query: { limit: 1 } }).catch(ignoreMissing);
  // A new version keeps the address that visitors are shown.
  return put(earlier?.url ? `${path}?url=${encodeURIComponent(earlier.url)}` : path, upload);
}

/** One at a time, as a base reads them. */
async function work(): Promise<void> {
  isWorking = true;
  for (let next; (next = uploads.get().find(isPending));) {
    update(next.key, { sent: 0 });
    try {
      update(next.key, { saved: await send(next) });
    } catch (error) {
      const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500;
      update(next.key, { error: messageOf(error), canRetry: !isRefused });
    }
  }
  isWorking = false;
}

export function upload(base: string, picked: Picked[]): void {
  const ids = new Set(picked.map(({ id }) => id));
  const others = uploads.get().filter((each) => isPending(each) || each.base !== base || !ids.has(each.id));
  const added = picked.map(({ id, file }) => ({ key: ++lastKey, base, id, file, error: refusalOf(file) }));
  uploads.set([...others, ...added]);
  if (!isWorking) void work();
}

/** Takes a base's finished uploads off the list, and those that have not begun. */
export function clearUploads(base: string): void {
  uploads.set(
    uploads.get().filter((each) => each.base !== base || (isPending(each) && each.sent !== undefined)),
  );
}
