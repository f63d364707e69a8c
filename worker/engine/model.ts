import type { ModelSettings } from "../../shared/flow/agent.ts";
import type { Json, JsonObject } from "../../shared/json.ts";
import type { Failure, Usage } from "../../shared/trace.ts";

/** Stands in the visitor's place where a provider needs a message to answer. */
export const CONTINUE = "[Continue.]";

export interface FunctionCall {
  id: string;
  name: string;
  /** As the model wrote them: perhaps not JSON. */
  arguments: string;
  /** Provider fields that must be sent back with the call. */
  opaque?: Json;
}

/** A call is kept with its result, so that no history window can part them. */
export type ModelMessage =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; calls?: (FunctionCall & { result: string })[]; opaque?: Json };

export interface ModelFunction {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}

export interface ModelRequest {
  settings: ModelSettings;
  system: string;
  messages: ModelMessage[];
  /** The index in `messages` where this turn starts. Only what comes before may be trimmed. */
  turnStart: number;
  functions: ModelFunction[];
  /** The function that the model must call. */
  force?: string;
  /** The function whose `text` argument is a reply, and so is streamed like one. */
  speaks?: string;
}

export interface Completion {
  text: string;
  calls: FunctionCall[];
  finish: "stop" | "length" | "refusal";
  /** Provider fields, such as encrypted reasoning, that must be sent back with the calls. */
  opaque?: Json;
  usage?: Usage;
}

export type ModelOutcome = { attempts: number; model?: string } & (
  | { ok: true; completion: Completion }
  | { ok: false; error: Failure }
);

export interface Passage {
  document: string;
  text: string;
  score: number;
  title?: string;
  /** Set when the document has a public address. */
  url?: string;
}
