import { Play } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ToolTestResult } from "../../../shared/api/conversations.ts";
import { referencesIn, toolAt } from "../../../shared/checks/references.ts";
import { api, apiPath } from "../../lib/api.ts";
import { formatMs } from "../../lib/format.ts";
import { useAction } from "../../lib/use-action.ts";
import { TraceSteps } from "../../trace/index.tsx";
import { Button } from "../../ui/button.tsx";
import { Code, Notice } from "../../ui/display.tsx";
import { getAt, objectOf, textOf, type Value } from "../document/values.ts";
import { ParameterFields } from "../forms/assignments.tsx";
import { FormField } from "../forms/field.tsx";
import { keysAt } from "../forms/names.ts";
import { member } from "../forms/objects.tsx";
import { useDocument, useEditor } from "../state/editor.ts";
import { saveDraft } from "../state/saving.ts";

export function ToolTest({ tool }: { tool: string }) {
  const editor = useEditor();
  const document = useDocument();
  const [input, setInput] = useState<Value>({});
  const [outcome, setOutcome] = useState<ToolTestResult>();
  // These values are not part of the flow, so their path leads nowhere in it.
  const bound = { path: ["trial"], value: input, onChange: setInput };
  const read = referencesIn(document).names.filter(
    ({ kind, role, path }) => kind === "variable" && role !== "write" && toolAt(path) === tool,
  );
  const variables = keysAt(document, ["variables"]).filter((name) => read.some((each) => each.name === name));

  const [run, isRunning] = useAction(async () => {
    setOutcome(undefined);
    const body = { params: {}, ...objectOf(input), version: await saveDraft(editor) };
    setOutcome(await api.post<ToolTestResult>(apiPath`/flows/${editor.flow}/tools/${tool}/test`, body));
  });

  return (
    <section class="card form" aria-label="Test" data-own-undo>
      <div class="row">
        <div class="grow">
          <h3>Test it</h3>
          <p class="field-help">Saves the draft and runs the tool for real.</p>
        </div>
        <Button icon={Play} busy={isRunning} onClick={run}>
          Run the tool
        </Button>
      </div>
      <ParameterFields tool={tool} {...member(bound, "params")} />
      {variables.map((name) => (
        <FormField
          key={name}
          {...member(member(bound, "variables"), name)}
          label={`Variable ${name}`}
          shape={{
            kind: "json",
            optional: true,
            expects: textOf(getAt(document, ["variables", name, "type"])),
          }}
        />
      ))}
      {outcome && (
        <>
          <Notice tone={outcome.ok ? "success" : "danger"}>
            {outcome.error?.message ?? `Succeeded in ${formatMs(outcome.ms)}.`}
          </Notice>
          {outcome.trace.length > 0 && <TraceSteps entries={outcome.trace} />}
          {Object.entries({ Request: outcome.request, Result: outcome.result }).map(
            ([heading, value]) =>
              value !== undefined && (
                <div key={heading} class="field">
                  <h4 class="field-label">{heading}</h4>
                  <Code value={value} />
                </div>
              ),
          )}
        </>
      )}
    </section>
  );
}
