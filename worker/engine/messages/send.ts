import * as v from "valibot";
import type { Choice, Message } from "../../../shared/conversation.ts";
import { type AuthoredMessage, type RichMessage, RichMessageSchema } from "../../../shared/flow/message.ts";
import { own } from "../../../shared/json.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type { Failure } from "../../../shared/trace.ts";
import { invitesAnswer } from "../../../shared/waiting.ts";
import { addHistory } from "../agent/history.ts";
import { withNotes } from "../agent/notes.ts";
import { addCall, takeOutcome } from "../calls.ts";
import { known } from "../compile.ts";
import { fail } from "../failure.ts";
import { currentNode, doNext, nextSeq, type Run, trace } from "../run.ts";
import { lookupIn } from "../scope.ts";
import { jsonBytes, MESSAGE_TOO_LARGE } from "../size.ts";
import type { Draft, Manner } from "../state.ts";
import { queueSpeech } from "../voice/mode.ts";
import { asQuestion } from "./forms.ts";
import { render, type Source } from "./render.ts";

/** Enough for several messages in a row, or a few replays of one. */
const MAX_OFFERS = 8;

export function append(run: Run, role: Message["role"], draft: Draft): Message {
  const seq = nextSeq(run);
  const answers = role === "agent" ? run.state.turn.message : undefined;
  const message = { ...draft, id: draft.id ?? `${role}_${seq}`, seq, at: run.now, role, answers };
  run.messages.push(message);
  queueSpeech(run, message);
  return message;
}

function choicesIn({ quickReplies = [], attachment }: Draft): Choice[] {
  const buttons = attachment?.type === "cards" ? attachment.cards.flatMap((card) => card.buttons ?? []) : [];
  return [...quickReplies, ...buttons.filter((button) => "value" in button)];
}

/** Sends an agent's message, unless it is empty, and puts its buttons or form on offer. */
export function deliver(run: Run, draft: Draft): void {
  const { state } = run;
  const { text, quickReplies, attachment, input } = draft;
  if (text.trim() === "" && !quickReplies && !attachment) return;
  const { id } = append(run, "agent", draft);
  addHistory(run, { role: "assistant", text: withNotes(draft) });
  state.turn.answered = true;
  state.visit.spoke = true;
  if (invitesAnswer({ quickReplies, attachment })) state.visit.invited = true;

  const choices = choicesIn(draft);
  const form = attachment?.type === "form" ? attachment : input && { type: "form" as const, fields: [input] };
  if (choices.length === 0 && !form) return;
  state.offer = [...state.offer, { message: id, choices, form }].slice(-MAX_OFFERS);
  while (state.offer.length > 1 && jsonBytes(state.offer) > LIMITS.messageBytes) state.offer.shift();
}

function failToSay(run: Run, error: Failure, { skipsFailure }: Manner): void {
  if (skipsFailure) trace(run, { type: "error", error });
  else fail(run, error);
}

function send(run: Run, message: string | RichMessage, source: Source, manner: Manner): void {
  const node = currentNode(run);
  const draft = render(run, typeof message === "string" ? { text: message } : message, source);
  if (manner.prefix) draft.text = `${manner.prefix}\n\n${draft.text}`;
  if (jsonBytes(draft) > LIMITS.messageBytes) return failToSay(run, MESSAGE_TOO_LARGE, manner);
  if (!manner.asks || node.type !== "ask") return deliver(run, draft);
  for (const part of asQuestion(run, draft, node.collect)) deliver(run, part);
  // Where the node's own message is empty, the one before it is the question.
  run.state.visit.askedAt ??= run.messages.findLast(({ role }) => role === "agent")?.seq ?? 0;
}

export function say(run: Run, { message, ...manner }: { message: AuthoredMessage } & Manner): void {
  if (typeof message === "object" && "use" in message) {
    say(run, { ...manner, message: known(own(run.program.flow.messages, message.use), message.use) });
  } else if (typeof message === "object" && "tool" in message) {
    addCall(run, { ...message, by: "message" });
    doNext(run, { ...manner, do: "sayResult" });
  } else {
    send(run, message, { lookup: lookupIn(run) }, manner);
  }
}

export function sayResult(run: Run, manner: Manner): void {
  const outcome = takeOutcome(run);
  if (!outcome.ok) return failToSay(run, outcome.error, manner);
  if (typeof outcome.result === "string") return send(run, outcome.result, {}, manner);
  const parsed = v.safeParse(RichMessageSchema, outcome.result);
  if (parsed.success) return send(run, parsed.output, {}, manner);
  const message = `The tool's result is no message. ${v.summarize(parsed.issues)}`;
  failToSay(run, { code: "invalid_message", message }, manner);
}
