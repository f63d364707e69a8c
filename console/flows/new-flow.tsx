import { Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../shared/errors.ts";
import { nameFault, slugOf } from "../editor/document/naming.ts";
import { freeName, textOf } from "../editor/document/values.ts";
import { href, navigate } from "../lib/router.ts";
import { useLoad } from "../lib/use-load.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/display.tsx";
import { Field } from "../ui/field.tsx";
import { createFlow, importFile } from "./create.ts";
import { showNotes } from "./notes.tsx";
import { type Template, TEMPLATES } from "./templates.ts";

export function NewFlow({ taken, onClose }: { taken: string[]; onClose: () => void }) {
  const [source, setSource] = useState<Template | File | undefined>(TEMPLATES[0]);
  const [typedName, setName] = useState<string>();
  const [typedId, setId] = useState<string>();
  const file = source instanceof File ? source : undefined;
  const imported = useLoad(async () => file && importFile(file), [file]);
  const template = source instanceof File ? undefined : source;

  const flow = template?.flow ?? imported.data?.flow;
  const name =
    typedName ??
    (template === TEMPLATES[0] ? "My chat" : (template?.name ?? textOf(imported.data?.flow.name)));
  const id = typedId ?? freeName(slugOf(name), taken);
  const fault = nameFault("flow", id, taken);

  async function run() {
    await createFlow(id, name.trim(), flow ?? {});
    showNotes(id, (template ?? imported.data)?.notes ?? []);
    navigate(href("flows", id));
  }

  return (
    <Dialog
      wide
      title="New flow"
      onClose={onClose}
      action={{ label: "Create", run, disabled: !flow || !name.trim() || Boolean(fault) }}
    >
      <fieldset class="choices" aria-label="Start from">
        {TEMPLATES.map((each) => (
          <label key={each.name} class="choice">
            <span class="type-icon" data-tone={each.tone}>
              <each.icon />
            </span>
            <strong>{each.name}</strong>
            <span>{each.about}</span>
            <input
              type="radio"
              name="template"
              autofocus={each === TEMPLATES[0]}
              checked={each === template}
              onChange={() => setSource(each)}
            />
          </label>
        ))}
        <label class={file ? "choice chosen" : "choice"}>
          <span class="type-icon" data-tone="teal">
            <Upload />
          </span>
          <strong>Import a file</strong>
          <span>{file?.name ?? "An agent from Bolna or Retell, or a Turnpike flow."}</span>
          <input
            type="file"
            accept=".json,.jsonc,application/json"
            onChange={({ currentTarget }) => {
              setSource(currentTarget.files?.[0] ?? source);
              // So that choosing the same file again counts as a change.
              currentTarget.value = "";
            }}
          />
        </label>
      </fieldset>
      {imported.error !== undefined && <Notice tone="danger">{messageOf(imported.error)}</Notice>}
      <div class="two-up">
        <Field label="Name">
          {(aria) => (
            <input
              {...aria}
              maxLength={200}
              value={name}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          )}
        </Field>
        <Field label="ID" help="Goes in the script tag, and cannot change." error={fault}>
          {(aria) => <input {...aria} value={id} onInput={(event) => setId(event.currentTarget.value)} />}
        </Field>
      </div>
    </Dialog>
  );
}
