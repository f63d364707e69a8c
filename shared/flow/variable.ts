import * as v from "valibot";
import { JsonSchema } from "../json.ts";
import { integer, optional, required } from "./fields.ts";

const valueFields = {
  type: required(v.picklist(["text", "number", "boolean", "list", "object"]), "The kind of value."),
  description: optional(v.string(), "What the value is. Needed in order to collect it."),
  default: optional(JsonSchema, "The value until one is written."),
  format: optional(
    v.picklist(["email", "phone", "date", "url", "digits"]),
    "The form that text, or each item of a list, must have.",
  ),
  options: optional(v.array(v.union([v.string(), v.number()])), "The only values allowed."),
  min: optional(v.number(), "The smallest number allowed."),
  max: optional(v.number(), "The largest number allowed."),
  minLength: optional(integer(0, 1_000_000), "The fewest characters or items."),
  maxLength: optional(integer(0, 1_000_000), "The most characters or items."),
  required: optional(v.boolean(), "False lets it be left blank."),
};

export const ParameterSchema = v.strictObject({
  ...valueFields,
  items: optional(v.picklist(["text", "number", "boolean", "object"]), "The kind of each item of a list."),
});
export type Parameter = v.InferOutput<typeof ParameterSchema>;

/** Whether a call fails unless it passes this parameter. */
export const needsArgument = (spec: Parameter) => spec.required !== false && spec.default === undefined;

export const VariableSchema = v.strictObject({
  ...valueFields,
  label: optional(v.string(), "Its name in a form. The description by default."),
  scope: optional(
    v.picklist(["journey", "memory"]),
    "journey lasts for this conversation; memory follows the visitor across conversations.",
  ),
});
export type Variable = v.InferOutput<typeof VariableSchema>;

/** Roots of a path that no variable may be named after. */
export const RESERVED_ROOTS = ["user", "profile", "system", "params", "secret", "FLOW"] as const;

export const SYSTEM_VARIABLES = {
  channel: "text",
  language: "text",
  date: "text",
  time: "text",
  hour: "number",
  minute: "number",
  weekday: "number",
  node_turns: "number",
  total_turns: "number",
  silence_repeats: "number",
  last_message: "text",
  last_event: "text",
  last_error: "object",
  conversation_id: "text",
  page_url: "text",
  model_ready: "boolean",
} as const satisfies Record<string, Variable["type"]>;
export type SystemVariable = keyof typeof SYSTEM_VARIABLES;
