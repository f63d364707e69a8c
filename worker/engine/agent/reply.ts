import type { Failure } from "../../../shared/trace.ts";
import { CLOSED } from "../accept.ts";
import type { EventOf } from "../events.ts";
import { fail, noteOutsideInput } from "../failure.ts";
import { mayLoad } from "../messages/media.ts";
import { render } from "../messages/render.ts";
import { deliver } from "../messages/send.ts";
import type { Completion, Passage } from "../model.ts";
import { doNext, type Run, trace } from "../run.ts";
import type { Draft, ModelEffect, State, Task } from "../state.ts";
import { endTurn } from "./hooks.ts";
import { withoutNotes } from "./notes.ts";
import { readCalls } from "./read-calls.ts";
import { receiveRoute } from "./route.ts";

function draftOf(run: Run, { id }: ModelEffect, text: string, passages: readonly Passage[] = []): Draft {
  const linked = passages.flatMap(({ url, title, document }) =>
    url ? [{ url, title: title ?? document }] : [],
  );
  const sources = [...new Map(linked.map((source) => [source.url, source])).values()];
  const draft = render(run, { text: withoutNotes(text) }, { mayLoad: (url) => mayLoad(run, url, passages) });
  return { ...draft, id, sources: sources.length > 0 ? sources : undefined };
}

/** Buttons or an attachment join the text that came with them, unless they bring other words. */
function joined(draft: Draft, [first, ...rest]: Task[]): Task[] {
  if (first?.do === "deliver" && (draft.text === "" || ["", draft.text].includes(first.draft.text.trim()))) {
    const { quickReplies, attachment } = first.draft;
    const words = draft.text === "" ? first.draft : draft;
    return [{ do: "deliver", draft: { ...draft, ...words, quickReplies, attachment } }, ...rest];
  }
  const own: Task[] = draft.text === "" ? [] : [{ do: "deliver", draft }];
  return first ? [...own, first, ...rest] : own;
}

function receiveReply(
  run: Run,
  effect: ModelEffect,
  { text, calls, opaque }: Completion,
  passages: Passage[],
): void {
  const { state } = run;
  const before = state.facts.variables;
  const { id, force } = effect;
  // Small models ignore forcing. Called with nothing, the tool runs or tells the model what it needs.
  const skipped = force !== undefined && calls.every(({ name }) => name !== force);
  const made = skipped ? [{ id, name: force, arguments: "{}" }, ...calls] : calls;
  const { slots, messages } = readCalls(run, made, (url) => mayLoad(run, url, passages));
  const speech = joined(draftOf(run, effect, text, passages), messages);
  const reply = {
    slots,
    opaque,
    cue: effect.cue,
    spoke: speech.length > 0,
    wrote: state.facts.variables !== before,
  };
  if (force !== undefined) state.visit.forced = true;
  state.turn.modelSpoke = reply.spoke;
  doNext(run, { do: "callTools", reply });
  if (effect.stream) doNext(run, ...speech);
  else state.turn.held.push(...speech);
}

/** A model that spoke beside its tool call may have nothing to add after the result. */
function hasSaidEnough({ state: { turn } }: Run, { code }: Failure): boolean {
  return code === "empty_reply" && turn.iterations > 1 && turn.modelSpoke === true;
}

function finishQuietly(run: Run, { cue }: ModelEffect): void {
  doNext(run, { do: "conclude", reply: { slots: [], spoke: true, wrote: false, cue } });
}

export function receiveModelResult(run: Run, event: EventOf<"modelResult">): void {
  const effect = run.state.model;
  if (effect?.id !== event.id) return;
  run.state.model = undefined;

  const { outcome, ms, firstWordMs, prompt, passages = [] } = event;
  const completion = outcome.ok ? outcome.completion : undefined;
  trace(run, {
    type: "model",
    model: outcome.model,
    attempts: outcome.attempts,
    ms,
    firstWordMs,
    usage: completion?.usage,
    finish: completion?.finish,
    text: completion?.text ?? "",
    calls: completion?.calls.map((call) => ({ name: call.name, arguments: call.arguments })) ?? [],
    documents: passages.length > 0 ? passages.map(({ document }) => document) : undefined,
    prompt,
    error: outcome.ok ? undefined : outcome.error,
  });

  if (effect.input) return receiveRoute(run, effect.input, outcome);
  if (!outcome.ok)
    return hasSaidEnough(run, outcome.error) ? finishQuietly(run, effect) : fail(run, outcome.error);
  if (effect.purpose === "reply") return receiveReply(run, effect, outcome.completion, passages);
  deliver(run, draftOf(run, effect, outcome.completion.text));
  doNext(run, { do: "close" });
}

/** Keeps what the visitor has seen, and takes no edge. */
export function stopReply(run: Run, { id, text }: EventOf<"stop">): void {
  const { state } = run;
  const effect = state.model;
  if (effect?.id !== id) return;
  state.model = undefined;
  state.turn.held = [];
  trace(run, { type: "model", attempts: effect.attempts, ms: 0, finish: "stopped", text, calls: [] });
  if (effect.input) return receiveRoute(run, effect.input);
  deliver(run, { ...draftOf(run, effect, text), stopped: true });
  if (effect.purpose === "goodbye") return doNext(run, { do: "close" });
  state.turn.canRetry = true;
  endTurn(run);
}

export function canRetry({ status, waiting, turn }: State): boolean {
  return status === "open" && waiting && turn.canRetry === true;
}

export function retry(run: Run) {
  const { state } = run;
  if (state.status === "closed") return CLOSED;
  if (!canRetry(state)) {
    return { code: "not_on_offer", message: "There is nothing to try again." } as const;
  }
  noteOutsideInput(run, state.turn.message);
  Object.assign(state, { waiting: false, timers: {} });
  return doNext(run, { do: "think" });
}
