import { ArchiveRestore, Rocket } from "lucide-preact";
import { useState } from "preact/hooks";
import type { VersionInfo, VersionPage } from "../../../shared/api/flows.ts";
import { api, apiPath } from "../../lib/api.ts";
import { formatDate } from "../../lib/format.ts";
import { href, navigate, type ScreenProps } from "../../lib/router.ts";
import { useStore } from "../../lib/store.ts";
import { useAction } from "../../lib/use-action.ts";
import { useLoad } from "../../lib/use-load.ts";
import { Button } from "../../ui/button.tsx";
import { confirmAction } from "../../ui/dialog.tsx";
import { Badge, Page, Time } from "../../ui/display.tsx";
import { Field } from "../../ui/field.tsx";
import { Await } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { Changes } from "../changes.tsx";
import { Select } from "../forms/scalars.tsx";
import { Split, SplitLink } from "../split.tsx";
import { useDocument, useEditor } from "../state/editor.ts";
import { readVersion } from "../state/opening.ts";
import { publishVersion, restoreVersion } from "../state/saving.ts";

export function Versions({ path: [chosen] }: ScreenProps) {
  const editor = useEditor();
  const base = useStore(editor.base);
  const [pages, setPages] = useState(1);
  const history = useLoad(
    async (signal) => {
      const read = (after?: string) =>
        api.get<VersionPage>(apiPath`/flows/${editor.flow}/versions`, { signal, query: { after } });
      let all = await read();
      for (let page = 1; page < pages && all.next; page++) {
        const older = await read(all.next);
        all = { ...older, versions: [...all.versions, ...older.versions] };
      }
      return all;
    },
    [base],
  );
  function showOlder() {
    setPages(pages + 1);
    history.reload();
  }

  return (
    <Await loaded={history}>
      {({ versions, published, next }) => {
        const shown =
          versions.find(({ version }) => String(version) === chosen) ??
          (editor.isChanged ? undefined : versions[0]);
        const list = (
          <>
            {editor.isChanged && (
              <SplitLink to={["versions"]} current={!shown}>
                Unsaved changes
              </SplitLink>
            )}
            {versions.map(({ version, savedAt, publishedAt }) => (
              <SplitLink key={version} to={["versions", version]} current={version === shown?.version}>
                <span class="grow">
                  Version {version}
                  <br />
                  <span class="muted small">
                    <Time at={savedAt} />
                  </span>
                </span>
                {version === published ? (
                  <Badge tone="success">Live</Badge>
                ) : (
                  publishedAt === undefined && <Badge>Draft</Badge>
                )}
              </SplitLink>
            ))}
            {next && (
              <Button compact onClick={showOlder}>
                Show older
              </Button>
            )}
          </>
        );
        return (
          <Split label="Versions" list={list}>
            <Comparison
              key={shown?.version}
              shown={shown}
              versions={versions}
              published={published}
              next={next}
            />
          </Split>
        );
      }}
    </Await>
  );
}

interface ComparisonProps extends Pick<VersionPage, "versions" | "published" | "next"> {
  /** Undefined for the unsaved changes. */
  shown: VersionInfo | undefined;
}

function Comparison({ shown, versions, published, next }: ComparisonProps) {
  const editor = useEditor();
  const draft = useDocument();
  const { flow } = editor;
  const others = versions.filter((each) => each !== shown).map(({ version }) => version);
  const isFirst = shown === versions.at(-1) && next === undefined;
  const [from, setFrom] = useState(
    shown ? (isFirst ? undefined : shown.version - 1) : editor.base.get().version,
  );
  const documents = useLoad(
    () =>
      Promise.all([
        from === undefined ? {} : readVersion(flow, from),
        shown && readVersion(flow, shown.version),
      ]),
    [from],
  );

  const [restore, isRestoring] = useAction(async (version: number) => {
    await restoreVersion(editor, version);
    navigate(href("flows", flow, "versions"));
    toast(`The draft is now a copy of version ${version}. Publish it when you are ready.`, {
      action: editor.undoAction(),
    });
  });
  const [makeLive, isPublishing] = useAction(async (version: number) => {
    const text = "New conversations will start on it. Your draft stays as it is.";
    if (!(await confirmAction({ title: `Make version ${version} live?`, text, action: "Make it live" })))
      return;
    await publishVersion(editor, version);
    toast(`Version ${version} is live.`);
  });

  const actions = shown ? (
    <>
      <Button
        icon={ArchiveRestore}
        busy={isRestoring}
        disabled={shown === versions[0] && !editor.isChanged}
        onClick={() => restore(shown.version)}
      >
        Restore
      </Button>
      <Button
        icon={Rocket}
        busy={isPublishing}
        disabled={shown.version === published}
        onClick={() => makeLive(shown.version)}
      >
        Make live
      </Button>
    </>
  ) : (
    <Button
      onClick={() => {
        editor.replace({ document: editor.base.get().document });
        toast("The unsaved changes are gone.", { tone: "neutral", action: editor.undoAction() });
      }}
    >
      Discard them
    </Button>
  );
  const description = shown
    ? `Saved ${formatDate(shown.savedAt)}${shown.restoredFrom ? `, as a copy of version ${shown.restoredFrom}` : ""}.`
    : "Kept in this browser until you save or publish.";

  return (
    <Page
      level={2}
      title={shown ? `Version ${shown.version}` : "Unsaved changes"}
      description={description}
      actions={actions}
    >
      <div class="card form">
        <Field label="Compared with">
          {(aria) => (
            <Select
              {...aria}
              none="An empty flow"
              value={String(from ?? "")}
              options={others.map((each) => [
                String(each),
                `Version ${each}${each === published ? " (live)" : ""}`,
              ])}
              onChange={(each) => setFrom(each ? Number(each) : undefined)}
            />
          )}
        </Field>
        <Await loaded={documents}>
          {([before, after = draft]) => <Changes before={before} after={after} />}
        </Await>
      </div>
    </Page>
  );
}
