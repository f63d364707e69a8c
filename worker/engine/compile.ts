import type { Assistant } from "../../shared/flow/agent.ts";
import { type Edge, type Trigger, triggerOf } from "../../shared/flow/edge.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import type { FlowNode, WorkflowNode } from "../../shared/flow/node.ts";
import type { Tool } from "../../shared/flow/tool.ts";
import type { Variable } from "../../shared/flow/variable.ts";
import { own, stringsIn } from "../../shared/json.ts";
import { urlsIn } from "./messages/media.ts";

export type Exit = Edge & {
  trigger: Trigger;
  /** Its place in the node's list. A jump by the target's own `when` has none. */
  index?: number;
};

export type Node<N = FlowNode | WorkflowNode> = N & { id: string; exits: Exit[] };
export type Graph = ReadonlyMap<string, Node>;

export interface Program {
  flow: Flow;
  nodes: Graph;
  workflows: ReadonlyMap<string, Graph>;
  tools: ReadonlyMap<string, Tool>;
  variables: ReadonlyMap<string, Variable>;
  optionalVariables: ReadonlySet<string>;
  memoryVariables: readonly string[];
  /** The variables that a visitor or a model may write. */
  collectedVariables: readonly string[];
  /** One exit for each node that has a `when` of its own. */
  jumps: readonly Exit[];
  /** The addresses that the author wrote, which the model may show as media. */
  urls: ReadonlySet<string>;
  /** Holds what is derived on first use, so that a turn's cost does not grow with the flow. */
  derived: Map<string, unknown>;
}

function compileGraph(nodes: Record<string, FlowNode | WorkflowNode>): Graph {
  return new Map(
    Object.entries(nodes).map(([id, node]) => {
      const edges = ("edges" in node && node.edges) || [];
      const exits = edges.map((edge, index) => ({ ...edge, trigger: triggerOf(edge), index }));
      return [id, { ...node, id, exits }];
    }),
  );
}

/** Indexes a flow that has passed the checker. */
export function collectOf(node: Flow["nodes"][string] | Node): string[] {
  return ("collect" in node && node.collect) || [];
}

export function compile(flow: Flow): Program {
  const tools = Object.entries(flow.tools ?? {});
  const variables = Object.entries(flow.variables ?? {});
  const namesOf = (test: (variable: Variable) => boolean) =>
    variables.filter(([, variable]) => test(variable)).map(([name]) => name);
  return {
    flow,
    nodes: compileGraph(flow.nodes),
    workflows: new Map(
      tools.flatMap(([name, tool]) => (tool.type === "workflow" ? [[name, compileGraph(tool.nodes)]] : [])),
    ),
    tools: new Map(tools.map(([name, tool]) => [name, withQuery(tool)])),
    variables: new Map(variables),
    optionalVariables: new Set(namesOf((variable) => variable.required === false)),
    memoryVariables: namesOf((variable) => variable.scope === "memory"),
    collectedVariables: [...new Set(Object.values(flow.nodes).flatMap(collectOf))],
    jumps: Object.entries(flow.nodes).flatMap(([to, { when, requires }]) =>
      when ? [{ to, when, requires, trigger: "when" as const }] : [],
    ),
    urls: new Set(stringsIn({ ...flow, tests: null }).flatMap(urlsIn)),
    derived: new Map(),
  };
}

function withQuery(tool: Tool): Tool {
  if (tool.type !== "knowledge") return tool;
  return {
    ...tool,
    parameters: { query: { type: "text", description: "What to look up" }, ...tool.parameters },
  };
}

export function derive<T>(program: Program, key: string, make: () => T): T {
  if (!program.derived.has(key)) program.derived.set(key, make());
  return program.derived.get(key) as T;
}

/** For names that the checker has vouched for. */
export function known<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new Error(`The flow has no "${name}".`);
  return value;
}

function withoutUnset<T extends object>(settings: T | undefined): Partial<T> {
  return Object.fromEntries(
    Object.entries(settings ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}

/** The settings in force on a node: the flow's, under the active agent's assistant, the agent's and the stage's. */
export function settingsAt(program: Program, nodeId: string, agentId: string | undefined): Assistant {
  const agent = agentId === undefined ? undefined : program.nodes.get(agentId);
  const node = program.nodes.get(nodeId);
  const { model, knowledge, voice, avatar, assistants } = program.flow;
  const layers: (Assistant | undefined)[] = [{ model, knowledge, voice, avatar }];
  if (agent?.type === "agent") layers.push(own(assistants, agent.assistant ?? ""), agent);
  if (node?.type === "conversation") layers.push(node);
  if (node && "channels" in node) layers.push({ voice: node.channels?.voice });
  return layers.reduce<Assistant>(
    (below, layer = {}) => ({
      prompt: layer.prompt ?? below.prompt,
      tools: layer.tools ?? below.tools,
      knowledge: layer.knowledge ?? below.knowledge,
      media: layer.media ?? below.media,
      avatar: layer.avatar ?? below.avatar,
      model: { ...below.model, ...withoutUnset(layer.model) },
      voice: { ...below.voice, ...withoutUnset(layer.voice) },
    }),
    {},
  );
}
