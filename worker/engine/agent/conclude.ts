import { LIMITS } from "../../../shared/limits.ts";
import { addCall } from "../calls.ts";
import { type Exit, known } from "../compile.ts";
import { findEdge, ifEdge, take } from "../edges.ts";
import { doNext, type Run } from "../run.ts";
import { CUT_MARK, cutToBytes, jsonBytes } from "../size.ts";
import type { Reply, Slot } from "../state.ts";
import { unfilled } from "../variables.ts";
import { functionNamed, functionsAt } from "./functions.ts";
import { addHistory } from "./history.ts";
import { hookTasks } from "./hooks.ts";
import { refuse } from "./read-calls.ts";

export function callTools(run: Run, reply: Reply): void {
  for (const { name, args } of reply.slots) if (args) addCall(run, { tool: name, args, by: "agent" });
  doNext(run, { do: "conclude", reply });
}

/** Pairs each tool's slot with its outcome; they are in the same order. */
function withResults({ thread }: Run, slots: Slot[]): Slot[] {
  return slots.map((slot) => {
    if (!slot.args) return slot;
    const outcome = known(thread.calls.shift()?.outcome, "finished call");
    const result = outcome.ok ? outcome.result : { error: { ...outcome.error } };
    // A long result was cut and marked when it came; the slack keeps that mark.
    const room = LIMITS.toolResultForModelBytes + jsonBytes(CUT_MARK);
    return { ...slot, refused: !outcome.ok, result: cutToBytes(result, room) };
  });
}

/** The first exit that the model asked for and may take. It is told why about the others. */
export function requestedExit(run: Run, slots: Slot[]): Exit | "endCall" | undefined {
  const toolFailed = slots.some(({ args, refused }) => args && refused);
  for (const [index, slot] of slots.entries()) {
    if (!slot.exit) continue;
    const offered = functionNamed(functionsAt(run), slot.name);
    const edge = offered?.kind === "exit" ? offered.edge : undefined;
    const missing = unfilled(run, edge?.requires);
    if (!toolFailed && missing.length === 0) return edge ?? "endCall";
    const reasons = toolFailed
      ? ["A tool failed in this reply. Deal with that first."]
      : [`Still missing: ${missing.join(", ")}.`, ...(slot.problems ?? []), "Ask the visitor."];
    slots[index] = refuse(run, slot, reasons.join(" "));
  }
  return undefined;
}

function record(run: Run, slots: Slot[], { opaque }: Reply): void {
  const calls = slots.map(({ id, name, arguments: written, opaque, result = "Done." }) => {
    return { id, name, arguments: written, opaque, result };
  });
  addHistory(run, { role: "assistant", text: "", calls, opaque });
}

/** Decides what follows a reply whose tools have all finished: an exit, another call, or the visitor's turn. */
export function conclude(run: Run, { reply, interrupted }: { reply: Reply; interrupted?: boolean }): void {
  const { turn } = run.state;
  const slots = withResults(run, reply.slots);
  const tools = slots.filter(({ args }) => args);
  if (interrupted) {
    record(run, slots, reply);
    return doNext(run, { do: "wait" });
  }

  const exit =
    (reply.wrote || tools.length > 0 ? ifEdge(run) : undefined) ??
    findEdge(run, "tool", (edge) => tools.some(({ name, refused }) => name === edge.tool && !refused)) ??
    requestedExit(run, slots);
  const needsAnswer = !exit && (tools.length > 0 || !reply.spoke || slots.some(({ refused }) => refused));
  // The engine's own functions stay out of the history unless the model has yet to see their results.
  if (tools.length > 0 || (needsAnswer && slots.length > 0)) record(run, slots, reply);

  if (needsAnswer) return doNext(run, { do: "think", cue: reply.cue });
  if (exit === "endCall") return doNext(run, ...hookTasks(run), { do: "close" });
  const edge = exit ?? (reply.cue === "silence" ? undefined : findEdge(run, "response"));
  if (edge) take(run, edge);
  else doNext(run, ...turn.held.splice(0), { do: "proceed" });
}
