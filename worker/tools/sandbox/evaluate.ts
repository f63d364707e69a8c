import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { asFunction } from "../../../shared/code.ts";
import { messageOf } from "../../../shared/errors.ts";
import { isObject, isTooDeep, type Json, type JsonObject, own } from "../../../shared/json.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { ToolError } from "../failure.ts";
import { HARNESS } from "./harness.ts";
import { createInstance, type Instance, MEMORY_BYTES } from "./instance.ts";

const FILE = "tool.js";
/** Code can throw text of any length, and the message is stored and shown to the model. */
const MESSAGE_CHARACTERS = 1_000;

interface Ending {
  kind: "result" | "unserialisable" | "thrown";
  /** The result as JSON, or what went wrong. */
  text: string;
  stack?: Json;
}

export async function evaluate(code: string, params: JsonObject, vars: JsonObject): Promise<Json> {
  const instance = await createInstance();
  let ending: Ending;
  try {
    ending = run(instance.context, code, params, vars);
  } catch (error) {
    // A trap, or the host's own stack running out.
    ending = { kind: "thrown", text: messageOf(error) };
  }
  if (ending.kind !== "result" || instance.isOutOfFuel()) throw explain(ending, instance, code);

  if (new TextEncoder().encode(ending.text).length > LIMITS.toolResponseBytes) {
    throw new ToolError("too_large", `The result is over ${LIMITS.toolResponseBytes / 1e6} MB. Return less.`);
  }
  const result = JSON.parse(ending.text) as Json;
  if (isTooDeep(result)) {
    throw new ToolError("too_large", `The result is nested over ${LIMITS.jsonDepth} levels deep.`);
  }
  return result;
}

function run(context: QuickJSContext, code: string, params: JsonObject, vars: JsonObject): Ending {
  const json = (value: Json | undefined) => context.newString(JSON.stringify(value ?? null));
  const thrown = (handle: QuickJSHandle): Ending => {
    const error: unknown = context.dump(handle);
    const { message = null, stack } = isObject(error) ? error : {};
    return { kind: "thrown", text: typeof message === "string" ? message : "It can't be run", stack };
  };

  const harness = context.unwrapResult(context.evalCode(HARNESS, "harness.js"));
  const main = context.evalCode(asFunction(code), FILE);
  if (main.error) return thrown(main.error);
  const promise = context.callFunction(harness, context.undefined, [
    main.value,
    json(params),
    json(Object.keys(vars)),
    context.newFunction("read", (name) => json(own(vars, context.getString(name)))),
    json([...crypto.getRandomValues(new Int32Array(4))]),
  ]);
  if (promise.error) return thrown(promise.error);
  context.runtime.executePendingJobs();

  const state = context.getPromiseState(promise.value);
  if (state.type === "rejected") return thrown(state.error);
  if (state.type === "pending") return { kind: "thrown", text: "It waits for a promise that never settles" };
  const read = (index: number) => context.getString(context.getProp(state.value, index));
  return { kind: read(0) as Ending["kind"], text: read(1), stack: read(2) };
}

function explain({ kind, text, stack }: Ending, instance: Instance, code: string): ToolError {
  const line = typeof stack === "string" ? stack.split(FILE)[1]?.match(/^:(\d+)/)?.[1] : undefined;
  // A bracket left open is noticed on the wrapper's line, after the author's last.
  const place = line ? ` at line ${Math.min(Number(line), code.split("\n").length)}` : "";
  if (instance.isOutOfFuel()) {
    return new ToolError("code_timeout", `The code ran for too long, and was stopped${place}.`);
  }
  if (instance.isOutOfMemory()) {
    return new ToolError(
      "code_memory",
      `The code used up its ${MEMORY_BYTES / 2 ** 20} MiB of memory${place}.`,
    );
  }
  const reason = text.slice(0, MESSAGE_CHARACTERS).toWellFormed();
  if (kind === "unserialisable") return new ToolError("bad_result", `The result is not JSON: ${reason}.`);
  const hint = /read-only|not extensible/.test(text) ? ". To change a value from vars, copy it first." : "";
  return new ToolError("code_error", `The code failed${place}: ${reason}${hint}`);
}
