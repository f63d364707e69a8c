import { Globe, RotateCw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { isWebUrl, type SourceInfo, type SourcePage, type SourceReport } from "../../shared/api/knowledge.ts";
import { api, apiPath } from "../lib/api.ts";
import { formatNumber, joinFacts, plural } from "../lib/format.ts";
import { readPages } from "../lib/read-pages.ts";
import { useAction } from "../lib/use-action.ts";
import { useLoad } from "../lib/use-load.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmAction, Dialog } from "../ui/dialog.tsx";
import { Badge, Notice, Time } from "../ui/display.tsx";
import { Field } from "../ui/field.tsx";
import { Progress } from "../ui/progress.tsx";
import { Await } from "../ui/states.tsx";
import { sourceIdFor, withScheme } from "./naming.ts";

interface BaseProps {
  base: string;
  onChange: () => Promise<void>;
}

export async function readSources(base: string, signal?: AbortSignal): Promise<SourceInfo[]> {
  const pages = await readPages<SourcePage>(apiPath`/knowledge/${base}/sources`, signal);
  return pages.flatMap(({ sources }) => sources);
}

const pathOf = (base: string, id: string) => apiPath`/knowledge/${base}/sources/${id}`;

export function AddSource({ base, onChange }: BaseProps) {
  const [typed, setTyped] = useState<string>();
  const [isPublic, setPublic] = useState(true);

  async function run() {
    const url = withScheme(typed?.trim() ?? "");
    // Chromium escapes a space in a host name, where the server refuses it.
    if (!isWebUrl(url) || new URL(url).hostname.includes("%"))
      throw new Error("That is not a web address, such as shop.example/sitemap.xml.");
    await api.put(pathOf(base, sourceIdFor(url, await readSources(base))), { url, public: isPublic });
    await onChange();
  }

  return (
    <>
      <Button icon={Globe} onClick={() => setTyped("")}>
        Add a website
      </Button>
      {typed !== undefined && (
        <Dialog title="Add a website" onClose={() => setTyped(undefined)} action={{ label: "Fetch", run }}>
          <Field label="Address" help="One page, or a sitemap for all of its pages. Links are not followed.">
            {(control) => (
              <input
                {...control}
                required
                autofocus
                inputMode="url"
                placeholder="shop.example/sitemap.xml"
                value={typed}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            )}
          </Field>
          <label class="row">
            <input type="checkbox" checked={isPublic} onChange={() => setPublic(!isPublic)} />
            Show visitors the page that an answer came from
          </label>
        </Dialog>
      )}
    </>
  );
}

export function Sources({ sources, ...props }: BaseProps & { sources: SourceInfo[] }) {
  if (sources.length === 0) return null;
  return (
    <section class="stack" aria-label="Websites">
      <h2>Websites</h2>
      <ul class="plain-list stack">
        {sources.map((source) => (
          <Source key={source.id} source={source} {...props} />
        ))}
      </ul>
    </section>
  );
}

function Source({ base, source, onChange }: BaseProps & { source: SourceInfo }) {
  const { id, url, status, pages, stopped, finishedAt } = source;
  const path = pathOf(base, id);
  const [fetchAgain, isStarting] = useAction(() =>
    api.put(path, { url, public: source.public }).then(onChange),
  );
  const [remove] = useAction(async () => {
    const text = `The pages that were fetched from ${url} go with it.`;
    if (!(await confirmAction({ title: "Remove this website?", text, action: "Remove", danger: true })))
      return;
    await api.delete(path).then(onChange);
  });
  const isFetching = status === "fetching";
  const facts = [
    `${formatNumber(pages.read)} of ${plural(pages.found, "page")} read`,
    pages.removed > 0 && `${formatNumber(pages.removed)} removed`,
    !source.public && "addresses hidden",
  ];
  return (
    <li class="card stack knowledge-source">
      <div class="row">
        <strong class="grow">{url}</strong>
        {isFetching && <Badge tone="info">Fetching</Badge>}
        {status === "failed" && <Badge tone="danger">Failed</Badge>}
        <IconButton icon={RotateCw} label={`Fetch ${url} again`} busy={isStarting} onClick={fetchAgain} />
        <IconButton icon={Trash2} label={`Remove ${url}`} onClick={remove} />
      </div>
      {isFetching && (
        <Progress label={`Fetching ${url}`} done={pages.read + pages.failed} total={pages.found} />
      )}
      <p class="muted small" role="status">
        {joinFacts(...facts)}
        {finishedAt !== undefined && (
          <>
            {" · "}
            <Time at={finishedAt} />
          </>
        )}
      </p>
      {stopped && <Notice tone="warning">{stopped}</Notice>}
      {!isFetching && (pages.failed > 0 || status === "failed") && <Failures key={finishedAt} path={path} />}
    </li>
  );
}

/** A short list of failures is shown at once. */
const FEW_FAILURES = 3;

function Failures({ path }: { path: string }) {
  const report = useLoad((signal) => api.get<SourceReport>(path, { signal }), [path]);
  return (
    <Await loaded={report}>
      {({ failures, pages }) => (
        <details class="small" open={failures.length <= FEW_FAILURES}>
          <summary class="field-error">
            {formatNumber(Math.max(pages.failed, failures.length))} could not be read
          </summary>
          <dl class="facts source-failures" tabIndex={0}>
            {failures.map(({ url, message }, index) => (
              <div key={index}>
                <dt>{url}</dt>
                <dd>{message}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </Await>
  );
}
