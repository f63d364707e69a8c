import { messageOf } from "../../shared/errors.ts";
import type { Failure } from "../../shared/trace.ts";

/** Ends a tool's run with a failure that says what to do. */
export class ToolError extends Error {
  readonly failure: Failure;

  constructor(code: string, message: string, status?: number) {
    super(message);
    this.failure = status === undefined ? { code, message } : { code, status, message };
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof ToolError ? error.failure : { code: "tool_failed", message: messageOf(error) };
}
