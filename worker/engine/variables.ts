import { isFilled, isSame } from "../../shared/conditions.ts";
import type { Parameter, Variable } from "../../shared/flow/variable.ts";
import { type Json, type JsonObject, own, stringsIn } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import { tokensIn } from "../../shared/templates.ts";
import { type Reading, readValue } from "../../shared/values/index.ts";
import { nextSeq, type Run, type Scene, trace, updateFacts } from "./run.ts";
import { jsonBytes } from "./size.ts";

const TRACED_VALUE_BYTES = 4_000;

/** The size as JSON of each set of variables, so that a write measures only what it changes. */
const sizes = new WeakMap<JsonObject, number>();

function entryBytes(variables: JsonObject, name: string): number {
  return Object.hasOwn(variables, name) ? `"${name}":,`.length + jsonBytes(variables[name]) : 0;
}

/** A model passes on the visitor's words. The flow, its tools and servers are programs. */
export type Writer = "visitor" | "program";

/** Whose words a value of `set` or `args` holds. */
export function writerOf({ program }: Scene, template: Json | undefined): Writer {
  const isTyped = (path: string) => path === "system.last_message" || program.variables.has(path);
  const paths = stringsIn(template)
    .flatMap(tokensIn)
    .map(({ path }) => path);
  return paths.some(isTyped) ? "visitor" : "program";
}

/** A program's "1.250" or "03/04/2027" must mean the same to every visitor. */
export function readAs(
  { program, state }: Scene,
  spec: Parameter | Variable,
  raw: Json,
  writer: Writer,
): Reading {
  // A button or a list hands back the flow's own spelling of a number.
  const isOption = spec.type === "number" && spec.options?.some((option) => String(option) === raw);
  if (writer === "visitor" && !isOption) return readValue(spec, raw, state.facts.language);
  return readValue(spec, raw, (spec.format && program.flow.language) ?? "en");
}

export function readVariable(scene: Scene, name: string, raw: Json, writer: Writer): Reading {
  const variable = scene.program.variables.get(name);
  if (!variable) return { ok: false, reason: "The flow has no such variable." };
  return raw === null ? { ok: true, value: null } : readAs(scene, variable, raw, writer);
}

/** Checks a value and stores it; null clears. Gives the reason if it is refused. */
export function write(run: Run, name: string, raw: Json, writer: Writer): string | undefined {
  const reading = readVariable(run, name, raw, writer);
  if (!reading.ok) return reading.reason;
  const { value } = reading;
  const before = run.state.facts.variables;
  if (isSame(own(before, name) ?? null, value)) return undefined;

  const variables = { ...before, [name]: value };
  if (value === null) delete variables[name];
  const growth = entryBytes(variables, name) - entryBytes(before, name);
  const size = (sizes.get(before) ?? jsonBytes(before)) + growth;
  if (growth > 0 && size > LIMITS.variablesBytes) {
    return `A conversation's variables hold ${LIMITS.variablesBytes} bytes at most.`;
  }
  sizes.set(variables, size);
  updateFacts(run, { variables });
  const bytes = jsonBytes(value);
  trace(run, { type: "set", name, value: bytes > TRACED_VALUE_BYTES ? `(${bytes} bytes)` : value });
  if (run.program.variables.get(name)?.scope === "memory") remember(run, name);
  return undefined;
}

/** Stores the values that are valid, and gives a sentence for each of the rest. */
export function writeAll(run: Run, values: JsonObject, writer: Writer): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const reason = write(run, name, value, writer);
    if (reason === undefined) return [];
    trace(run, { type: "refused", reason: `${name}: ${reason}` });
    return [`${name}: ${reason}`];
  });
}

export function unfilled({ state }: Scene, names: readonly string[] = []): string[] {
  return names.filter((name) => !isFilled(own(state.facts.variables, name)));
}

export function pick(values: JsonObject, names: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** One pending write covers every changed name. It blocks nothing. */
function remember(run: Run, name: string): void {
  const { state, effects } = run;
  if (state.facts.preview) return;
  const names = [...new Set([...(state.memoryWrite?.names ?? []), name])];
  const superseded = effects.findIndex((effect) => effect === state.memoryWrite);
  if (superseded >= 0) effects.splice(superseded, 1);
  state.memoryWrite = { type: "remember", id: `memory_${nextSeq(run)}`, attempts: 1, names };
  effects.push(state.memoryWrite);
}
