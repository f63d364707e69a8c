import type { ModelRequest } from "../engine/model.ts";
import type { Reply } from "./reply.ts";
import type { Target } from "./targets.ts";

/** A wire format. */
export interface Api {
  path: string;
  body(request: ModelRequest, target: Target): { tool_choice?: unknown };
  /** Gives a function that adds one event's data to the reply, and returns true if it was the last. */
  reader(reply: Reply): (data: string) => boolean;
}
