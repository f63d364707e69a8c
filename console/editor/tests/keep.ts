import type { RecordedTest } from "../../../shared/api/flow-tests.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { api, apiPath } from "../../lib/api.ts";
import { href, navigate } from "../../lib/router.ts";
import { toast } from "../../ui/toast.tsx";
import { listOf } from "../document/values.ts";
import type { FlowEditor } from "../state/editor.ts";

export const recordTest = (conversation: string) =>
  api.get<RecordedTest>(apiPath`/conversations/${conversation}/test`);

export function keepTest(editor: FlowEditor, test: RecordedTest["test"]): void {
  // An edit would write over the text that cannot be read.
  if (editor.draft.broken) throw new Error("The draft's JSON cannot be read. Fix that first.");
  const index = listOf(editor.document.tests).length;
  editor.set(["tests", index], test as JsonObject);
  toast("Added it to the draft's tests.", {
    action: { label: "Open", run: () => navigate(href("flows", editor.flow, "tests", index)) },
  });
}
