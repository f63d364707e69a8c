import type { Json } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Failure } from "../../shared/trace.ts";

export const CUT_MARK = "… (cut)";
export const MESSAGE_TOO_LARGE: Failure = {
  code: "invalid_message",
  message: `A message holds ${LIMITS.messageBytes} bytes at most.`,
};

const encoder = new TextEncoder();

export function jsonBytes(value: unknown): number {
  return encoder.encode(JSON.stringify(value)).length;
}

/** The value as text, cut to a number of bytes and marked where it was cut. */
export function cutToBytes(value: Json, bytes: number): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  // A UTF-16 unit takes three bytes at most.
  if (text.length * 3 <= bytes) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(bytes));
  return read === text.length ? text : text.slice(0, read) + CUT_MARK;
}

/** Errs high: tokenizers average four ASCII characters a token, and about one for other scripts. */
export function estimateTokens(text: string): number {
  const extraBytes = encoder.encode(text).length - text.length;
  return Math.ceil(text.length / 4 + extraBytes / 2);
}
