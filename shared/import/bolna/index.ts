import { type ModelSettings, REASONING_EFFORTS } from "../../flow/agent.ts";
import { compact } from "../compact.ts";
import { byId, type Draft, type Header } from "../draft.ts";
import { ImportError } from "../error.ts";
import { asIdentifier } from "../names.ts";
import type { Source } from "../source.ts";
import { type Graph, importNode, importWelcome, readKnowledge, transferId } from "./nodes.ts";
import { asMessage, importTools } from "./tools.ts";
import { declareVariables, pathOf, readMessage, readPrompt } from "./variables.ts";

/** Finds the graph in a request to create an agent, a saved agent, or its `llm_agent` or `llm_config` alone. */
function locate(root: Source) {
  const agent = root.at("agent_config").exists ? root.at("agent_config") : root;
  const graphIn = (llmAgent: Source) =>
    [llmAgent.at("llm_config"), llmAgent].find((each) => each.at("current_node_id").exists);
  const task =
    agent
      .at("tasks")
      .items()
      .find((each) => graphIn(each.at("tools_config", "llm_agent"))) ?? agent;
  const llmAgent = task === agent ? agent : task.at("tools_config", "llm_agent");
  return { agent, task, llmAgent, config: graphIn(llmAgent) };
}

export function isBolna(root: Source): boolean {
  const { agent, config } = locate(root);
  return config !== undefined || agent.at("tasks").exists;
}

export function importBolna(draft: Draft, root: Source): Header {
  const { agent, task, llmAgent, config } = locate(root);
  if (!config) throw new ImportError("This Bolna agent is not a graph agent, so it has no nodes to import.");
  task.at("task_type").oneOf("conversation");
  llmAgent.at("agent_type").oneOf("graph_agent");
  llmAgent.at("agent_flow_type").oneOf("streaming");

  const nodes = byId(config.at("nodes"));
  const startKey = config.at("current_node_id").text() ?? "";
  const startNode = nodes.get(startKey);
  if (!startNode) throw new ImportError("current_node_id names none of the agent's nodes.");
  for (const key of nodes.keys()) draft.nodeIds.of(key);
  declareVariables(draft, config);

  const graph: Graph = {
    draft,
    nodes,
    tools: importTools(draft, task.at("tools_config", "api_tools")),
    eventVariables: eventVariables(draft, nodes),
    mayEnd: task.at("task_config", "hangup_after_LLMCall").flag() ?? false,
  };
  const welcome = asMessage(readMessage(draft, agent.at("agent_welcome_message")));
  const start = welcome ? importWelcome(graph, startKey, startNode, welcome) : draft.nodeIds.of(startKey);
  for (const [key, node] of nodes) {
    if (!welcome || node !== startNode) draft.put(draft.nodeIds.of(key), importNode(graph, key, node));
  }
  for (const [name, tool] of graph.tools) {
    if (!("transfer" in tool)) continue;
    const when = tool.nodes ? undefined : tool.transfer.when;
    draft.put(transferId(draft, name), draft.transfer({ type: "transfer", ...tool.transfer, when }));
  }
  return {
    name: agent.at("agent_name").text() ?? "Imported from Bolna",
    start,
    prompt: readPrompt(draft, config.at("agent_information")),
    model: readModel(draft, config),
    knowledge: readKnowledge(draft, config.at("rag_config")),
    timezone: draft.timezone(config.at("context_data", "recipient_data", "timezone")),
  };
}

function eventVariables(draft: Draft, nodes: Map<string, Source>): string[] {
  const paths = [...nodes.values()]
    .flatMap((node) => node.at("edges").items())
    .flatMap((edge) => edge.at("expression", "conditions").items())
    .map((condition) => condition.at("variable").peek)
    .flatMap((name) =>
      typeof name === "string" && !name.startsWith("recipient_data") ? [pathOf(draft, name)] : [],
    );
  return [...new Set(paths.map((path) => path.replace(/\..*/s, "")))].filter((root) => root !== "system");
}

function readModel(draft: Draft, config: Source): ModelSettings {
  const name = config.at("model").text();
  const written = name && config.at("provider").text();
  const provider = written && written !== "openai" ? asIdentifier(written).toLowerCase() : undefined;
  if (provider) {
    const prefix = `PROVIDER_${provider.toUpperCase()}`;
    draft.note(config.at("provider"), `set ${prefix}_API_KEY and ${prefix}_BASE_URL.`);
  }
  return compact({
    provider,
    name,
    temperature: config.at("temperature").number(0, 2),
    maxTokens: config.at("max_tokens").integer(1, 1_000_000),
    reasoningEffort: config.at("reasoning_effort").oneOf(...REASONING_EFFORTS),
  });
}
