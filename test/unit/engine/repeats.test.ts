import { describe, expect, test } from "vitest";
import { compile } from "../../../worker/engine/compile.ts";
import { jsonBytes } from "../../../worker/engine/size.ts";
import { Trial } from "../../../worker/runtime/trial.ts";
import { agent, call, converse, failed, flowOf, http, text } from "../../support/engine.ts";

function crash(chat) {
  chat.pending.length = 0;
  chat.dispatch({ type: "recover" });
}

describe("a once hook", () => {
  const begin = (tool, options) =>
    converse(
      flowOf({ a: agent({ hooks: [{ tool: "ping", once: true }] }) }, { tools: { ping: http(tool) } }),
      {
        respond: () => "Fine.",
        ...options,
      },
    );

  test.each([
    [{ method: "POST" }, failed("bad_response", 200), 1],
    [{ method: "POST" }, failed("redirect", 302), 1],
    [{ method: "POST" }, failed("http_error", 500), 2],
    [{ method: "GET" }, failed("timeout"), 1],
    [{ method: "PUT" }, failed("network"), 1],
    [{ method: "GET", idempotent: true }, failed("timeout"), 2],
  ])("%j that fails with %j is sent %i times in two turns", (tool, failure, times) => {
    const chat = begin(tool, { tools: { ping: failure } });
    chat.say("One");
    chat.say("Two");
    expect(chat.toolCalls).toHaveLength(times);
  });

  test.each([
    [{}, 1],
    [{ idempotent: true }, 2],
  ])("a GET with %j that a crash cuts off is sent %i times", (tool, times) => {
    const chat = begin(tool, { manual: true });
    chat.say("One");
    chat.runEffects();
    chat.dispatch({ type: "tick" });
    crash(chat);
    chat.manual = false;
    expect([chat.say("Two"), chat.toolCalls.length]).toEqual([["Fine."], times]);
  });
});

describe("a POST", () => {
  const tools = { pay: http({ method: "POST", parameters: { note: text() } }) };
  const begin = (failure) =>
    converse(flowOf({ a: agent({ tools: ["pay"] }) }, { tools }), { tools: { pay: failure } });

  test.each([
    [failed("bad_response", 201), 1],
    [failed("too_large", 200), 1],
    [failed("http_error", 400), 2],
  ])("that fails with %j, and that the model asks for again, is sent %i times", (failure, times) => {
    const chat = begin(failure);
    chat.say("Pay", call("pay", { note: "x" }), call("pay", { note: "x" }), "Done.");
    expect(chat.toolCalls).toHaveLength(times);
  });

  test("of unknown outcome is told from another by the visitor's words, and not by the clock", () => {
    const body = { text: "{{system.last_message}}", at: "{{system.time}}", turn: "{{system.total_turns}}" };
    const flow = flowOf(
      { a: agent({ hooks: [{ tool: "log" }] }) },
      { tools: { log: http({ method: "POST", body }) } },
    );
    const chat = converse(flow, { tools: { log: failed("outcome_unknown") }, respond: () => "Fine." });
    for (const words of ["One", "One", "Two"]) {
      chat.say(words);
      chat.pass(60);
    }
    expect(chat.toolCalls.map(({ vars }) => vars.system.last_message)).toEqual(["One", "Two"]);
  });

  test("of unknown outcome is told from another by its last character, and takes little room", () => {
    const chat = begin(failed("outcome_unknown"));
    for (const end of "abb") chat.say("Pay", call("pay", { note: "x".repeat(5_000) + end }), "Done.");
    expect(chat.toolCalls).toHaveLength(2);
    expect(jsonBytes(chat.state.facts.unknownCalls)).toBeLessThan(50);
  });
});

describe("a memory write", () => {
  const flow = flowOf(
    {
      a: { type: "say", message: "Name?", wait: true, edges: [{ to: "b" }] },
      b: { type: "logic", set: { name: "{{system.last_message}}" }, edges: [{ to: "a" }] },
    },
    { variables: { name: text("Name", { scope: "memory" }) } },
  );

  test("outlasts a minute of failures, and not an endless run of them", () => {
    const chat = converse(flow, { manual: true });
    chat.say("Ann");
    for (let rings = 0; rings < 12; rings++) crash(chat);
    expect(chat.pending).toMatchObject([{ type: "remember" }]);
    for (let rings = 0; rings < 100; rings++) crash(chat);
    expect(chat.pending).toEqual([]);
  });

  test("is never overtaken by a later one", async () => {
    const slow = Promise.withResolvers();
    const stored = [];
    async function write({ name }) {
      if (name === "Ann") await slow.promise;
      stored.push(name);
    }
    const ports = { model: { isReady: () => true }, memory: { write } };
    const trial = new Trial(compile(flow), { ports, origin: { id: "c1", channel: "web" }, now: 0 });
    await trial.send({ type: "start" });
    const turns = ["Ann", "Bea"].map((name) => trial.send({ type: "message", id: name, text: name }));
    await new Promise(setImmediate);
    slow.resolve();
    await Promise.all(turns);
    expect(stored).toEqual(["Ann", "Bea"]);
  });
});
