import { compact } from "../compact.ts";
import { byId, type Draft, type Header } from "../draft.ts";
import { ImportError } from "../error.ts";
import type { Source } from "../source.ts";
import { importNodes } from "./nodes.ts";
import { readModel, readText, type Scope } from "./scope.ts";
import { isSecretDefault } from "./tools.ts";

/** The dashboard exports an agent with its flow inside. The API gives the flow alone. */
const flowIn = (root: Source) =>
  [root.at("conversationFlow"), root.at("conversation_flow")].find((each) => each.exists) ?? root;

export function isRetell(root: Source): boolean {
  const flow = flowIn(root);
  return ["start_node_id", "conversation_flow_id", "start_speaker", "response_engine"].some(
    (key) => flow.at(key).exists,
  );
}

export function importRetell(draft: Draft, root: Source): Header {
  const flow = flowIn(root);
  const nodes = byId(flow.at("nodes"));
  if (nodes.size === 0) throw new ImportError("This Retell agent has no conversation flow with nodes in it.");
  const startKey = flow.at("start_node_id").text() ?? "";
  if (!nodes.has(startKey)) throw new ImportError("start_node_id names none of the flow's nodes.");
  for (const key of nodes.keys()) draft.nodeIds.of(key);

  const idOf = (key: string) => draft.nodeIds.of(key);
  const scope: Scope = {
    draft,
    flow,
    agent: root,
    nodes,
    idOf,
    components: [],
    toolNames: new Map(),
    credentialVariables: new Set(),
  };
  importNodes(scope);
  for (const [name, member] of flow.at("default_dynamic_variables").entries()) {
    if (typeof member.peek !== "string" || isSecretDefault(scope, name, member.peek)) continue;
    draft.variables.use(name, { default: member.text() });
  }

  const start = idOf(startKey);
  const speaker = flow.at("start_speaker").oneOf("agent", "user");
  if (speaker === "user" && !draft.listenFirst(start)) {
    draft.note(
      flow.at("start_speaker"),
      "the flow speaks first, since its start node can't wait for the visitor.",
    );
  }
  return {
    name: root.at("agent_name").text() ?? flow.at("conversation_flow_id").text() ?? "Imported from Retell",
    start,
    prompt: readText(scope, flow.at("global_prompt")),
    model: compact({ ...readModel(flow), temperature: flow.at("model_temperature").number(0, 2) }),
    knowledge: draft.knowledge(flow.at("knowledge_base_ids").texts()),
    timezone: draft.timezone(root.at("timezone")),
    language: root
      .at("language")
      .read((tag): tag is string => typeof tag === "string" && /^[a-z]{2}(?:-[A-Z]{2})?$/.test(tag)),
  };
}
