import { APIConnectionError, APIError } from "openai/core/error";
import { messageOf } from "../../shared/errors.ts";
import { isObject } from "../../shared/json.ts";
import type { Failure } from "../../shared/trace.ts";
import type { Provider } from "./providers.ts";

export type FailureCode =
  | "aborted"
  | "bad_reply"
  | "bad_request"
  | "call_cut_off"
  | "context_overflow"
  | "cut_off"
  | "empty_reply"
  | "no_quota"
  | "provider_error"
  | "rate_limited"
  | "refused"
  | "reply_too_large"
  | "timeout"
  | "unauthorized"
  | "unreachable";

export class ModelError extends Error {
  readonly code: FailureCode;
  status?: number;
  retryAfterMs?: number;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Enough for any provider's explanation, but not for a proxy's whole error page. */
const MESSAGE_CHARACTERS = 600;
/** A shorter "key" is a placeholder such as `none`, and masking it would garble ordinary words. */
const SHORTEST_SECRET = 5;

/** No standard code exists. These cover OpenAI, Anthropic, Gemini, Mistral, vLLM, llama.cpp and their like. */
const OVERFLOW =
  /context[ _](length|window|size)|(prompt|input) is too long|input token count|maximum (prompt|model) length|reduce the length of the messages/i;

/** An error as a provider words it, in a response's body or inside a stream. */
export function providerError(body: unknown, httpStatus?: number): ModelError {
  // Gemini wraps its error in a list.
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = isObject(outer) && outer.error ? outer.error : outer;
  const fields = isObject(error) ? error : {};
  const said = typeof error === "string" ? error : fields.message;
  const message = typeof said === "string" ? said : (JSON.stringify(error) ?? "The provider gave no reason.");
  // Gateways put the status that they would have sent in `code`.
  const isStatus = typeof fields.code === "number" && fields.code >= 400 && fields.code < 600;
  const status = httpStatus ?? (isStatus ? Number(fields.code) : undefined);
  const code = classify(JSON.stringify([fields.code, fields.type]), message, status);
  return Object.assign(new ModelError(code, message), { status });
}

function classify(kind: string, message: string, status: number | undefined): FailureCode {
  if (status === 402 || kind.includes("insufficient_quota")) return "no_quota";
  if (status === 401 || status === 403) return "unauthorized";
  if (status === 413) return "context_overflow";
  if (status === 429 || kind.includes("rate_limit")) return "rate_limited";
  if (OVERFLOW.test(kind) || OVERFLOW.test(message)) return "context_overflow";
  if (kind.includes("content_filter")) return "refused";
  return status && status < 500 && status !== 408 && status !== 409 ? "bad_request" : "provider_error";
}

export function asModelError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof APIConnectionError) {
    return new ModelError("unreachable", `No connection: ${messageOf(error.cause ?? error)}`);
  }
  if (!(error instanceof APIError)) return new ModelError("bad_reply", messageOf(error));
  return responseError(error.error ?? error.message, error);
}

/** A response with an error's status, and how long it asks the caller to wait. */
export function responseError(
  body: unknown,
  { status, headers }: { status?: number; headers?: Headers },
): ModelError {
  const failure = providerError(body, status);
  failure.retryAfterMs = retryAfterMs(headers);
  return failure;
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const milliseconds = Number(headers?.get("retry-after-ms") || NaN);
  if (milliseconds >= 0) return milliseconds;
  const after = headers?.get("retry-after");
  if (!after) return undefined;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Anything that a provider's client threw, fit for a trace: short, and free of the key. */
export function describeFailure(thrown: unknown, provider: Provider): Failure {
  const { code, status, message } = asModelError(thrown);
  const masked = provider.secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((text, secret) => text.replaceAll(secret, "[key]"), message)
    .slice(0, MESSAGE_CHARACTERS)
    // Providers echo a wrong key with only its middle starred out.
    .replace(/[\w-]*\*{4,}[\w-]*/g, "[key]");
  const advice = code === "unauthorized" ? ` Check ${provider.prefix}_API_KEY.` : "";
  return { code, ...(status && { status }), message: masked + advice };
}
