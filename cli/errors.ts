import { getSystemErrorMessage } from "node:util";
import { messageOf } from "../shared/errors.ts";

/** A failure that the user can act on. The command prints its message alone. */
export class CommandError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}

/** Any error as a code and a sentence. The system's own read "ENOENT: no such file or directory, open 'x'". */
export function explain(error: unknown): { code: string; message: string } {
  if (error instanceof CommandError) return { code: error.code, message: error.message };
  const { errno, path } = Object(error) as NodeJS.ErrnoException;
  if (errno && path) return { code: "file_error", message: `${path}: ${getSystemErrorMessage(errno)}.` };
  return { code: "unexpected", message: `${messageOf(error)} (TURNPIKE_DEBUG=1 shows where.)` };
}
