import { CircleCheck, Play, Redo2, Rocket, Undo2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { VersionBadges } from "../flows/badges.tsx";
import { plural } from "../lib/format.ts";
import { href, navigate, useTitle } from "../lib/router.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { ToneIcon } from "../ui/display.tsx";
import { toast } from "../ui/toast.tsx";
import { textOf } from "./document/values.ts";
import { goTo, ProblemList } from "./problem-list.tsx";
import { useDocument, useEditor, useProblems } from "./state/editor.ts";
import { toneOf } from "./state/problems.ts";
import { InvalidDraft, publish, saveDraft } from "./state/saving.ts";

export function Header({ onCanvas }: { onCanvas: boolean }) {
  const editor = useEditor();
  const { past, future } = useStore(editor.history);
  const { version, published } = useStore(editor.base);
  const isTrying = useStore(editor.isTrying) && onCanvas;
  const problems = useProblems();
  const name = textOf(useDocument().name) || editor.flow;
  const { isChanged } = editor;
  /** The line above the list of problems, while that is open. */
  const [listing, setListing] = useState<string>();
  useTitle(name);

  const explain = (error: unknown) => {
    if (!(error instanceof InvalidDraft)) throw error;
    setListing(`${error.message} Your changes are kept in this browser meanwhile.`);
  };
  const [save, isSaving] = useAction(() =>
    saveDraft(editor).then((saved) => toast(`Saved as version ${saved}.`), explain),
  );
  const [goLive, isPublishing] = useAction(() =>
    publish(editor).then((saved) => {
      const action = {
        label: "Get the script tag",
        run: () => navigate(href("flows", editor.flow, "install")),
      };
      toast(`Version ${saved.version} is live.`, { action });
    }, explain),
  );
  useShortcuts({ z: editor.undo, Z: editor.redo, y: editor.redo, s: save });

  function toggleTrying() {
    editor.isTrying.set(!isTrying);
    if (isTrying) return;
    editor.selection.set(undefined);
    if (!onCanvas) navigate(href("flows", editor.flow));
  }

  const warnings = problems.all.length - problems.errors;
  return (
    <div class="flow-head row wrap">
      <h1 class="truncate">{name}</h1>
      <span class="row grow" role="status">
        <VersionBadges latest={version} published={published} isChanged={isChanged} />
      </span>
      {problems.all.length === 0 ? (
        <span class="row muted small no-problems">
          <CircleCheck />
          No problems
        </span>
      ) : (
        <Button
          compact
          variant="quiet"
          class="problem-button"
          data-tone={toneOf(problems.all)}
          onClick={() => setListing("Errors stop saving. Warnings do not.")}
        >
          <ToneIcon tone={toneOf(problems.all)} />
          {problems.errors > 0 ? plural(problems.errors, "error") : plural(warnings, "warning")}
        </Button>
      )}
      <IconButton icon={Undo2} label="Undo" disabled={past.length === 0} onClick={editor.undo} />
      <IconButton icon={Redo2} label="Redo" disabled={future.length === 0} onClick={editor.redo} />
      <Button icon={Play} aria-pressed={isTrying} onClick={toggleTrying}>
        Try it
      </Button>
      <Button disabled={!isChanged} busy={isSaving} onClick={save}>
        Save draft
      </Button>
      <Button
        variant="primary"
        icon={Rocket}
        disabled={!isChanged && version === published}
        busy={isPublishing}
        onClick={goLive}
      >
        Publish
      </Button>
      {listing !== undefined && (
        <Dialog wide title="Problems" onClose={() => setListing(undefined)}>
          <p class="muted">{listing}</p>
          <ProblemList
            problems={problems.all}
            onPick={({ path }) => {
              setListing(undefined);
              goTo(editor, path);
            }}
          />
        </Dialog>
      )}
    </div>
  );
}

/** Letters pressed with Ctrl or ⌘. A capital stands for the letter with Shift. */
function useShortcuts(actions: Record<string, () => void>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
      const action = actions[event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase()];
      // Text that is not part of the flow keeps the browser's own undo.
      const exempt = action === actions.s ? "dialog" : "dialog, [data-own-undo]";
      if (!action || (event.target instanceof Element && event.target.closest(exempt))) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
