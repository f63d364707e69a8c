import type { CompletionUsage } from "openai/resources/completions";
import type { Json, JsonObject } from "../../../shared/json.ts";
import type { Completion } from "../../engine/model.ts";
import { providerError } from "../failure.ts";
import type { Reply } from "../reply.ts";
import { type CallDelta, callJoiner } from "./calls.ts";

/** Looser than the SDK's type, as compatible servers are. */
interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: Json }[] | null;
  usage?: Partial<CompletionUsage> | null;
  error?: Json;
  object?: string;
}

interface Delta {
  content?: string | number | { type: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  extra_content?: JsonObject | null;
}

export function chatReader(reply: Reply): (data: string) => boolean {
  const joinCall = callJoiner(reply);

  return (data) => {
    if (data.startsWith("[DONE]")) {
      reply.finish ??= "stop";
      return true;
    }
    const chunk = JSON.parse(data) as Chunk;
    const choice = chunk.choices?.[0];
    if (chunk.error || choice?.error) throw providerError(chunk.error ?? choice?.error);
    if (chunk.object === "error") throw providerError(chunk);
    const { usage } = chunk;
    if (usage)
      reply.setUsage(
        usage.prompt_tokens,
        usage.completion_tokens,
        usage.prompt_tokens_details?.cached_tokens,
      );
    if (!choice) return false;

    // A server that doesn't stream sends the whole message in the same shape.
    const delta = choice.delta ?? choice.message;
    if (delta) {
      readText(reply, delta);
      if (delta.tool_calls) for (const piece of delta.tool_calls) joinCall(piece);
      if (delta.reasoning_content) keepReasoning(reply, delta.reasoning_content);
      if (delta.reasoning_details) for (const detail of delta.reasoning_details) keepDetail(reply, detail);
      if (delta.extra_content) keepSignature(reply, delta.extra_content);
    }
    if (choice.finish_reason) reply.finish = finishOf(choice.finish_reason);
    return false;
  };
}

function readText(reply: Reply, { content, refusal }: Delta): void {
  if (typeof content === "string") reply.addText(content);
  // Workers AI sends a token of digits as a number.
  else if (typeof content === "number") reply.addText(String(content));
  // Mistral sends a list, with its reasoning as parts of another type.
  else if (content) for (const part of content) if (part.type === "text") reply.addText(part.text ?? "");
  if (refusal) {
    reply.isRefusal = true;
    reply.addText(refusal);
  }
}

/** DeepSeek and Kimi refuse a call that comes back without the reasoning behind it. */
function keepReasoning(reply: Reply, text: string): void {
  if (!reply.keepsReasoning(text.length)) return;
  const earlier = reply.fields.reasoning_content;
  reply.fields.reasoning_content = typeof earlier === "string" ? earlier + text : text;
}

/** OpenRouter streams a reasoning block in pieces, and wants it back whole, with its signature. */
function keepDetail(reply: Reply, detail: JsonObject): void {
  const field = detail.type === "reasoning.summary" ? "summary" : "text";
  const details = (reply.fields.reasoning_details ?? []) as JsonObject[];
  const last = details.at(-1);
  const [earlier, added] = [last?.[field], detail[field] ?? ""];
  const isSameBlock = last && last.type === detail.type && last.index === detail.index && !last.signature;
  if (isSameBlock && typeof earlier === "string" && typeof added === "string") {
    if (reply.keepsReasoning(added.length)) Object.assign(last, detail, { [field]: earlier + added });
  } else if (reply.keepsReasoning(JSON.stringify(detail).length)) {
    details.push(detail);
    reply.fields.reasoning_details = details;
  }
}

/** Gemini signs the text before a call as well as the call. */
function keepSignature(reply: Reply, extra: JsonObject): void {
  const written = JSON.stringify(extra);
  if (written.includes("thought_signature") && reply.keepsReasoning(written.length)) {
    reply.fields.extra_content = extra;
  }
}

function finishOf(reason: string): Completion["finish"] {
  if (/length|max_tokens/i.test(reason)) return "length";
  if (/content_filter|refusal|safety/i.test(reason)) return "refusal";
  if (/error|abort|malformed|insufficient_system_resource/i.test(reason)) {
    throw providerError(`The provider broke off the reply, with the reason "${reason}".`);
  }
  return "stop";
}
