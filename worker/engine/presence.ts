import { localize } from "../../shared/language.ts";
import type { Presence } from "../../shared/protocol.ts";
import { openOffer } from "./accept.ts";
import { canRetry } from "./agent/reply.ts";
import type { Program } from "./compile.ts";
import { currentNode } from "./run.ts";
import { languagesOf } from "./scope.ts";
import type { State } from "./state.ts";

/** Whether the current turn may still send something. Hooks cannot, unless an edge follows them. */
export function isTurnRunning(program: Program, state: State): boolean {
  if (state.waiting || state.status === "closed" || state.operator !== undefined) return false;
  if (state.main.agenda.at(-1)?.do !== "afterHooks") return true;
  return currentNode({ program, thread: state.main }).exits.some(({ trigger }) => trigger === "if");
}

export function presenceOf(program: Program, state: State): Presence {
  const { status, model, avatar, operator } = state;
  const busy = isTurnRunning(program, state) || state.queue.some((input) => input.type === "message");
  const call = state.main.calls.find(({ outcome, by }) => !outcome && by !== "hook");
  const progress = busy && call ? (program.tools.get(call.tool)?.progress ?? "") : undefined;
  return {
    status,
    busy,
    offer: openOffer(state).map(({ message }) => message),
    writing: model?.stream ? model.id : undefined,
    progress: progress === undefined ? undefined : localize(progress, languagesOf({ program, state })),
    avatar,
    operator,
    canRetry: canRetry(state) || undefined,
  };
}
