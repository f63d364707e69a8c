import "./try.css";
import { RotateCw, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { api, apiPath } from "../../lib/api.ts";
import { isNearEnd } from "../../lib/scroll.ts";
import { useAction } from "../../lib/use-action.ts";
import { useLoad } from "../../lib/use-load.ts";
import { Trace } from "../../trace/index.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Badge, Notice } from "../../ui/display.tsx";
import { Segmented } from "../../ui/field.tsx";
import { Await } from "../../ui/states.tsx";
import { showNotes } from "../../flows/notes.tsx";
import type { Lit } from "../canvas/elements.ts";
import { outline } from "../changes.tsx";
import { edgesOf } from "../document/nodes.ts";
import { objectOf, textOf } from "../document/values.ts";
import { asOptions, Select } from "../forms/scalars.tsx";
import { ModelNotice } from "../model-notice.tsx";
import { ProblemList } from "../problem-list.tsx";
import { useDocument, useEditor, useProblems } from "../state/editor.ts";
import { InvalidDraft, saveDraft } from "../state/saving.ts";
import { keepTest, recordTest } from "../tests/keep.ts";
import { litBy, variablesAfter } from "./reading.ts";
import { useTrace } from "./use-trace.ts";
import { type Preview, startPreview, Widget } from "./widget.tsx";

interface TryItProps {
  onLit: (lit: Lit | undefined) => void;
}

/** The real widget on the draft, above what each turn did. */
export function TryIt({ onLit }: TryItProps) {
  const editor = useEditor();
  const document = useDocument();
  const problems = useProblems();
  const [attempt, setAttempt] = useState(0);
  const restart = () => setAttempt((count) => count + 1);
  const trial = useLoad(async () => {
    const { document: tried } = editor;
    return { tried, preview: await startPreview(editor.flow, await saveDraft(editor)) };
  }, [attempt]);
  const isRefused = trial.error instanceof InvalidDraft;

  return (
    <section class="panel try-it" aria-label="Try it">
      <div class="panel-head row">
        <h2 class="grow">Try it</h2>
        {trial.data && trial.data.tried !== document && <Badge tone="warning">The draft has changed</Badge>}
        <Button compact variant="quiet" icon={RotateCw} onClick={restart}>
          Restart
        </Button>
        <IconButton icon={X} label="Close Try it" onClick={() => editor.isTrying.set(false)} />
      </div>
      {isRefused ? (
        <div class="panel-body stack">
          <Notice tone={problems.errors > 0 ? "warning" : "success"}>
            {problems.errors > 0
              ? "A draft with errors cannot run. Fix these, then restart."
              : "The errors are gone. Press Restart."}
          </Notice>
          <ProblemList problems={problems.all.slice(0, problems.errors)} />
        </div>
      ) : (
        <Await loaded={trial}>
          {(data) => <Conversation key={data.preview.id} {...data} onLit={onLit} onRestart={restart} />}
        </Await>
      )}
    </section>
  );
}

const VIEWS = [
  ["trace", "Trace"],
  ["variables", "Variables"],
] as const;

interface ConversationProps extends TryItProps {
  preview: Preview;
  tried: JsonObject;
  onRestart: () => void;
}

function Conversation({ preview, tried, onLit, onRestart }: ConversationProps) {
  const editor = useEditor();
  const { entries, error, refresh } = useTrace(preview.id);
  const [view, setView] = useState<"trace" | "variables">("trace");
  useEffect(() => onLit(litBy(entries)), [entries]);
  useEffect(() => () => onLit(undefined), []);

  const log = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (isFollowing.current && view === "trace") log.current?.scrollTo(0, log.current.scrollHeight);
  }, [entries, view]);

  const nodes = Object.values(objectOf(tried.nodes)).map(objectOf);
  const edges = nodes.flatMap(edgesOf);
  const events = [...new Set(edges.map(({ event }) => textOf(event)))].filter(Boolean);
  const [post] = useAction((name: string) =>
    api.post(apiPath`/conversations/${preview.id}/events`, { name }).then(refresh),
  );
  const [keep, isKeeping] = useAction(async () => {
    const { test, notes } = await recordTest(preview.id);
    keepTest(editor, test);
    showNotes(editor.flow, notes);
  });

  const variables = [...variablesAfter(entries)];
  return (
    <>
      <Widget preview={preview} mode="inline" onRestart={onRestart} onMessage={refresh} />
      <div class="try-tools row">
        <Segmented label="Show" options={VIEWS} value={view} onChange={setView} />
        <span class="grow">
          {events.length > 0 && (
            <Select
              aria-label="Post an event"
              none="Event…"
              value=""
              options={asOptions(events)}
              onChange={post}
            />
          )}
        </span>
        <Button compact variant="quiet" busy={isKeeping} onClick={keep}>
          Keep as a test
        </Button>
      </div>
      <div
        class="try-log"
        ref={log}
        tabIndex={0}
        onScroll={(event) => (isFollowing.current = isNearEnd(event.currentTarget))}
      >
        {view === "trace" && nodes.some(({ type }) => type === "agent") && <ModelNotice />}
        {view === "trace" && <Trace entries={entries} />}
        {view === "variables" && variables.length === 0 && <p class="muted">No variable has a value yet.</p>}
        {view === "variables" && (
          <dl class="try-variables">
            {variables.map(([name, value]) => (
              <div key={name}>
                <dt class="mono">{name}</dt>
                <dd>{outline(value)}</dd>
              </div>
            ))}
          </dl>
        )}
        {error !== undefined && <Notice tone="danger">{messageOf(error)}</Notice>}
      </div>
    </>
  );
}
