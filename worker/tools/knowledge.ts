import { messageOf } from "../../shared/errors.ts";
import type { ToolOf } from "../../shared/flow/tool.ts";
import type { ToolOutcome } from "../engine/tool.ts";
import type { ToolCall } from "../runtime/ports.ts";
import { ToolError } from "./failure.ts";
import type { ToolHost } from "./host.ts";

/** About as many passages as fit the part of a result that the model sees. */
const PASSAGES = 5;

export async function runKnowledge(
  { bases }: ToolOf<"knowledge">,
  { params: { query } }: ToolCall,
  { knowledge }: ToolHost,
): Promise<ToolOutcome> {
  if (typeof query !== "string") throw new ToolError("missing_value", "Give the text to look for as query.");
  try {
    const passages = await knowledge.search(bases, query, PASSAGES);
    return { ok: true, result: { results: passages.map((passage) => ({ ...passage })) } };
  } catch (error) {
    throw new ToolError("knowledge_failed", `The search failed: ${messageOf(error)}`);
  }
}
