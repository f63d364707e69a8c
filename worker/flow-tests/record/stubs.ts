import { isSame } from "../../../shared/conditions.ts";
import type { FlowTest, Stub } from "../../../shared/flow/tests.ts";
import type { Tool } from "../../../shared/flow/tool.ts";
import { type Json, type JsonObject, own } from "../../../shared/json.ts";
import type { TraceEntry } from "../../../shared/trace.ts";
import type { Program } from "../../engine/compile.ts";
import { CUT_MARK } from "../../engine/size.ts";

type ToolEntry = Extract<TraceEntry, { type: "tool" }>;

/** Code is worth running again, unless it would give another result. */
function needsStub(tool: Tool | undefined): boolean {
  return tool?.type === "code" ? /\bDate\b|\brandom\b/.test(tool.code) : tool?.type !== "workflow";
}

/** A trace holds only the start of a long result. The variable that it went into may still hold it all. */
function wholeResult(trace: readonly TraceEntry[], index: number, variables: JsonObject): Json | undefined {
  const [call, next] = [trace[index], trace[index + 1]];
  const result = call?.type === "tool" ? call.result : undefined;
  if (typeof result !== "string" || !result.endsWith(CUT_MARK) || next?.type !== "set") return result;
  const isLast = trace.findLast((entry) => entry.type === "set" && entry.name === next.name) === next;
  return isLast ? own(variables, next.name) : result;
}

function failureStub({ code, status }: NonNullable<ToolEntry["error"]>): Stub {
  return code === "http_error" ? { status } : { error: code, status };
}

export function stubsOf(
  program: Program,
  trace: readonly TraceEntry[],
  variables: JsonObject,
): FlowTest["stubs"] {
  const calls = trace.flatMap((entry, index) => {
    // The engine refuses bad parameters before any tool is reached.
    if (entry.type !== "tool" || entry.error?.code === "invalid_parameters") return [];
    if (!needsStub(program.tools.get(entry.tool))) return [];
    const stub = entry.error ? failureStub(entry.error) : { result: wholeResult(trace, index, variables) };
    return { ...entry, stub };
  });
  const stubs = [...Map.groupBy(calls, ({ tool }) => tool)].map(([name, made]) => {
    // Calls that ran side by side are traced as they finished, so only their arguments tell them apart.
    const differ = made.some(({ params }) => !isSame(params, made[0]?.params));
    return [name, made.map(({ params, stub }) => (differ ? { args: params, ...stub } : stub))] as const;
  });
  return stubs.length > 0 ? Object.fromEntries(stubs) : undefined;
}
