import { holds, isFilled } from "../../shared/conditions.ts";
import { BACK, type Trigger } from "../../shared/flow/edge.ts";
import { own } from "../../shared/json.ts";
import { fold } from "../../shared/values/typed.ts";
import { hookTasks } from "./agent/hooks.ts";
import type { Exit } from "./compile.ts";
import { fail, runAway } from "./failure.ts";
import { currentNode, isMain, type Run, type Scene, trace } from "./run.ts";
import { lookupIn } from "./scope.ts";
import type { PostedEvent, Task, VisitorMessage } from "./state.ts";
import { pick, readVariable, unfilled } from "./variables.ts";

const MAX_HOPS = 50;
const MAX_BACK_STACK = 50;

/** The first edge of this trigger that applies and whose `requires` is met. */
export function findEdge(scene: Scene, trigger: Trigger, applies: (edge: Exit) => boolean = () => true) {
  return currentNode(scene).exits.find(
    (edge) => edge.trigger === trigger && applies(edge) && unfilled(scene, edge.requires).length === 0,
  );
}

export function ifEdge(scene: Scene): Exit | undefined {
  const lookup = lookupIn(scene);
  return findEdge(scene, "if", (edge) => edge.if !== undefined && holds(edge.if, lookup));
}

export function choiceEdge(scene: Scene, { choice, text, values }: VisitorMessage): Exit | undefined {
  if (values) return undefined;
  if (choice !== undefined) return findEdge(scene, "choice", (edge) => edge.choice === choice);
  const typed = fold(text);
  return findEdge(scene, "choice", (edge) => fold(edge.choice ?? "") === typed);
}

/** The event's own data may be what meets the edge's `requires`. */
export function eventEdge(scene: Scene, { name, data = {} }: PostedEvent): Exit | undefined {
  if (scene.state.operator !== undefined) return undefined;
  return currentNode(scene).exits.find((edge) => {
    if (edge.event !== name) return false;
    const brought = pick(data, edge.accepts ?? []);
    return unfilled(scene, edge.requires).every((missing) => {
      const reading = readVariable(scene, missing, own(brought, missing) ?? null, "program");
      return reading.ok && isFilled(reading.value);
    });
  });
}

/** Leaves the node: the edge's reply, the hooks, then the target. */
export function take(run: Run, edge: Exit, { hooksRan = false } = {}): void {
  const { state, thread } = run;
  if (++thread.hops > MAX_HOPS) return runAway(run, `${MAX_HOPS} edges were taken with no outside input.`);

  const { to, index, trigger, name } = edge;
  const why = edge.when ?? edge.choice ?? edge.tool ?? edge.event ?? (edge.if && JSON.stringify(edge.if));
  trace(run, { type: "edge", to, index, trigger, name, why });

  const jumped = trigger === "when" && index === undefined;
  const target: Task = to === BACK ? { do: "back" } : { do: "enter", node: to, jumped };
  thread.agenda = [target];
  if (!isMain(run)) return;

  if (edge.say !== undefined) {
    thread.agenda.unshift({ do: "say", message: edge.say, skipsFailure: trigger === "error" });
  }
  if (!hooksRan) thread.agenda.splice(-1, 0, ...hookTasks(run));
  if (trigger === "when") {
    state.turn.entered.push(to);
    state.turn.answered = false;
  }
  if (state.waiting) state.offer = [];
  state.waiting = false;
  state.timers = {};
  state.turn.held = [];
  state.turn.canRetry = undefined;
}

export function pushLastWaited({ state }: Run): void {
  if (state.lastWaited) state.backStack = [...state.backStack, state.lastWaited].slice(-MAX_BACK_STACK);
}

export function takeBack(run: Run, trigger: Trigger = "default"): void {
  take(run, { to: BACK, trigger });
}

export function hasWayOn(scene: Scene): boolean {
  return currentNode(scene).exits.some((edge) => edge.trigger !== "error");
}

/** Moves on from a node whose work is done. */
export function moveOn(run: Run): void {
  const edge = ifEdge(run) ?? findEdge(run, "default");
  if (edge) return take(run, edge);
  const node = currentNode(run);
  // The edges of a node that waited are ways out for its visitor, not for its finished work.
  const isDecision = node.exits.some(({ trigger }) => trigger === "if" || trigger === "default");
  if (isDecision) return fail(run, { code: "dead_end", message: `No edge of "${node.id}" applies.` });
  if (!isMain(run)) run.thread.outcome = { ok: true, result: null };
  else if (run.state.visit.jumped) takeBack(run);
  else run.thread.agenda = [{ do: "close" }];
}
