import type { OperatorCommand } from "../../shared/conversation.ts";
import type { Refusal } from "../../shared/protocol.ts";
import { checkText, CLOSED } from "./accept.ts";
import { addHistory } from "./agent/history.ts";
import { withOperatorNote } from "./agent/notes.ts";
import { noteOutsideInput } from "./failure.ts";
import { append } from "./messages/send.ts";
import { leaveTransfer } from "./nodes/transfer.ts";
import { currentNode, type Run } from "./run.ts";
import type { Task } from "./state.ts";
import { close, resume, setStatus } from "./tasks.ts";

export function operate(run: Run, command: OperatorCommand): Refusal | void {
  const { state } = run;
  const isForced = command.action === "claim" && command.force;
  if (state.operator !== undefined && state.operator !== command.operator && !isForced) {
    return { code: "claimed", message: `${state.operator} holds this conversation.` };
  }
  if (command.action === "close") {
    release(run);
    if (state.status !== "closed") close(run);
    return undefined;
  }
  if (state.status === "closed") return CLOSED;
  if (command.action === "claim") return claim(run, command.operator);
  if (state.operator === undefined) return { code: "not_claimed", message: "Claim the conversation first." };
  if (command.action === "handBack") return handBack(run);

  const refusal = checkText(run, command.text);
  if (refusal) return refusal;
  const text = command.text.trim();
  append(run, "operator", { id: command.id, text, author: command.operator });
  addHistory(run, { role: "assistant", text: withOperatorNote(text) });
  return undefined;
}

/** Stops the model and the timers. Whatever else was under way stays on the agenda until the hand-back. */
function claim(run: Run, operator: string): void {
  const { state } = run;
  if (state.operator === operator) return;
  state.operator = operator;
  state.timers = {};
  state.turn.held = [];
  if (state.model?.purpose === "goodbye") state.main.agenda = [{ do: "close" }];
  else if (state.model) state.waiting = true;
  state.model = undefined;
  state.main.agenda = state.main.agenda.map((task): Task => {
    if (task.do === "conclude") return { ...task, interrupted: true };
    return task.do === "callTools" ? { do: "wait" } : task;
  });
  setStatus(run, "human");
}

function release({ state }: Run): void {
  state.operator = undefined;
  state.requestedAt = undefined;
}

function handBack(run: Run): void {
  const { state } = run;
  const node = currentNode(run);
  release(run);
  setStatus(run, "open");
  noteOutsideInput(run);
  state.turn.answered = true;
  if (!state.waiting) return;
  Object.assign(state, { waiting: false, offer: [] });
  if (node.type === "transfer") leaveTransfer(run);
  // An error left it here, and running the node again might send a request twice.
  else if (node.type === "tool" || node.type === "logic") state.main.agenda = [{ do: "wait" }];
  else resume(run);
}
