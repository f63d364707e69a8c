import { CONTINUE, type FunctionCall, type ModelMessage } from "../engine/model.ts";
import { isJson } from "./json.ts";
import type { Target } from "./targets.ts";

type AssistantMessage = Extract<ModelMessage, { role: "assistant" }>;
type MessageWithCalls = AssistantMessage & Required<Pick<AssistantMessage, "calls">>;

/** OpenAI refuses a longer call id, and other providers make them. */
const OPENAI_ID_CHARACTERS = 40;

/**
 * Anthropic and Gemini refuse a request with no message. One that ends with the assistant's words is
 * refused too, or taken as the start of a reply to complete.
 */
const CUE: ModelMessage = { role: "user", text: CONTINUE };

/** The messages in a form that every provider takes, whichever of them wrote the earlier ones. */
export function sendableMessages(messages: ModelMessage[], target: Target): ModelMessage[] {
  const ids = new Set<string>();
  const longestId = target.provider.isOpenAi ? OPENAI_ID_CHARACTERS : Infinity;
  const repair = <Call extends FunctionCall>(call: Call): Call => {
    let id = call.id;
    // Counted, not random, so that the provider's prompt cache still matches on the next turn.
    for (let n = ids.size; !id || ids.has(id) || id.length > longestId; n++) {
      id = `c${String(n).padStart(8, "0")}`;
    }
    ids.add(id);
    // Servers that parse earlier arguments fail the whole request on a broken one.
    return { ...call, id, arguments: isJson(call.arguments) ? call.arguments : "{}" };
  };

  const sendable: ModelMessage[] = [];
  for (const message of messages) {
    if (hasCalls(message)) sendable.push({ ...message, calls: message.calls.map(repair) });
    else if (message.text.trim()) sendable.push(message);
  }
  const last = sendable.at(-1);
  if (!last || (last.role === "assistant" && !hasCalls(last))) sendable.push(CUE);
  return sendable;
}

export function hasCalls(message: ModelMessage): message is MessageWithCalls {
  return message.role === "assistant" && Boolean(message.calls?.length);
}
