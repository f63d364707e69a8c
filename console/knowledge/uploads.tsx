import { Clock, FileUp, LoaderCircle } from "lucide-preact";
import { memo } from "preact/compat";
import { useEffect, useState } from "preact/hooks";
import { plural } from "../lib/format.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";
import { Button, classes } from "../ui/button.tsx";
import { ToneIcon } from "../ui/display.tsx";
import { Progress } from "../ui/progress.tsx";
import { droppedFiles, ENDINGS, MOST_MEGABYTES } from "./files.ts";
import { clearUploads, isPending, type Upload, upload, uploads } from "./uploading.ts";

const CHANGES = { created: "Added", replaced: "Replaced the earlier version", unchanged: "Unchanged" };

/** The whole window takes a drop, since one that missed would make the browser leave for the file. */
function useDrop(onDrop: (data: DataTransfer) => void, base: string): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const life = new AbortController();
    function listen(type: "dragover" | "dragleave" | "drop") {
      const onDrag = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setOver(type === "dragover" || (type === "dragleave" && event.relatedTarget !== null));
        if (type === "drop") onDrop(event.dataTransfer);
      };
      addEventListener(type, onDrag, { signal: life.signal });
    }
    (["dragover", "dragleave", "drop"] as const).forEach(listen);
    return () => life.abort();
  }, [base]);
  return isOver;
}

export function Uploads({ base }: { base: string }) {
  const [drop] = useAction(async (data: DataTransfer) => {
    const picked = await droppedFiles(data);
    if (picked.length === 0) throw new Error("That folder has no files.");
    upload(base, picked);
  });
  const isOver = useDrop(drop, base);
  const own = useStore(uploads).filter((each) => each.base === base);
  const pending = own.filter(isPending);
  const failed = own.filter(({ error }) => error !== undefined);
  const saved = own.filter((each) => each.saved);

  function pick(input: HTMLInputElement) {
    upload(
      base,
      [...(input.files ?? [])].map((file) => ({ id: file.name, file })),
    );
    // Or choosing the same file again would be no change.
    input.value = "";
  }

  const tally = [
    `${saved.length} of ${plural(own.length, "file")} read`,
    failed.length > 0 && `${failed.length} failed`,
  ];
  return (
    <div class="stack">
      <div class={classes("dropzone", isOver && "is-over")}>
        <span class="state-icon" data-tone="accent">
          <FileUp />
        </span>
        <div class="dropzone-words">
          <strong>Drop files or a folder here</strong>
          <p class="muted small">
            PDF, Markdown, text, HTML, or CSV with the columns Question and Answer. Up to {MOST_MEGABYTES} MB
            each. Visitors may be shown any passage.
          </p>
        </div>
        <label class="button primary">
          Choose files
          <input
            class="visually-hidden"
            type="file"
            multiple
            accept={ENDINGS.join()}
            onChange={(event) => pick(event.currentTarget)}
          />
        </label>
      </div>
      {own.length > 0 && (
        <section class="card stack" aria-label="Uploads">
          <div class="row">
            <strong class="grow" role="status">
              {tally.filter(Boolean).join(", ")}
            </strong>
            <Button compact variant="quiet" onClick={() => clearUploads(base)}>
              {pending.length > 1 ? "Cancel the rest" : "Clear"}
            </Button>
          </div>
          <ul class="plain-list stack upload-list" tabIndex={0}>
            {[...failed, ...pending, ...saved].map((each) => (
              <UploadRow {...each} key={each.key} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

// A folder may hold thousands, and each step of one upload would redraw them all.
const UploadRow = memo(function UploadRow({
  base,
  id,
  file,
  sent,
  saved,
  error,
  canRetry,
}: Omit<Upload, "key">) {
  const isSending = sent !== undefined && !saved && error === undefined;
  const tone = error ? "danger" : saved?.notes.length ? "warning" : "success";
  return (
    <li class="row">
      <span class="toned" data-tone={saved || error ? tone : "neutral"}>
        {saved || error ? <ToneIcon tone={tone} /> : isSending ? <LoaderCircle class="spin" /> : <Clock />}
      </span>
      <div class="grow">
        <bdi>{id}</bdi>
        {error && <p class="field-error">{error}</p>}
        {saved && (
          <p class="muted small">
            {CHANGES[saved.change]}: {plural(saved.chunks, "passage")}. {saved.notes.join(" ")}
          </p>
        )}
        {isSending && (
          <>
            <Progress label={`Sending ${id}`} done={sent} total={file.size} />
            <p class="muted small">{sent < file.size ? "Sending…" : "Reading…"}</p>
          </>
        )}
      </div>
      {canRetry && (
        <Button compact onClick={() => upload(base, [{ id, file }])}>
          Try again
        </Button>
      )}
    </li>
  );
});
