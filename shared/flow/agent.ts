import * as v from "valibot";
import { integer, optional, ProseSchema, reference } from "./fields.ts";
import { VoiceSchema } from "./voice.ts";

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh"] as const;

const ModelChoiceSchema = v.strictObject({
  provider: optional(
    v.string(),
    "A named provider. If unset, the default one, or for a fallback the main model's.",
  ),
  name: optional(v.string(), "The provider's name for the model."),
  temperature: optional(v.pipe(v.number(), v.minValue(0), v.maxValue(2)), "From 0 to 2."),
  maxTokens: optional(integer(1, 1_000_000), "The longest reply."),
  reasoningEffort: optional(v.picklist(REASONING_EFFORTS), "For models that reason."),
  contextTokens: optional(integer(256, 2_000_000), "How much history to send: 32,000 by default."),
});
export type ModelChoice = v.InferOutput<typeof ModelChoiceSchema>;

export const ModelSchema = v.strictObject({
  ...ModelChoiceSchema.entries,
  fallbacks: optional(v.array(ModelChoiceSchema), "Tried in order when the model fails."),
});
export type ModelSettings = v.InferOutput<typeof ModelSchema>;

export const AssistantSchema = v.strictObject({
  prompt: optional(ProseSchema, "Standing instructions, kept through the agent's stages."),
  model: optional(ModelSchema, "The model, merged field by field over the inherited one."),
  tools: optional(
    v.array(reference("tool")),
    "The tools that it may call. end_call closes the conversation.",
  ),
  knowledge: optional(v.array(reference("knowledge")), "Knowledge bases searched with each message."),
  media: optional(v.array(v.string()), "The message kinds and saved messages that it may send."),
  voice: optional(VoiceSchema, "How it speaks and listens."),
  avatar: optional(v.string(), "A picture's address, keep or none."),
});
export type Assistant = v.InferOutput<typeof AssistantSchema>;
