import type { TestStep } from "../../shared/flow/tests.ts";
import { fold } from "../../shared/values/typed.ts";
import { openOffer } from "../engine/accept.ts";
import type { Event } from "../engine/events.ts";
import type { State } from "../engine/state.ts";
import { quote } from "./match.ts";

/** The event that a step sends, or the reason why nobody could send it. */
export function eventOf(
  { say, tap, submit, event, data, operator, retry }: TestStep,
  state: State,
): Event | string {
  if (event !== undefined) return { type: "event", name: event, data, keep: true };
  if (operator !== undefined)
    return { type: "operator", command: { action: operator, operator: "Operator" } };
  if (retry) return { type: "retry" };

  const message = { type: "message", id: `visitor_${state.seq}` } as const;
  if (tap === undefined) return { ...message, text: say, values: submit };
  const choices = openOffer(state).flatMap((offer) => offer.choices);
  const chosen =
    choices.find(({ value }) => value === tap) ?? choices.find(({ label }) => fold(label) === fold(tap));
  if (chosen) return { ...message, choice: chosen.value };
  return `There is no button ${quote(tap)}. On offer: ${quote(choices.map(({ label }) => label))}.`;
}
