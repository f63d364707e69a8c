import { isUnrepeatable, type Tool } from "../../shared/flow/tool.ts";
import { type Json, type JsonObject, own, stringsIn } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import { expandValue, resolveToken, tokensIn, wholeToken } from "../../shared/templates.ts";
import type { Failure } from "../../shared/trace.ts";
import { known } from "./compile.ts";
import { fingerprint } from "./fingerprint.ts";
import { trustUrlsIn } from "./messages/media.ts";
import { nextSeq, type Run, trace, updateFacts } from "./run.ts";
import { allVars, lookupIn } from "./scope.ts";
import { cutToBytes, jsonBytes, MESSAGE_TOO_LARGE } from "./size.ts";
import type { Call, Outcome } from "./state.ts";
import { OUTCOME_UNKNOWN, type ToolOutcome } from "./tool.ts";
import { variablesUsedBy } from "./tool-variables.ts";
import { readAs, write, writeAll, writerOf } from "./variables.ts";

const failure = (code: string, message: string): Outcome => ({ ok: false, error: { code, message } });

interface Use {
  tool: string;
  by: Call["by"];
  args?: JsonObject;
  storeIn?: string;
  once?: string;
}

/** Adds a call to the thread, which waits for it. Agents, nodes, hooks and messages all come through here. */
export function addCall(run: Run, { tool: name, by, args = {}, storeIn, once }: Use): void {
  const tool = known(run.program.tools.get(name), name);
  const call: Call = {
    id: `call_${nextSeq(run)}`,
    tool: name,
    by,
    params: {},
    storeIn: [tool.storeIn, storeIn].filter((variable) => variable !== undefined),
    once,
    attempts: 0,
    startedAt: run.now,
  };
  run.thread.calls.push(call);

  const problems = by === "agent" ? [] : unsetIn(run, args);
  // Only what the author wrote is a template, and only the author may pass undeclared parameters.
  const given = by === "agent" ? args : (expandValue(args, lookupIn(run)) as JsonObject);
  if (by !== "agent") call.params = { ...given };
  for (const [key, parameter] of Object.entries(tool.parameters ?? {})) {
    const raw = own(given, key) ?? parameter.default;
    delete call.params[key];
    if (parameter.required === false && (raw === undefined || raw === "")) continue;
    const writer = by === "agent" ? "visitor" : writerOf(run, own(args, key));
    const reading = raw === undefined ? undefined : readAs(run, parameter, raw, writer);
    if (reading?.ok) call.params[key] = reading.value;
    else problems.push(`${key}: ${reading?.reason ?? "A value is required."}`);
  }
  if (problems.length > 0) finishCall(run, call, failure("invalid_parameters", problems.join(" ")));
}

/** A whole token with no value leaves its key out; one inside other text would be sent as written. */
function unsetIn(run: Run, args: JsonObject): string[] {
  return stringsIn(args)
    .flatMap((text) => (wholeToken(text) ? [] : tokensIn(text)))
    .filter((token) => resolveToken(token, lookupIn(run)) === undefined)
    .map((token) => `${token.source} has no value.`);
}

/** Calls run side by side, unless one reads a variable that an earlier one has yet to write. */
export function canStart(run: Run, call: Call): boolean {
  const { reads } = variablesUsedBy(run.program, call.tool);
  const earlier = run.thread.calls.slice(0, run.thread.calls.indexOf(call));
  return earlier.every(
    (other) =>
      other.outcome || !variablesUsedBy(run.program, other.tool).writes.some((name) => reads.includes(name)),
  );
}

export function startCall(run: Run, call: Call): void {
  const tool = known(run.program.tools.get(call.tool), call.tool);
  call.attempts++;
  call.startedAt = run.now;
  if (tool.type === "workflow") {
    const agenda = [{ do: "enter", node: tool.start } as const];
    call.thread = { workflow: call.tool, params: call.params, node: tool.start, hops: 0, agenda, calls: [] };
    return;
  }
  if (isUnrepeatable(tool)) {
    const signature = signatureOf(run, call, tool);
    if (run.state.facts.unknownCalls.includes(signature)) {
      const message = "This call was sent before and may have gone through, so it is not sent again.";
      return finishCall(run, call, failure(OUTCOME_UNKNOWN, message));
    }
    call.signature = signature;
  }
  run.effects.push({ type: "tool", id: call.id, tool: call.tool, params: call.params, vars: allVars(run) });
}

/** An unrepeatable request, or any request of a `once` hook that its author has not called idempotent. */
export function isSentOnce({ program }: Run, call: Call): boolean {
  const tool = known(program.tools.get(call.tool), call.tool);
  return isUnrepeatable(tool) || (call.once !== undefined && tool.type === "http" && !tool.idempotent);
}

/** Whether a failed call may have done its work all the same: it was cut off, or only its answer was of no use. */
function mayHaveWorked(run: Run, call: Call, { code, status }: Failure): boolean {
  if (code === "timeout" || code === "network") return isSentOnce(run, call);
  return code === OUTCOME_UNKNOWN || (status !== undefined && status < 400);
}

/** The clock, the counters and the last error move on by themselves, so they do not make a call a different one. */
function signatureOf(run: Run, call: Call, tool: Tool): string {
  const paths = stringsIn(tool)
    .flatMap(tokensIn)
    .map((token) => token.path)
    .filter((path) => !/^(system\.(?!last_message|last_event)|secret\.|params\.)/.test(path));
  return fingerprint([call.tool, call.params, paths.map((path) => lookupIn(run)(path) ?? null)]);
}

export function finishCall(run: Run, call: Call, { request, ...reported }: ToolOutcome): void {
  const { facts } = run.state;
  const isUnknown = !reported.ok && mayHaveWorked(run, call, reported.error);
  if (isUnknown && call.signature)
    updateFacts(run, { unknownCalls: [...facts.unknownCalls, call.signature] });
  if (call.once && (reported.ok || isUnknown)) updateFacts(run, { spent: [...facts.spent, call.once] });

  const result = reported.ok ? shortened(reported.result) : undefined;
  const error = reported.ok ? undefined : reported.error;
  const { tool, by, params } = call;
  const ms = run.now - call.startedAt;
  trace(run, { type: "tool", tool, by, params, request: request && shortened(request), result, error, ms });
  if (result !== undefined) trustUrlsIn(run, result, params);

  const refusal = store(run, call, reported);
  delete call.thread;
  // The state keeps only as much of a result as the next task reads.
  if (refusal) call.outcome = failure("invalid_value", refusal);
  else if (!reported.ok) call.outcome = reported;
  else if (by !== "message") call.outcome = { ok: true, result: by === "agent" ? (result ?? null) : null };
  else if (jsonBytes(reported.result) <= LIMITS.messageBytes) call.outcome = reported;
  else call.outcome = { ok: false, error: MESSAGE_TOO_LARGE };
}

/** Gives the reason where a `tool` node's result does not fit its variable. */
function store(run: Run, call: Call, outcome: Outcome): string | undefined {
  if (!outcome.ok && call.by === "hook") return undefined;
  const later = run.thread.calls.slice(run.thread.calls.indexOf(call) + 1);
  let refusal: string | undefined;
  for (const name of call.storeIn) {
    if (later.some((other) => other.outcome && other.storeIn.includes(name))) continue;
    const [problem] = writeAll(run, { [name]: outcome.ok ? outcome.result : null }, "program");
    if (problem) write(run, name, null, "program");
    refusal ??= problem;
  }
  return call.by === "node" ? refusal : undefined;
}

function shortened(value: Json): Json {
  const limit = LIMITS.toolResultForModelBytes;
  return jsonBytes(value) <= limit ? value : cutToBytes(value, limit);
}

/** Hands over the outcome of the one call that the thread waited for. */
export function takeOutcome({ thread }: Run): Outcome {
  return known(thread.calls.pop()?.outcome, "finished call");
}
