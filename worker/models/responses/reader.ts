import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { Json } from "../../../shared/json.ts";
import { providerError } from "../failure.ts";
import type { Reply } from "../reply.ts";

/** A body that is not a stream holds the response itself, or an error. */
type Event = ResponseStreamEvent | (Partial<Response> & { type?: undefined });

export function responsesReader(reply: Reply): (data: string) => boolean {
  /** Items as they finish. The last event repeats them, though not on every server. */
  const items: ResponseOutputItem[] = [];
  let openCall: { name: string; id?: string } | undefined;
  let hasText = false;
  let isNewMessage = false;

  function addText(text: string): void {
    reply.addText(hasText && isNewMessage ? `\n\n${text}` : text);
    hasText = true;
    isNewMessage = false;
  }

  function takeItem(item: ResponseOutputItem): void {
    if (item.type === "function_call") {
      reply.count(item.call_id + item.name + item.arguments);
      const call = { id: item.call_id ?? "", name: item.name ?? "", arguments: item.arguments ?? "" };
      Object.assign(reply.addCall(), call);
    } else if (item.type === "reasoning" && item.encrypted_content) {
      const kept = { type: item.type, id: item.id, summary: [], encrypted_content: item.encrypted_content };
      if (reply.keepsReasoning(kept.encrypted_content.length)) {
        ((reply.fields.reasoning ??= []) as Json[]).push(kept);
      }
    } else if (item.type === "message" && item.phase) reply.fields.phase = item.phase;
  }

  function finish(response: Partial<Response>, isWhole: boolean): true {
    if (response.error) throw providerError(response.error);
    const output = response.output && response.output.length > items.length ? response.output : items;
    for (const item of output) takeItem(item);
    // A call that began and never ended counts as cut off.
    if (openCall && output === items) reply.addCall().arguments = "{";
    if (!hasText) {
      for (const part of output.flatMap((item) => (item.type === "message" ? item.content : []))) {
        reply.isRefusal ||= part.type === "refusal";
        addText(part.type === "refusal" ? part.refusal : part.text);
      }
    }
    const { usage } = response;
    if (usage)
      reply.setUsage(usage.input_tokens, usage.output_tokens, usage.input_tokens_details?.cached_tokens);
    const isFiltered = response.incomplete_details?.reason === "content_filter";
    reply.finish = isFiltered ? "refusal" : isWhole && response.status !== "incomplete" ? "stop" : "length";
    return true;
  }

  return (data) => {
    if (data.startsWith("[DONE]")) return true;
    const event = JSON.parse(data) as Event;
    switch (event.type) {
      case "response.refusal.delta":
        reply.isRefusal = true;
        addText(event.delta);
        return false;
      case "response.output_text.delta":
        addText(event.delta);
        return false;
      case "response.output_item.added":
        isNewMessage = true;
        if (event.item.type === "function_call") openCall = event.item;
        return false;
      case "response.function_call_arguments.delta":
        if (openCall && openCall.id === (event.item_id ?? openCall.id)) reply.hearCall(openCall, event.delta);
        return false;
      case "response.output_item.done":
        if (event.item.type === "function_call") openCall = undefined;
        items.push(event.item);
        return false;
      case "response.completed":
      case "response.incomplete":
        return finish(event.response, event.type === "response.completed");
      case "response.failed":
        throw providerError(event.response.error ?? undefined);
      case "error":
        throw providerError(event);
      case undefined:
        return Boolean(event.error ?? event.output) && finish(event, true);
      default:
        return false;
    }
  };
}
