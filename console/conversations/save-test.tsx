import { FlaskConical } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RecordedTest } from "../../shared/api/flow-tests.ts";
import { listOf, objectOf } from "../editor/document/values.ts";
import { useEditor } from "../editor/state/editor.ts";
import { keepTest, recordTest } from "../editor/tests/keep.ts";
import { plural } from "../lib/format.ts";
import { useAction } from "../lib/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/display.tsx";
import { Field } from "../ui/field.tsx";

export function SaveAsTest({ id, version }: { id: string; version: number }) {
  const [recorded, setRecorded] = useState<RecordedTest>();
  const [record, isRecording] = useAction(async () => setRecorded(await recordTest(id)));
  return (
    <>
      <Button variant="quiet" icon={FlaskConical} busy={isRecording} onClick={record}>
        Save as a test
      </Button>
      {recorded && <TestDialog {...recorded} version={version} onClose={() => setRecorded(undefined)} />}
    </>
  );
}

function TestDialog({
  test,
  notes,
  version,
  onClose,
}: RecordedTest & { version: number; onClose: () => void }) {
  const editor = useEditor();
  const [name, setName] = useState(test.name);

  function run() {
    if (listOf(editor.document.tests).some((each) => objectOf(each).name === name.trim()))
      throw new Error("A test has that name already.");
    keepTest(editor, { ...test, name: name.trim() });
  }

  return (
    <Dialog
      title="Save as a test"
      onClose={onClose}
      action={{ label: "Add to the draft", run, disabled: name.trim() === "" }}
    >
      <p>
        The test plays this conversation again in {plural(test.steps?.length ?? 0, "step")}, and expects what
        version {version} did. It stays if the conversation is erased.
      </p>
      <Field label="Name">
        {(control) => (
          <input
            {...control}
            autofocus
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        )}
      </Field>
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
    </Dialog>
  );
}
