import { isFilled } from "../../shared/conditions.ts";
import { type JsonObject, own } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Refusal } from "../../shared/protocol.ts";
import { asText } from "../../shared/templates.ts";
import { eventEdge } from "./edges.ts";
import type { EventOf } from "./events.ts";
import { append } from "./messages/send.ts";
import type { Run } from "./run.ts";
import { jsonBytes } from "./size.ts";
import type { Form, Offer, State, VisitorMessage } from "./state.ts";
import { pick } from "./variables.ts";
import { asTyped } from "./voice/words.ts";

export const CLOSED: Refusal = { code: "conversation_closed", message: "This conversation has ended." };
const NOT_ON_OFFER: Refusal = { code: "not_on_offer", message: "That choice or form is no longer on offer." };
const QUEUE_FULL: Refusal = {
  code: "queue_full",
  message: `${LIMITS.queuedInputs} messages and events are already waiting. Try again shortly.`,
};

/** A message that waits in the queue has used up the offer, so a double tap makes one turn. */
export function openOffer({ offer, queue, status }: State): Offer[] {
  return status === "open" && queue.every((input) => input.type !== "message") ? offer : [];
}

export function checkText(run: Run, text: string): Refusal | undefined {
  if (text.trim() === "") return { code: "invalid_message", message: "The message is empty." };
  // An emoji is one character to the visitor, and two units here.
  if (text.length <= run.messageLength || Array.from(text).length <= run.messageLength) return undefined;
  return { code: "message_too_long", message: `A message holds ${run.messageLength} characters at most.` };
}

function formText({ fields }: Form, values: JsonObject): string {
  const lines = fields.flatMap(({ name, label }) => {
    const value = own(values, name) ?? null;
    return isFilled(value) ? [`${label}: ${asText(value)}`] : [];
  });
  return lines.join("\n") || "—";
}

type Answer = Pick<VisitorMessage, "text" | "choice" | "values" | "offer">;

function readAnswer(
  run: Run,
  { text, choice, values, replyTo, spoken }: EventOf<"message">,
): Answer | Refusal {
  if ([text, choice, values].filter((part) => part !== undefined).length !== 1) {
    return { code: "invalid_message", message: "Send exactly one of text, choice and values." };
  }
  if (text !== undefined)
    return checkText(run, text) ?? { text: (spoken ? asTyped(run, text) : text).trim().toWellFormed() };

  for (const { message, choices, form } of openOffer(run.state).toReversed()) {
    if (replyTo !== undefined && replyTo !== message) continue;
    const chosen = choices.find(({ value }) => value === choice);
    if (chosen) return { text: chosen.label, choice, offer: message };
    if (!values || !form) continue;
    const known = pick(
      values,
      form.fields.map(({ name }) => name),
    );
    const summary = formText(form, known);
    return checkText(run, summary) ?? { text: summary, values: known, offer: message };
  }
  return NOT_ON_OFFER;
}

/** Puts a visitor's message in the transcript and the queue. Storing that is its acknowledgement. */
export function acceptMessage(run: Run, event: EventOf<"message">): Refusal | undefined {
  const { state } = run;
  if (state.status === "closed") return CLOSED;
  if (state.queue.length >= LIMITS.queuedInputs) return QUEUE_FULL;
  if (/^(agent|operator)_\d+$/.test(event.id)) {
    return { code: "invalid_message", message: "Ids of that form are the server's own." };
  }
  const answer = readAnswer(run, event);
  if ("code" in answer) return answer;
  const { id, seq } = append(run, "visitor", { id: event.id, text: answer.text });
  state.queue.push({
    type: "message",
    id,
    seq,
    at: run.now,
    seen: Math.min(event.seen ?? seq, seq),
    ...answer,
  });
  return undefined;
}

export function acceptEvent(run: Run, { name, data, keep }: EventOf<"event">): Refusal | undefined {
  const { state } = run;
  if (state.status === "closed") return CLOSED;
  if (state.queue.length >= LIMITS.queuedInputs) return QUEUE_FULL;
  if (jsonBytes(data ?? {}) > LIMITS.eventBytes) {
    return { code: "too_large", message: `An event's data holds ${LIMITS.eventBytes} bytes at most.` };
  }
  const unclaimed =
    state.facts.keptEvents.length + state.queue.filter((input) => input.type === "event").length;
  const event = { type: "event", at: run.now, name, data, keep } as const;
  const isAwaited = state.waiting && eventEdge(run, event);
  if (keep && unclaimed >= LIMITS.keptEvents && !isAwaited) {
    return {
      code: "queue_full",
      message: `${LIMITS.keptEvents} events already wait for an edge to take them.`,
    };
  }
  state.queue.push(event);
  return undefined;
}
