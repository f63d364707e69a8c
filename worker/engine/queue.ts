import { fold } from "../../shared/values/typed.ts";
import { addHistory } from "./agent/history.ts";
import { eventEdge, take } from "./edges.ts";
import { noteOutsideInput } from "./failure.ts";
import { handlerOf } from "./nodes/index.ts";
import { currentNode, type Run, trace, updateFacts } from "./run.ts";
import type { PostedEvent, VisitorMessage } from "./state.ts";
import { returnTo } from "./tasks.ts";
import { fireTimer, nextWake } from "./timers.ts";
import { pick, writeAll } from "./variables.ts";

/** Starts on the oldest kept event, due timer or queued input. False if there is none, or the node is at work. */
export function takeNext(run: Run): boolean {
  const { state } = run;
  if (!state.waiting && state.operator === undefined) return false;

  const kept = state.facts.keptEvents.find((event) => eventEdge(run, event));
  if (kept) {
    updateFacts(run, { keptEvents: state.facts.keptEvents.filter((event) => event !== kept) });
    takeEvent(run, kept);
    return true;
  }
  if ((nextWake(state) ?? Infinity) <= (state.queue[0]?.at ?? run.now) && state.operator === undefined) {
    fireTimer(run);
    return true;
  }
  const input = state.queue.shift();
  if (input?.type === "message") takeMessage(run, input);
  if (input?.type === "event") {
    trace(run, { type: "event", name: input.name, data: input.data });
    takeEvent(run, input);
  }
  return input !== undefined;
}

/** The trace's reason for dropping a page's event. */
export const droppedEvent = (name: string) => `No edge takes the page's event "${name}".`;

function takeEvent(run: Run, event: PostedEvent): void {
  const { state } = run;
  const edge = eventEdge(run, event);
  if (edge) {
    noteOutsideInput(run);
    state.lastEvent = event.name;
    writeAll(run, pick(event.data ?? {}, edge.accepts ?? []), "program");
    take(run, edge);
  } else if (event.keep) {
    updateFacts(run, { keptEvents: [...state.facts.keptEvents, event] });
  } else {
    trace(run, { type: "refused", reason: droppedEvent(event.name) });
  }
}

/** A typed label counts as a tap. A tap whose offer lapsed while it waited counts as typed. */
function againstOffer(run: Run, message: VisitorMessage): VisitorMessage {
  const { offer } = run.state;
  const used = offer.find((each) => each.message === message.offer);
  if (used) return { ...message, form: message.values && used.form };
  const typed = fold(message.text);
  const values = offer
    .flatMap(({ choices }) => choices)
    .filter(({ label, value }) => [label, value].some((words) => fold(words) === typed))
    .map(({ value }) => value);
  const choice = new Set(values).size === 1 ? values[0] : undefined;
  return { ...message, offer: undefined, values: undefined, choice };
}

function takeMessage(run: Run, queued: VisitorMessage): void {
  const { state } = run;
  const message = againstOffer(run, queued);
  const { id, text, choice, values } = queued;
  state.turns++;
  state.lastMessage = text;
  trace(run, { type: "message", id, text, choice, values });
  addHistory(run, { role: "user", text });
  state.visit.silences = 0;
  if (state.status === "human") return;

  noteOutsideInput(run, id);
  const offer = state.offer;
  Object.assign(state, { waiting: false, offer: [], timers: {} });
  state.visit.turns++;
  const node = currentNode(run);
  const { onMessage } = handlerOf(node);
  // An error, or a transfer with nowhere to return to, leaves the conversation on a node that takes no messages.
  if (onMessage) onMessage(run, node, message, offer);
  else returnTo(run, state.lastWaited);
}
