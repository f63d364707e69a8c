import * as v from "valibot";
import { JsonObjectSchema, JsonSchema } from "./json.ts";

export const FailureSchema = v.object({
  code: v.string(),
  /** The HTTP status, where there was one. */
  status: v.optional(v.number()),
  message: v.string(),
});
/** For developers and models. A visitor never sees one. */
export type Failure = v.InferOutput<typeof FailureSchema>;

const UsageSchema = v.object({
  input: v.number(),
  output: v.number(),
  cached: v.optional(v.number()),
});
export type Usage = v.InferOutput<typeof UsageSchema>;

const text = v.optional(v.string());
const number = v.optional(v.number());
const error = v.optional(FailureSchema);

const speechCall = {
  kind: v.picklist(["stt", "tts"]),
  model: text,
  ms: v.number(),
  /** The sentence that was spoken, or the words that were recognised. */
  text: v.string(),
  error,
};
export type SpeechCall = v.InferOutput<v.ObjectSchema<typeof speechCall, undefined>>;

function entry<const T extends string, const E extends v.ObjectEntries>(type: T, entries: E) {
  return v.object({
    type: v.literal(type),
    at: v.number(),
    /** The number of visitor messages taken so far: 0 is the opening. */
    turn: v.number(),
    node: v.string(),
    /** Set when `node` is a node of this workflow tool. */
    workflow: text,
    ...entries,
  });
}

export const TraceEntrySchema = v.variant("type", [
  entry("start", { variables: JsonObjectSchema }),
  entry("message", { id: v.string(), text: v.string(), choice: text, values: v.optional(JsonObjectSchema) }),
  entry("event", { name: v.string(), data: v.optional(JsonObjectSchema) }),
  entry("timer", { timer: v.picklist(["silence", "timeout"]), seconds: v.number() }),
  entry("enter", {}),
  /** `index` is the edge's place in the node's list; a jump by a node's own `when` has none. */
  entry("edge", { to: v.string(), index: number, trigger: v.string(), name: text, why: text }),
  entry("set", { name: v.string(), value: JsonSchema }),
  entry("model", {
    model: text,
    attempts: v.number(),
    ms: v.number(),
    firstWordMs: number,
    usage: v.optional(UsageSchema),
    finish: text,
    text: v.string(),
    calls: v.array(v.object({ name: v.string(), arguments: v.string() })),
    documents: v.optional(v.array(v.string())),
    /** The whole request, in preview conversations only. */
    prompt: v.optional(JsonSchema),
    error,
  }),
  entry("tool", {
    tool: v.string(),
    by: v.picklist(["agent", "node", "hook", "message"]),
    params: JsonObjectSchema,
    request: v.optional(JsonSchema),
    result: v.optional(JsonSchema),
    ms: v.number(),
    error,
  }),
  entry("speech", speechCall),
  /** The visitor cut a spoken message off after these words. */
  entry("interrupted", { message: v.string(), heard: v.string() }),
  /** Something was passed over, such as a bad value or an edge whose `requires` is unmet. */
  entry("refused", { reason: v.string() }),
  entry("error", { error: FailureSchema }),
  entry("status", { status: v.string(), operator: text }),
  entry("rating", { message: v.string(), value: v.number(), previous: v.number() }),
]);
export type TraceEntry = v.InferOutput<typeof TraceEntrySchema>;
