import * as v from "valibot";
import { JsonObjectSchema, JsonSchema } from "../json.ts";
import { NodeIdSchema, optional, ProseSchema, reference, required, SlugSchema } from "./fields.ts";
import { TextSchema } from "./message.ts";
import { StoreInSchema, WorkflowNodeSchema } from "./node.ts";
import { ParameterSchema } from "./variable.ts";

export const END_CALL = "end_call";
export const RESERVED_TOOL_NAMES = ["end", "complete_goal", "remember", "handoff", END_CALL];

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const [MIN_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS] = [0.1, 120];

const common = {
  description: optional(ProseSchema, "What it does and when to call it, for the model."),
  parameters: optional(v.record(SlugSchema, ParameterSchema), "What the caller fills in."),
  storeIn: StoreInSchema,
  progress: optional(TextSchema, "What the visitor sees while it runs."),
};

export const ToolSchema = v.variant("type", [
  v.strictObject({
    type: v.literal("http"),
    method: optional(v.picklist(METHODS), "GET by default."),
    url: required(v.string(), "An http(s) address, or the path of one of this Worker's static files."),
    query: optional(JsonObjectSchema, "Query parameters."),
    headers: optional(v.record(v.string(), v.string()), "Request headers."),
    body: optional(JsonSchema, "JSON, or a form if the Content-Type header says so."),
    timeoutSeconds: optional(
      v.pipe(v.number(), v.minValue(MIN_TIMEOUT_SECONDS), v.maxValue(MAX_TIMEOUT_SECONDS)),
      "10 by default.",
    ),
    idempotent: optional(v.boolean(), "Whether a POST or PATCH is safe to send again."),
    ...common,
  }),
  v.strictObject({
    type: v.literal("code"),
    code: required(ProseSchema, "A JavaScript function body with params and vars."),
    ...common,
  }),
  v.strictObject({
    type: v.literal("workflow"),
    start: required(reference("node"), "The first node."),
    nodes: required(v.record(NodeIdSchema, WorkflowNodeSchema), "Logic, tool and end nodes."),
    ...common,
  }),
  v.strictObject({
    type: v.literal("knowledge"),
    bases: required(v.pipe(v.array(reference("knowledge")), v.minLength(1)), "The bases to search."),
    ...common,
  }),
]);
export type Tool = v.InferOutput<typeof ToolSchema>;
export type ToolOf<T extends Tool["type"]> = Extract<Tool, { type: T }>;

/** Whether sending this call a second time could do its work twice. */
export function isUnrepeatable(tool: Tool): boolean {
  return tool.type === "http" && !tool.idempotent && (tool.method === "POST" || tool.method === "PATCH");
}
