import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkFlow } from "../../../shared/checks/index.ts";
import { hasPendingEffects } from "../../../worker/engine/recovery.ts";
import { call, converse, failed, http, text } from "../../support/engine.ts";

const IDS = ["n0", "n1", "n2", "n3", "n4"];
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = (...values) => maybe(fc.constantFrom(...values));
const target = fc.constantFrom(...IDS, "$back");
const tool = fc.constantFrom("get", "post", "flow");
const condition = fc.constantFrom(
  { var: "x", op: "filled" },
  { var: "n", op: "gt", value: 2 },
  { var: "system.silence_repeats", op: "gt", value: 1 },
);
const message = fc.constantFrom("Hi {{x}}", { text: "Pick", quickReplies: ["a", "b"] }, { tool: "get" });

const TRIGGERS = {
  default: fc.constant({}),
  error: fc.constant({ on: "error" }),
  if: fc.record({ if: condition }),
  choice: fc.constant({ choice: "a" }),
  when: fc.constant({ when: "It fits" }),
  event: fc.constant({ event: "e", accepts: ["x"] }),
  timeout: fc.constant({ on: "timeout", seconds: 20 }),
  response: fc.constant({ on: "response" }),
  tool: fc.constant({ tool: "post" }),
};
const edge = (kind) =>
  fc
    .tuple(
      TRIGGERS[kind],
      fc.record({ to: target, say: some("Out", { tool: "get" }), requires: some(undefined, ["x"]) }),
    )
    .map((parts) => Object.assign({}, ...parts));
const edges = (...kinds) =>
  fc.tuple(...kinds.map((kind) => maybe(edge(kind)))).map((all) => all.filter(Boolean));

const WORKING = ["if", "default", "error"];
const WAITING = [...WORKING, "choice", "when", "event", "timeout"];
const silence = some({ seconds: 7 });
const node = (type, fields) =>
  fc.record({ type: fc.constant(type), when: some(undefined, "It is asked for"), ...fields });
const stage = (type, id) =>
  node(type, {
    instructions: fc.constant("Help {{x}}."),
    tools: fc.constant(["get", "post", "flow", "end_call"]),
    collect: fc.constant(["x"]),
    firstResponse: some(`First of ${id}`),
    listenFirst: fc.boolean(),
    silentExit: fc.boolean(),
    history: fc.constantFrom(true, false, 1, 3),
    hooks: maybe(fc.array(fc.record({ tool, once: fc.boolean(), if: maybe(condition) }), { maxLength: 2 })),
    silence,
    edges: edges(...WAITING, "response", "tool"),
  });
const anyNode = (id) =>
  fc.oneof(
    { weight: 3, arbitrary: stage("agent", id) },
    { weight: 2, arbitrary: stage("conversation", id) },
    { weight: 2, arbitrary: node("say", { message, silence, edges: edges(...WAITING) }) },
    {
      weight: 2,
      arbitrary: node("ask", {
        message,
        collect: fc.constantFrom(["x"], ["n"], ["x", "n"]),
        silence,
        edges: edges(...WAITING),
      }),
    },
    {
      weight: 1,
      arbitrary: node("logic", {
        set: fc.constantFrom({ n: { add: 1 } }, { x: null }),
        edges: edges(...WORKING),
      }),
    },
    { weight: 1, arbitrary: node("tool", { tool, edges: edges(...WORKING) }) },
    {
      weight: 1,
      arbitrary: node("transfer", { message, phone: some("555 0100"), edges: edges("default", "timeout") }),
    },
    { weight: 1, arbitrary: node("end", { instructions: some("Say bye.") }) },
  );

const frame = {
  name: "Generated",
  start: "n0",
  variables: { x: text("X", { scope: "memory" }), n: { type: "number", description: "N" } },
  tools: {
    get: http({ storeIn: "x" }),
    post: http({ method: "POST", body: { x: "{{x|}}" } }),
    flow: {
      type: "workflow",
      description: "Both.",
      start: "a",
      nodes: { a: { type: "tool", tool: "get", edges: [{ to: "b" }] }, b: { type: "tool", tool: "post" } },
    },
  },
};
const flows = fc
  .record(Object.fromEntries(IDS.map((id) => [id, anyNode(id)])))
  .map((nodes) => checkFlow(JSON.parse(JSON.stringify({ ...frame, nodes }))).flow)
  .filter(Boolean);

const part = fc.constantFrom(
  "Words.",
  "More words.",
  " ",
  ...["get", "post", "flow", "It fits", "It is asked for", "complete_goal", "end_call", "nothing"].map(
    (name) => call(name),
  ),
  call("remember", { x: "v" }),
  call("get", "{"),
  call("send_message", { quickReplies: ["a"] }),
);
const replies = fc.array(
  fc.oneof(
    { weight: 9, arbitrary: fc.array(part, { minLength: 1, maxLength: 3 }) },
    { weight: 1, arbitrary: fc.constant(failed()) },
  ),
  { minLength: 1, size: "medium" },
);
const outcomes = fc.array(fc.constantFrom("ok", "ok", 7, failed(), failed("outcome_unknown")), {
  minLength: 1,
});

const ACTIONS = {
  say: (chat) => chat.say("words"),
  number: (chat) => chat.say("3"),
  tap: (chat) => chat.tap("a"),
  submit: (chat) => chat.submit({ x: "v", n: "1" }),
  event: (chat) => chat.post("e", { x: "w" }),
  effect: (chat) => chat.runEffects(1),
  settle: (chat) => chat.pass(0),
  wait: (chat) => chat.pass(25),
  stop: (chat) => chat.send({ type: "stop", id: chat.state.model?.id ?? "none", text: "Par" }),
  retry(chat) {
    const isOffered = chat.presence.canRetry === true;
    expect(chat.dispatch({ type: "retry" }) === undefined).toBe(isOffered);
  },
  claim: (chat) => chat.operate("claim"),
  handBack: (chat) => chat.operate("handBack"),
  crash(chat) {
    chat.pending.length = 0;
    chat.dispatch({ type: "recover" });
  },
};
const actions = fc.array(
  fc.constantFrom(...Object.keys(ACTIONS), "say", "effect", "effect", "settle", "handBack"),
  { size: "medium", maxLength: 40 },
);

function play({ flow, replies, outcomes, actions }, reload) {
  let calls = 0;
  const next = (list) => {
    if (++calls > 20_000) throw new Error("The engine does not come to rest.");
    return list[calls % list.length];
  };
  const tools = { get: () => next(outcomes), post: () => next(outcomes) };
  const chat = converse(flow, { manual: true, reload, tools, respond: () => next(replies) });
  for (const name of [...actions, "handBack"]) ACTIONS[name](chat);
  chat.pass(1e6);
  return chat;
}

test("generated flows under generated input keep the engine's promises", async () => {
  const property = fc.property(fc.record({ flow: flows, replies, outcomes, actions }), (scenario) => {
    const chat = play(scenario, true);
    const { state, texts, requests, toolCalls, messages } = chat;

    // Every turn ends, and every acknowledged message has been taken.
    expect(state.status === "closed" || state.waiting).toBe(true);
    expect([hasPendingEffects(state), state.queue, state.main.agenda, chat.presence.busy]).toEqual([
      false,
      [],
      [],
      false,
    ]);

    const firstResponses = texts.filter((words) => words.startsWith("First of"));
    expect(firstResponses).toEqual([...new Set(firstResponses)]);
    const ids = messages.map(({ id }) => id);
    expect(ids).toEqual([...new Set(ids)]);
    expect(
      messages.filter((each) => each.text.trim() === "" && !each.quickReplies && !each.attachment),
    ).toEqual([]);

    const modelCalls = requests.flatMap((request) => request.messages.flatMap((each) => each.calls ?? []));
    expect(modelCalls.filter(({ result }) => typeof result !== "string")).toEqual([]);
    expect(
      requests.filter(({ messages: list }) => list.at(-1).role !== "user" && !list.at(-1).calls),
    ).toEqual([]);
    const posts = toolCalls.filter((each) => each.tool === "post").map(({ id }) => id);
    expect(posts).toEqual([...new Set(posts)]);

    const inMemory = play(scenario, false);
    expect(JSON.stringify([inMemory.messages, inMemory.trace])).toBe(JSON.stringify([messages, chat.trace]));
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 2027),
    numRuns: Number(process.env.RUNS ?? 250),
  });
});
