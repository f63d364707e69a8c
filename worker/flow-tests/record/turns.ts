import type { TestStep } from "../../../shared/flow/tests.ts";
import type { TraceEntry } from "../../../shared/trace.ts";
import { droppedEvent } from "../../engine/queue.ts";

/** One input, and all that followed from it. */
export interface Turn {
  at: number;
  /** A timer's `wait` is as the flow states it, and not yet what was left of it. */
  input: TestStep;
  entries: TraceEntry[];
}

function messageStep({ text, choice, values }: Extract<TraceEntry, { type: "message" }>): TestStep {
  return values ? { submit: values } : choice === undefined ? { say: text } : { tap: choice };
}

/** Splits a trace at its inputs. The first turn is the opening. */
export function turnsOf(trace: readonly TraceEntry[]): Turn[] {
  const turns: Turn[] = [];
  let isHeld = false;
  // A retry leaves no entry. It shows as a model call after a failure or a stop that led nowhere.
  let isStalled = false;

  function inputOf(entry: TraceEntry, next: TraceEntry | undefined): TestStep | undefined {
    switch (entry.type) {
      case "start":
        return {};
      case "message":
        return messageStep(entry);
      case "timer":
        return { wait: entry.seconds };
      case "event":
        // A page's event that no edge takes is dropped, where a test's would be kept.
        if (next?.type === "refused" && next.reason === droppedEvent(entry.name)) return undefined;
        return { event: entry.name, data: entry.data };
      case "model":
        return isStalled ? { retry: true } : undefined;
      case "status": {
        const wasHeld = isHeld;
        isHeld = entry.operator !== undefined;
        if (isHeld === wasHeld) return undefined;
        return { operator: isHeld ? "claim" : entry.status === "closed" ? "close" : "handBack" };
      }
      default:
        return undefined;
    }
  }

  for (const [index, entry] of trace.entries()) {
    const input = inputOf(entry, trace[index + 1]);
    if (input) turns.push({ at: entry.at, input, entries: [] });
    turns.at(-1)?.entries.push(entry);
    if (entry.workflow !== undefined) continue;
    if ((input && entry.type !== "event") || entry.type === "edge") isStalled = false;
    if (entry.type === "error" || (entry.type === "model" && entry.finish === "stopped")) isStalled = true;
  }
  return turns;
}
