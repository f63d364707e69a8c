import { messageOf } from "../../shared/errors.ts";
import type { Program } from "../../worker/engine/compile.ts";
import type { Settings } from "../../worker/env.ts";
import { NO_KNOWLEDGE, stubbedTools } from "../../worker/flow-tests/stubs.ts";
import { chatBody } from "../../worker/models/chat/request.ts";
import { createModelPort } from "../../worker/models/index.ts";
import { resolveTargets } from "../../worker/models/targets.ts";
import type { ModelPort } from "../../worker/runtime/ports.ts";
import { Trial } from "../../worker/runtime/trial.ts";
import { DESK, GREETING, INSTRUCTIONS, INTENTS, MODEL, PROMPT, ROUTING_DESK, TALKING_DESK } from "./flow.ts";

/** What became of one visitor message. */
export interface Turn {
  /** Null when the conversation stayed where it was. */
  exit: string | null;
  /** Requests to the provider, retries included. */
  calls: number;
  firstWordMs: number;
  reply: string;
  error?: string;
}

export type Approach = (settings: Settings, text: string) => Promise<Turn>;

/** One message to a fresh conversation, through the engine and the model port that the Worker runs. */
async function converse(program: Program, settings: Settings, text: string): Promise<Turn> {
  const port = createModelPort(settings);
  let calls = 0;
  let firstWordAt: number | undefined;
  const model: ModelPort = {
    ...port,
    complete: (request, call) =>
      port.complete(request, {
        ...call,
        onText(piece) {
          if (piece.trim()) firstWordAt ??= performance.now();
          call.onText(piece);
        },
      }),
  };
  const trial = new Trial(program, {
    origin: { id: "eval", channel: "web" },
    now: Date.now(),
    spend: async () => ++calls > 0,
    ports: { model, knowledge: NO_KNOWLEDGE, tools: stubbedTools(program, {}, undefined, () => {}) },
  });
  await trial.send({ type: "start" });
  const opening = trial.messages.length;
  const startedAt = performance.now();
  await trial.send({ type: "message", id: "line", text });

  const { main } = trial.state;
  const replies = trial.messages.slice(opening).filter(({ role }) => role === "agent");
  return {
    exit: main.node === DESK ? null : main.node,
    calls,
    // With nothing streamed, the first word is that of the message which ends the turn.
    firstWordMs: (firstWordAt ?? performance.now()) - startedAt,
    reply: replies.map((message) => message.text).join(" "),
    error: trial.trace.find(({ type }) => type === "error")?.error.message,
  };
}

export const singleCall: Approach = (settings, text) => converse(ROUTING_DESK, settings, text);

const STAY = "stay_on_current_node";
const transitionTo = (intent: string) => `transition_to_${intent}`;

const ROUTER = {
  settings: MODEL,
  // It lists the cases as the engine's prompt does, so that the two differ in their calls and little else.
  system: [
    "You route a conversation. Respond with one function call and no text.",
    `The current node's objective: ${PROMPT} ${INSTRUCTIONS}`,
    ...Object.entries(INTENTS).map(([intent, when]) => `- ${when}: call ${transitionTo(intent)}`),
    `In any other case, call ${STAY}.`,
  ].join("\n"),
  turnStart: 1,
  functions: [
    ...Object.entries(INTENTS).map(([intent, when]) => [transitionTo(intent), `Call this when: ${when}`]),
    [STAY, "Call this when no other function fits, or the visitor's wish is not clear yet."],
  ].map(([name, description]) => ({ name, description, parameters: { type: "object", properties: {} } })),
};

/** The model port can force one named function only, and a router must be made to pick any of several. */
async function route(settings: Settings, text: string): Promise<string | null> {
  const [resolved] = resolveTargets(settings, MODEL);
  if (!resolved.ok) throw new Error(resolved.error.message);
  const messages = [
    { role: "assistant", text: GREETING },
    { role: "user", text },
  ];
  const { choices } = await resolved.target.provider.client.chat.completions.create({
    ...chatBody({ ...ROUTER, messages }, resolved.target),
    stream: false,
    stream_options: undefined,
    tool_choice: "required",
    parallel_tool_calls: false,
  });
  const name = choices[0].message.tool_calls?.[0]?.function.name;
  return Object.keys(INTENTS).find((intent) => transitionTo(intent) === name) ?? null;
}

/** The baseline: a forced call picks an exit or stays, and only then does an agent with no exits answer. */
export const routeFirst: Approach = async (settings, text) => {
  const startedAt = performance.now();
  const routed = await route(settings, text).then(
    (exit) => ({ exit }),
    (error) => ({ exit: null, error: messageOf(error) }),
  );
  const routingMs = performance.now() - startedAt;
  if (routed.exit || "error" in routed) return { ...routed, calls: 1, firstWordMs: routingMs, reply: "" };
  const turn = await converse(TALKING_DESK, settings, text);
  return { ...turn, calls: 1 + turn.calls, firstWordMs: routingMs + turn.firstWordMs };
};

export const APPROACHES = { "single call": singleCall, "route first": routeFirst };
