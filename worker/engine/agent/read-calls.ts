import { isFilled } from "../../../shared/conditions.ts";
import { isObject, type JsonObject } from "../../../shared/json.ts";
import { collectOf } from "../compile.ts";
import type { FunctionCall } from "../model.ts";
import { currentNode, type Run, trace } from "../run.ts";
import type { Slot, Task } from "../state.ts";
import { pick, writeAll } from "../variables.ts";
import { CALLEE, functionNamed, functionsAt, isOpen } from "./functions.ts";
import { withoutNotes } from "./notes.ts";
import { readRichMessage } from "./rich.ts";

/** With 16 kB for each result, this keeps a reply's results well inside one row. */
const MAX_CALLS = 20;

export function parseArguments(text: string): JsonObject | undefined {
  try {
    const parsed: unknown = JSON.parse(text.trim() || "{}");
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** Stores the values that the model may write. A blank one is a value that it does not have. */
function collect(run: Run, args: JsonObject): string[] {
  const given = Object.entries(pick(args, collectOf(currentNode(run))));
  return writeAll(run, Object.fromEntries(given.filter(([, value]) => isFilled(value))), "visitor");
}

/** Stores a reply's values and sorts its calls. Each gets a result now, or is left for a tool or an exit. */
export function readCalls(run: Run, calls: readonly FunctionCall[], mayLoad: (url: string) => boolean) {
  const functions = functionsAt(run);
  const messages: Task[] = [];

  function read(call: FunctionCall, index: number): Partial<Slot> | string {
    if (index >= MAX_CALLS) return `A reply may make ${MAX_CALLS} calls at most.`;
    const offered = functionNamed(functions, call.name);
    if (!offered) return `There is no function named "${call.name}".`;
    const args = parseArguments(call.arguments);
    if (!args) return "The arguments are not a valid JSON object.";
    if (!isOpen(run, offered))
      return "That step has already been reached for this message. Answer the visitor.";

    switch (offered.kind) {
      case "tool":
        return { args };
      case "endCall":
        return { exit: true };
      case "exit":
        if (typeof args[CALLEE] === "string") run.state.turn.callee = args[CALLEE].slice(0, 200);
        return { exit: true, problems: collect(run, args) };
      case "remember": {
        const problems = collect(run, args);
        return problems.length > 0 ? `Not stored. ${problems.join(" ")}` : { result: "Stored." };
      }
      case "message": {
        if (typeof args.text === "string") args.text = withoutNotes(args.text);
        const tasks = readRichMessage(run, args, {
          ...offered,
          collect: collectOf(currentNode(run)),
          mayLoad,
        });
        if (typeof tasks === "string") return `Not sent. ${tasks}`;
        messages.push(...tasks);
        return { result: "Sent." };
      }
    }
  }

  const slots = calls.map((call, index): Slot => {
    const reading = read(call, index);
    return typeof reading === "string" ? refuse(run, call, reading) : { ...call, ...reading };
  });
  return { slots, messages };
}

export function refuse(run: Run, slot: Slot, reason: string): Slot {
  trace(run, { type: "refused", reason: `${slot.name}: ${reason}` });
  return { ...slot, refused: true, result: JSON.stringify({ error: reason }) };
}
