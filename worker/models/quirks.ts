import type { ModelRequest } from "../engine/model.ts";
import { ModelError } from "./failure.ts";
import { isJson } from "./json.ts";
import type { DraftCall } from "./reply.ts";
import type { Target } from "./targets.ts";

/** Servers differ on these, and the only way to tell is from what they say when they refuse a request. */
const COMPLAINTS = {
  wantsMaxCompletionTokens: /max_completion_tokens/,
  refusesStreamOptions: /stream_options|include_usage/,
  refusesTemperature:
    /unsupported (parameter|value).{0,4}temperature|temperature.{0,4} is (not supported|deprecated)/i,
  refusesInclude: /encrypted content is not supported/i,
  ignoresNamedChoice: /ignores a named tool_choice/,
  wantsVisitorFirst: /roles must alternate|must start with a user message/i,
};

type Quirk = keyof typeof COMPLAINTS;

type Offer = Pick<ModelRequest, "functions" | "force"> & { choice?: "required" };

/** Kept for the life of the isolate, so that a model's quirk costs one refused request. */
const learned = new Set<string>();

export function hasQuirk(target: Target, quirk: Quirk): boolean {
  return learned.size > 0 && learned.has(`${quirk} ${target.origin}`);
}

/** llama.cpp would answer as if no function were forced, and complain only in its own log. */
export function checkForcing(sent: { tool_choice?: unknown }, response: Response): void {
  if (typeof sent.tool_choice === "object" && response.headers.get("server") === "llama.cpp") {
    throw new ModelError("bad_request", "The server ignores a named tool_choice.");
  }
}

/** llama.cpp streams a model's calls, and then fails if the model went on in words. The calls stand. */
export function isTextAfterCalls(error: ModelError, calls: readonly DraftCall[]): boolean {
  // What it could not parse is quoted, and may be a further call.
  const isWords = /Failed to parse input at pos \d+: [^{]*$/.test(error.message);
  return isWords && calls.length > 0 && calls.every((call) => call.name && isJson(call.arguments));
}

/** The functions to offer. Where one can't be forced by name, it is offered alone and a call is required. */
export function offerOf({ functions, force }: ModelRequest, target: Target): Offer {
  if (!force || !hasQuirk(target, "ignoresNamedChoice")) return { functions, force };
  return { functions: functions.filter((fn) => fn.name === force), choice: "required" };
}

/** Notes the quirk that a refusal shows, and names it. */
export function learnQuirk(target: Target, error: ModelError): string | undefined {
  if (error.code !== "bad_request" && error.code !== "provider_error") return undefined;
  const quirk = Object.entries(COMPLAINTS).find(([, complaint]) => complaint.test(error.message))?.[0];
  if (quirk) learned.add(`${quirk} ${target.origin}`);
  return quirk;
}
