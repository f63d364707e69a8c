import type { Tool } from "../../flow/tool.ts";
import { needsArgument, type Parameter } from "../../flow/variable.ts";
import { own } from "../../json.ts";
import { reachedFrom } from "../cycles.ts";
import { toolAt } from "../references.ts";
import { quote } from "../report.ts";
import type { Subject } from "../subject.ts";
import { type Call, callsIn } from "../written.ts";
import { refusalOf } from "./variables.ts";

function parametersOf(tool: Tool): Record<string, Parameter> {
  return tool.type === "knowledge"
    ? { query: { type: "text" }, ...tool.parameters }
    : (tool.parameters ?? {});
}

function checkArguments(name: string, tool: Tool, calls: Call[], subject: Subject): void {
  const { report } = subject;
  const parameters = parametersOf(tool);
  const names = Object.keys(parameters);
  const needed = Object.entries(parameters).flatMap(([key, spec]) => (needsArgument(spec) ? key : []));
  for (const { args = {}, path } of calls) {
    const meant = new Set<string | undefined>();
    for (const [key, value] of Object.entries(args)) {
      const spec = own(parameters, key);
      const at = [...path, "args", key];
      const refusal = spec && refusalOf(spec, value, subject);
      if (refusal)
        report.error("invalid_value", at, `The parameter ${quote(key)} can't take this. ${refusal}`);
      if (spec || (!tool.parameters && tool.type !== "knowledge")) continue;
      const nearest = report.nearest(key, names);
      meant.add(nearest);
      const advice = nearest
        ? `Did you mean ${quote(nearest)}?`
        : "Add it to the tool's parameters, or remove it.";
      report.error("unknown_argument", at, `${quote(name)} has no parameter ${quote(key)}. ${advice}`);
    }
    if (report.isFull || !subject.isIntact(path)) continue;
    for (const key of needed.filter((each) => (own(args, each) ?? null) === null && !meant.has(each))) {
      report.error(
        "missing_argument",
        [...path, "args"],
        `${quote(name)} needs ${quote(key)}. Add it to args.`,
      );
    }
  }
}

function checkHooks(calls: Call[], subject: Subject): void {
  const tools = Object.entries(subject.flow.tools ?? {});
  const callers = Map.groupBy(calls, ({ tool }) => tool);
  // A workflow changes something outside if a tool that it calls does.
  const changing = reachedFrom(
    tools
      .filter(([, tool]) => tool.type === "http" && (tool.method ?? "GET") !== "GET")
      .map(([name]) => name),
    (name) => callers.get(name)?.flatMap(({ path }) => toolAt(path) ?? []),
  );
  for (const { node, path } of subject.stages) {
    for (const [index, hook] of (node.hooks ?? []).entries()) {
      if (hook.if || hook.once || !changing.has(hook.tool)) continue;
      const message = "This hook sends its request after every turn of the node. Add if, or once.";
      subject.report.warn("unconditioned_hook", [...path, "hooks", index], message);
    }
  }
}

/** Calls that the author wrote fit their tool's parameters. */
export function checkCalls(subject: Subject): void {
  const calls = callsIn(subject);
  for (const [name, uses] of Map.groupBy(calls, ({ tool }) => tool)) {
    const tool = own(subject.flow.tools, name);
    if (tool && subject.isIntact(["tools", name])) checkArguments(name, tool, uses, subject);
  }
  checkHooks(calls, subject);
}
