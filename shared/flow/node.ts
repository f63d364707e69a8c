import * as v from "valibot";
import { JsonObjectSchema, JsonSchema } from "../json.ts";
import { AssistantSchema } from "./agent.ts";
import { ConditionSchema } from "./condition.ts";
import { EdgeSchema, RequiresSchema } from "./edge.ts";
import { integer, optional, ProseSchema, reference, required, SecondsSchema } from "./fields.ts";
import { ArgsSchema, MessageSchema } from "./message.ts";
import { TurnTakingSchema, VoiceSchema } from "./voice.ts";

const placed = {
  title: optional(v.string(), "Its name in the editor."),
  position: optional(v.strictObject({ x: v.number(), y: v.number() }), "Its place on the canvas."),
};
const reachable = {
  ...placed,
  when: optional(v.string(), "Makes it reachable from anywhere, when these words apply."),
  requires: RequiresSchema,
};
const edges = optional(v.array(EdgeSchema), "The ways out.");

const waiting = {
  silence: optional(
    v.strictObject({
      seconds: required(SecondsSchema, "How long to wait."),
      max: optional(integer(0, 100), "The most replays: 3 by default."),
    }),
    "Prompts again when the visitor stays silent.",
  ),
  channels: optional(
    v.strictObject({
      voice: optional(
        v.strictObject({ ...TurnTakingSchema.entries, waitSeconds: VoiceSchema.entries.waitSeconds }),
        "Turn-taking on this node.",
      ),
    }),
    "Settings for one channel.",
  ),
};

export const StoreInSchema = optional(reference("variable"), "The variable that gets the result.");

const toolUse = {
  tool: required(reference("tool"), "The tool to run."),
  args: ArgsSchema,
  storeIn: StoreInSchema,
};

const HookSchema = v.strictObject({
  ...toolUse,
  if: optional(ConditionSchema, "Runs only when this holds."),
  once: optional(v.boolean(), "Never runs again in a conversation after it has succeeded."),
});
export type Hook = v.InferOutput<typeof HookSchema>;

const stage = {
  instructions: required(ProseSchema, "What to do at this stage."),
  goal: optional(v.pipe(v.string(), v.maxLength(500)), "What completes this stage."),
  collect: optional(v.array(reference("variable")), "The variables that the model may write."),
  examples: optional(
    v.record(v.string(), v.union([ProseSchema, v.array(ProseSchema)])),
    "Example replies for each language.",
  ),
  firstResponse: optional(MessageSchema, "Sent as written, the first time that this node speaks."),
  opener: optional(ProseSchema, "Guidance for the model's own first message."),
  listenFirst: optional(v.boolean(), "On arrival, say nothing until the visitor writes."),
  history: optional(
    v.union([v.boolean(), integer(0, 10_000)]),
    "False for the current message alone, or the number of earlier messages.",
  ),
  rules: optional(v.boolean(), "Whether the flow's rules apply here."),
  silentExit: optional(v.boolean(), "Drops what the model writes on the turn it exits."),
  forceTool: optional(reference("tool"), "Called on arrival, once a visit."),
  maxIterations: optional(integer(1, 12), "The most model calls in a turn: 5 by default."),
  hooks: optional(v.array(HookSchema), "Tools that run after every turn."),
};

const SaySchema = v.strictObject({
  type: v.literal("say"),
  message: required(MessageSchema, "What to send."),
  wait: optional(v.boolean(), "Waits for the visitor afterwards."),
  ...reachable,
  ...waiting,
  edges,
});

const AskSchema = v.strictObject({
  type: v.literal("ask"),
  message: required(MessageSchema, "The question."),
  collect: required(
    v.pipe(v.array(reference("variable")), v.minLength(1)),
    "One variable for the composer, or several for a form.",
  ),
  retryMessage: optional(MessageSchema, "Sent after the reason for a bad value."),
  maxAttempts: optional(integer(1, 100), "Tries before the error edge: 3 by default."),
  ...reachable,
  ...waiting,
  edges,
});

const AgentSchema = v.strictObject({
  type: v.literal("agent"),
  ...stage,
  assistant: optional(reference("assistant"), "Saved settings to start from."),
  ...AssistantSchema.entries,
  ...reachable,
  ...waiting,
  edges,
});

const ConversationSchema = v.strictObject({
  type: v.literal("conversation"),
  ...stage,
  ...v.pick(AssistantSchema, ["model", "tools", "knowledge"]).entries,
  ...reachable,
  ...waiting,
  edges,
});

const logic = {
  type: v.literal("logic"),
  set: optional(JsonObjectSchema, 'Maps a variable to a value, a template, null or { "add": n }.'),
};
const tool = { type: v.literal("tool"), ...toolUse };

const TransferSchema = v.strictObject({
  type: v.literal("transfer"),
  message: optional(MessageSchema, "Sent before handing over."),
  phone: optional(v.string(), "A number to call, in place of the inbox."),
  directory: optional(v.record(v.string(), v.string()), "Numbers by name."),
  ...reachable,
  ...waiting,
  edges,
});

const EndSchema = v.strictObject({
  type: v.literal("end"),
  message: optional(MessageSchema, "A scripted goodbye."),
  instructions: optional(ProseSchema, "Guidance for the model's goodbye."),
  ...reachable,
});

export const NodeSchema = v.variant("type", [
  SaySchema,
  AskSchema,
  AgentSchema,
  ConversationSchema,
  v.strictObject({ ...logic, ...reachable, edges }),
  v.strictObject({ ...tool, ...reachable, edges }),
  TransferSchema,
  EndSchema,
]);
export type FlowNode = v.InferOutput<typeof NodeSchema>;
export type NodeType = FlowNode["type"];
export type NodeOf<T extends NodeType> = Extract<FlowNode, { type: T }>;
export type StageNode = NodeOf<"agent" | "conversation">;

export const WorkflowNodeSchema = v.variant("type", [
  v.strictObject({ ...logic, ...placed, edges }),
  v.strictObject({ ...tool, ...placed, edges }),
  v.strictObject({
    type: v.literal("end"),
    result: optional(JsonSchema, "What the workflow returns: values or templates."),
    ...placed,
  }),
]);
export type WorkflowNode = v.InferOutput<typeof WorkflowNodeSchema>;
