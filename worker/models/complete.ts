import { messageOf } from "../../shared/errors.ts";
import type { Failure } from "../../shared/trace.ts";
import type { Completion, ModelOutcome, ModelRequest } from "../engine/model.ts";
import type { ModelCall } from "../runtime/ports.ts";
import { aborted, attempt } from "./attempt.ts";
import { describeFailure, type FailureCode, ModelError } from "./failure.ts";
import { findRemedy } from "./remedies.ts";
import { howToNameModel, type ResolvedTarget, type Target } from "./targets.ts";
import type { Deadlines } from "./watchdog.ts";

export interface Timing extends Deadlines {
  /** The pause before the retry, give or take half, when the provider names none. */
  retryMs: number;
  longestRetryAfterMs: number;
}

/** Failures that the same request may not meet again. */
const PASSING = new Set<FailureCode>([
  "bad_reply",
  "call_cut_off",
  "cut_off",
  "empty_reply",
  "provider_error",
  "rate_limited",
  "timeout",
  "unreachable",
]);

type Result = { ok: true; completion: Completion } | { ok: false; error: Failure; isFinal?: boolean };

/** Tries each model in turn. The call has one retry, which goes to the first model that can use it. */
export async function complete(
  original: ModelRequest,
  targets: ResolvedTarget[],
  call: ModelCall,
  timing: Timing,
): Promise<ModelOutcome> {
  const { signal } = call;
  let attempts = 0;
  let hasRetried = false;
  let hasShownText = false;
  const output = {
    show(text: string) {
      hasShownText = true;
      call.onText(text);
    },
    retract() {
      if (hasShownText) call.onRestart();
      hasShownText = false;
    },
  };

  async function tryModel(target: Target): Promise<Result> {
    let request = original;
    const tried = new Set<string>();
    for (;;) {
      const refusal = signal.aborted ? undefined : await spend(call);
      if (signal.aborted) return { ok: false, error: describe(aborted(), target), isFinal: true };
      if (refusal) return { ok: false, error: refusal, isFinal: true };
      output.retract();
      attempts++;
      const result = await attempt(request, target, { signal, output, deadlines: timing });
      if (!(result instanceof ModelError)) return { ok: true, completion: result };

      const remedy = findRemedy(request, target, result);
      const waitMs = result.retryAfterMs ?? timing.retryMs * (0.5 + Math.random());
      if (remedy && !tried.has(remedy.name)) {
        tried.add(remedy.name);
        request = remedy.request;
      } else if (!hasRetried && PASSING.has(result.code) && waitMs <= timing.longestRetryAfterMs) {
        hasRetried = true;
        await pause(waitMs, signal);
      } else return { ok: false, error: describe(result, target), isFinal: result.code === "aborted" };
    }
  }

  const errors: Failure[] = [];
  let model: string | undefined;
  for (const resolved of targets) {
    const result: Result = resolved.ok ? await tryModel(resolved.target) : resolved;
    if (resolved.ok) model = resolved.target.name;
    if (result.ok) return { ...result, attempts, model };
    if (result.isFinal) return { ok: false, error: summarize([result.error, ...errors]), attempts, model };
    errors.push(result.error);
  }
  return { ok: false, error: summarize(errors), attempts, model };
}

/** Gives the reason when no attempt may be made. */
async function spend(call: ModelCall): Promise<Failure | undefined> {
  try {
    if (await call.spend()) return undefined;
    return { code: "budget_spent", message: "The flow's budget of model calls is spent: see access.limits." };
  } catch (error) {
    return { code: "budget_unknown", message: `The budget could not be checked: ${messageOf(error)}` };
  }
}

function describe(error: ModelError, target: Target): Failure {
  const failure = describeFailure(error, target.provider);
  if (target.name || error.code !== "bad_request" || !/model/i.test(error.message)) return failure;
  return { ...failure, message: `${failure.message} No model was named. ${howToNameModel(target.provider)}` };
}

/** The first failure's code and status, with every failure's message. */
function summarize(errors: Failure[]): Failure {
  return { code: "no_provider", ...errors[0], message: errors.map((error) => error.message).join("\n") };
}

function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", end);
  });
}
