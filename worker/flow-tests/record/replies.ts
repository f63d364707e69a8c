import type { ScriptedReply } from "../../../shared/flow/tests.ts";
import { END_CALL } from "../../../shared/flow/tool.ts";
import { isObject, type JsonObject } from "../../../shared/json.ts";
import type { TraceEntry } from "../../../shared/trace.ts";
import { CALLEE, functionNamed, functionsAt } from "../../engine/agent/functions.ts";
import { parseArguments } from "../../engine/agent/read-calls.ts";
import type { Program } from "../../engine/compile.ts";
import { initialState } from "../../engine/start.ts";
import { nameOfExit } from "../script.ts";

type ModelEntry = Extract<TraceEntry, { type: "model" }>;

const unlessEmpty = (values: JsonObject) => (Object.keys(values).length > 0 ? values : undefined);

/** A model's reply in the flow's own terms. A call that has no such terms stays as it was made. */
export function replyOf(
  program: Program,
  { node, text, calls, error, finish }: ModelEntry,
): string | ScriptedReply {
  if (error) return { error: error.code };
  if (finish === "stopped") return { text, stopped: true };
  if (calls.length === 0) return text || {};

  // A node's exits and variables are the same under every agent.
  const state = initialState(program, { id: "", channel: "" });
  const offered = functionsAt({ program, state, thread: { ...state.main, node } });
  const made = calls.map(({ name, arguments: written }) => {
    const args = parseArguments(written) ?? written;
    return {
      tool: name,
      args,
      meaning: isObject(args) ? functionNamed(offered, name) : undefined,
    };
  });

  // A script's `exit` and `send` follow its other calls, so only the last of their kind can take that form.
  const leaving = made.findLast(({ tool, meaning }) => meaning?.kind === "exit" || tool === END_CALL);
  const exit = leaving?.meaning?.kind === "exit" ? nameOfExit(offered, leaving.meaning) : undefined;
  const setting = exit === undefined ? made.find(({ meaning }) => meaning?.kind === "remember") : leaving;
  const sending = made.findLast(({ meaning }) => meaning?.kind === "message");
  const { [CALLEE]: callee, ...set } = isObject(setting?.args) ? setting.args : {};
  const others = made
    .filter((call) => call !== setting && call !== sending)
    .map(({ tool, args }) => ({ tool, args: isObject(args) ? unlessEmpty(args) : args }));
  return {
    text: text || undefined,
    calls: others.length > 0 ? others : undefined,
    set: exit === undefined ? setting && set : unlessEmpty(set),
    send: isObject(sending?.args) ? sending.args : undefined,
    exit,
    callee: typeof callee === "string" ? callee : undefined,
  };
}
