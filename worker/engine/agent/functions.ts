import { BACK } from "../../../shared/flow/edge.ts";
import { END_CALL } from "../../../shared/flow/tool.ts";
import { needsArgument, type Parameter } from "../../../shared/flow/variable.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { collectOf, derive, type Exit, known, type Node, type Program, settingsAt } from "../compile.ts";
import type { ModelFunction } from "../model.ts";
import { currentNode, isStage, type Scene } from "../run.ts";
import { richMessageFunction, SEND_MESSAGE } from "./rich.ts";

export type Meaning =
  | { kind: "tool" }
  | { kind: "exit"; edge: Exit; condition: string }
  | { kind: "remember" }
  | { kind: "message"; media: readonly string[] }
  | { kind: "endCall" };

export type Offered = ModelFunction & Meaning;

/** The argument with which the model names an entry of a transfer's directory. */
export const CALLEE = "transfer_to";

const COMPLETE_GOAL = "complete_goal";
const GO_BACK = "go_back";
const REMEMBER = "remember";
const OWN_NAMES = [END_CALL, COMPLETE_GOAL, GO_BACK, REMEMBER, SEND_MESSAGE];

const JSON_TYPES = { text: "string", number: "number", boolean: "boolean", list: "array", object: "object" };
const FORMAT_HINTS = {
  email: "an e-mail address",
  phone: "a phone number",
  date: "YYYY-MM-DD",
  url: "a URL",
  digits: "digits only",
};

function schemaOf({ type, description, format, options, min, max, items = "text" }: Parameter): JsonObject {
  const words = [description, format && `(${FORMAT_HINTS[format]})`].filter(Boolean).join(" ");
  const allowed = options && { enum: options };
  return {
    type: JSON_TYPES[type],
    ...(words && { description: words }),
    ...(type === "list"
      ? { items: options ? { type: "string", enum: options.map(String) } : { type: JSON_TYPES[items] } }
      : allowed),
    ...(type === "number" && min !== undefined && { minimum: min }),
    ...(type === "number" && max !== undefined && { maximum: max }),
  };
}

function parametersOf(parameters: [string, Parameter][], required: string[] = []): JsonObject {
  const properties = Object.fromEntries(parameters.map(([name, parameter]) => [name, schemaOf(parameter)]));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

function toolFunction(program: Program, name: string): Offered {
  if (name === END_CALL) {
    const description = "Close the conversation once it is over. Say goodbye in the same reply.";
    return { kind: "endCall", name, description, parameters: parametersOf([]) };
  }
  const { description = "", parameters = {} } = known(program.tools.get(name), name);
  const entries = Object.entries(parameters);
  const names = entries.filter(([, each]) => needsArgument(each)).map(([key]) => key);
  return { kind: "tool", name, description, parameters: parametersOf(entries, names) };
}

/**
 * The target's own id where that will do. With a prefix in common, the exits together outweigh the
 * function that replies, and a small model starts on one before it knows whether any fits.
 */
function nameAfter(target: string, reserved: ReadonlySet<string | undefined>): string {
  if (target === BACK) return GO_BACK;
  return /^[a-z][\w-]{0,59}$/i.test(target) && !reserved.has(target) ? target : prefixedName(target);
}

const prefixedName = (target: string) => `go_to_${target.replace(/[^\w-]+/g, "_")}`.slice(0, 60);

/** What a node's exits have in common. */
interface Exits {
  collected: [string, Parameter][];
  goal: string | undefined;
  reserved: ReadonlySet<string | undefined>;
}

function exitFunction(program: Program, edge: Exit, { collected, goal, reserved }: Exits): Offered {
  const target = program.nodes.get(edge.to);
  const names = Object.keys((target?.type === "transfer" && target.directory) || {});
  const callee: [string, Parameter][] =
    names.length > 0
      ? [[CALLEE, { type: "text", description: "Whom the visitor asked for", options: names }]]
      : [];
  const needs = edge.requires?.length ? ` Needs: ${edge.requires.join(", ")}.` : "";
  const parameters = parametersOf([...collected, ...callee]);
  const given = edge.requires?.length ? `, and you know ${edge.requires.join(", ")}` : "";
  const condition = (edge.when?.replace(/\.$/, "") ?? "The goal of this step is complete") + given;
  if (edge.when === undefined) {
    const description = `Call this when the goal of this step is complete${goal ? `: ${goal}` : "."}${needs}`;
    return { kind: "exit", edge, condition, name: COMPLETE_GOAL, description, parameters };
  }
  return {
    kind: "exit",
    edge,
    condition,
    name: edge.name ?? nameAfter(edge.to, reserved),
    description: `Call this when: ${edge.when}${needs}`,
    parameters,
  };
}

function buildFunctions(program: Program, node: Node, agent: string | undefined): Offered[] {
  const collected = collectOf(node).map((name): [string, Parameter] => [
    name,
    known(program.variables.get(name), name),
  ]);
  const own = node.exits.filter(
    ({ trigger }) => trigger === "when" || (trigger === "default" && isStage(node)),
  );
  const exits = [...own, ...program.jumps.filter(({ to }) => to !== node.id)];
  const reserved = new Set([...OWN_NAMES, ...program.tools.keys(), ...exits.map(({ name }) => name)]);
  const goal = "goal" in node ? node.goal : undefined;
  const functions = exits.map((edge) => exitFunction(program, edge, { collected, goal, reserved }));

  if (isStage(node)) {
    const { tools = [], media } = settingsAt(program, node.id, agent);
    const names = new Set(node.forceTool === undefined ? tools : [...tools, node.forceTool]);
    // Tools come first, so that they keep their names if another function would share one.
    functions.unshift(...[...names].map((name) => toolFunction(program, name)));
    if (collected.length > 0) {
      const description = "Store values that the visitor has given. Write your reply in the same response.";
      functions.push({
        kind: "remember",
        name: REMEMBER,
        description,
        parameters: parametersOf(collected),
      });
    }
    functions.push(...richMessageFunction(program, media, collectOf(node), exits.length > 0));
  }

  const taken = new Set<string>();
  return functions.map((offered) => {
    let { name } = offered;
    for (let count = 2; taken.has(name); count++) name = `${offered.name.slice(0, 58)}_${count}`;
    taken.add(name);
    return { ...offered, name };
  });
}

/** What the model may call on the current node. The list is the same on every turn, so providers cache it. */
export function functionsAt(scene: Pick<Scene, "program" | "state" | "thread">): Offered[] {
  const { program, state } = scene;
  const node = currentNode(scene);
  if (node.type === "end") return [];
  const key = `functions of ${JSON.stringify([node.id, state.agent])}`;
  return derive(program, key, () => buildFunctions(program, node, state.agent));
}

/** Stored turns, traces and recorded tests may call an unnamed exit by its prefixed name. */
export function functionNamed(functions: readonly Offered[], name: string): Offered | undefined {
  return (
    functions.find((each) => each.name === name) ??
    functions.find((each) => each.kind === "exit" && !each.edge.name && prefixedName(each.name) === name)
  );
}

/** One visitor message enters each node by `when` at most once. */
export function isOpen({ state }: Pick<Scene, "state">, offered: Offered): boolean {
  return (
    offered.kind !== "exit" ||
    offered.edge.trigger !== "when" ||
    !state.turn.entered.includes(offered.edge.to)
  );
}
