import { ArrowLeft, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { BaseInfo } from "../../shared/api/knowledge.ts";
import { api, apiPath, ignoreMissing } from "../lib/api.ts";
import { plural } from "../lib/format.ts";
import { href, navigate, useTitle } from "../lib/router.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";
import { useLive } from "../lib/use-live.ts";
import { Button } from "../ui/button.tsx";
import { confirmAction } from "../ui/dialog.tsx";
import { Notice, Page } from "../ui/display.tsx";
import { Await } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { Documents } from "./documents.tsx";
import { AddSource, readSources, Sources } from "./sources.tsx";
import { TrySearch } from "./try-search.tsx";
import { clearUploads, isPending, uploads } from "./uploading.ts";
import { Uploads } from "./uploads.tsx";

export const sizeOf = ({ documents, chunks }: BaseInfo) =>
  `${plural(documents, "document")} · ${plural(chunks, "passage")}`;

async function readBase(base: string, signal: AbortSignal) {
  // The sources first: once they are done, the size is final.
  const sources = await readSources(base, signal);
  // A base exists from its first document.
  const info = await api.get<BaseInfo>(apiPath`/knowledge/${base}`, { signal }).catch(ignoreMissing);
  return { sources, info };
}

export function Base({ base }: { base: string }) {
  useTitle(base);
  const live = useLive((signal) => readBase(base, signal), [base], {
    isFinal: ({ sources, info }) =>
      sources.every(({ status }) => status !== "fetching") && !info?.embeddings?.pending,
  });
  const own = useStore(uploads).filter((each) => each.base === base);
  useEffect(live.reload, [own.findLast(({ saved }) => saved)?.key]);
  const { info } = live.data ?? {};
  const revision = JSON.stringify([info?.documents, info?.chunks, info?.updatedAt]);

  const [remove, isRemoving] = useAction(async () => {
    const text = "All that it holds goes for good, and flows that name it find nothing there.";
    if (!(await confirmAction({ title: `Delete ${base}?`, text, action: "Delete for good", danger: true })))
      return;
    await api.delete(apiPath`/knowledge/${base}`);
    clearUploads(base);
    toast(`Deleted ${base}.`);
    navigate(href("knowledge"), { replace: true });
  });

  const actions = (
    <>
      <AddSource base={base} onChange={live.refresh} />
      {info && (
        <Button icon={Trash2} busy={isRemoving} disabled={own.some(isPending)} onClick={remove}>
          Delete the base
        </Button>
      )}
    </>
  );
  const description = (
    <>
      <a class="knowledge-back" href={href("knowledge")}>
        <ArrowLeft />
        All bases
      </a>
      {live.data && ` · ${info ? sizeOf(info) : "It is saved with its first document."}`}
    </>
  );
  return (
    <Page title={base} description={description} actions={actions}>
      {live.isStale && <Notice tone="warning">This may be out of date: the server cannot be reached.</Notice>}
      <Embeddings {...info} />
      <Await loaded={live}>
        {({ sources }) => (
          <div class="knowledge-columns">
            <div class="stack">
              <Uploads base={base} />
              <Sources base={base} sources={sources} onChange={live.refresh} />
              {Boolean(info?.documents) && (
                <Documents base={base} revision={revision} onChange={live.refresh} />
              )}
            </div>
            <div class="stack">
              {Boolean(info?.documents) && <TrySearch base={base} revision={revision} />}
              <section class="card stack">
                <h2>Use it in a flow</h2>
                <p class="muted">
                  Choose <code>{base}</code> under Knowledge, on an agent or in the flow's settings. Changes
                  here reach visitors at once.
                </p>
              </section>
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Embeddings({ embeddings }: Partial<BaseInfo>) {
  if (!embeddings?.pending) return null;
  const { model, pending, error } = embeddings;
  return (
    <Notice tone={error ? "warning" : "info"}>
      {model} has {plural(pending, "passage")} left to embed. Until then they are found by their words alone.{" "}
      {error && `The last try failed: ${error}`}
    </Notice>
  );
}
