import { describe, expect, test } from "vitest";
import { agent, call, end, failed } from "../../support/engine.ts";
import { begin, lastResult } from "./with-tools.ts";

describe("runaways and errors", () => {
  const always = (about) => (request) =>
    request.functions.some(({ description }) => description.includes(about)) ? call(about) : "Here.";

  test("restart, routed to the start, is taken once", () => {
    const a = agent({ listenFirst: false, firstResponse: "Welcome.", edges: [{ when: "Restart", to: "a" }] });
    const chat = begin({ a }, { respond: always("Restart") });
    expect(chat.say("restart")).toEqual(["Here."]);
    expect(chat.traced("edge")).toHaveLength(1);
  });

  test("two agents in a cycle are each entered once", () => {
    const to = (target) =>
      agent({ listenFirst: false, firstResponse: undefined, edges: [{ when: "Always", to: target }] });
    const chat = begin(
      { menu: { type: "say", message: "Hi.", wait: true, edges: [{ to: "a" }] }, a: to("b"), b: to("a") },
      { respond: always("Always") },
    );
    expect(chat.say("Go")).toEqual(["Here."]);
    expect(chat.requests).toHaveLength(3);
  });

  test("past maxIterations the error edge is taken", () => {
    const a = agent({ tools: ["save"], maxIterations: 3, edges: [{ on: "error", to: "b" }] });
    const chat = begin({ a, b: end("{{system.last_error.code}}") }, { respond: () => call("save") });
    expect(chat.say("Go")).toEqual(["max_iterations"]);
    expect(chat.requests).toHaveLength(3);
  });

  test("twelve model calls with no outside input are a runaway", () => {
    const a = agent({
      listenFirst: false,
      edges: [
        { on: "response", to: "a" },
        { on: "error", to: "b" },
      ],
    });
    const chat = begin({ a, b: end("{{system.last_error.code}}") }, { respond: () => "Again." });
    expect([chat.requests.length, chat.last.text]).toEqual([12, "runaway"]);
  });

  test("a loop takes its error edge once, and then stops its timers until input comes", () => {
    const edges = [
      { on: "timeout", seconds: 1, to: "a" },
      { on: "error", to: "a" },
    ];
    const chat = begin({ a: { type: "say", message: "Tick.", edges } });
    chat.pass(1000);
    expect(chat.traced("edge").filter(({ trigger }) => trigger === "error")).toHaveLength(1);
    expect([chat.last.text.slice(0, 5), chat.pass(1000)]).toEqual(["Sorry", []]);
    expect([chat.say("Hi"), chat.pass(1)]).toEqual([["Tick."], ["Tick."]]);
  });

  test("an error with no edge apologises without the provider's words, and the next message works", () => {
    const chat = begin({ a: agent() });
    expect(chat.say("Hi", failed("model_failed"))).toEqual([
      "Sorry, something went wrong on our side. Please try again.",
    ]);
    expect(chat.traced("error")[0].error.message).toBe("It broke.");
    expect(chat.presence.canRetry).toBe(true);
    expect(chat.send({ type: "retry" }, "Hello.")).toEqual(["Hello."]);
    expect(chat.requests[1].messages).toEqual(chat.requests[0].messages);
    expect(chat.send({ type: "retry" }).code).toBe("not_on_offer");
  });

  test.each([
    ["invalid JSON", call("find", "{id:"), "not a valid JSON"],
    ["no such tool", call("launch"), "no function"],
    ["an unlisted tool", call("save"), "no function"],
    ["a missing parameter", call("find"), "id: A value is required"],
  ])("the model is told of %s, and the turn goes on", (_, mistake, told) => {
    const chat = begin({ a: agent({ tools: ["find"] }) });
    expect(chat.say("Go", mistake, "Oops.")).toEqual(["Oops."]);
    expect(lastResult(chat)).toContain(told);
    expect(chat.toolCalls).toEqual([]);
  });

  test("silence after a tool's result is an error only if the model has not spoken", () => {
    const chat = begin({ a: agent({ tools: ["save"] }) });
    expect(chat.say("Go", ["Saving it.", call("save")], failed("empty_reply"))).toEqual(["Saving it."]);
    expect(chat.say("Go", call("save"), failed("empty_reply"))[0]).toMatch(/^Sorry/);
  });

  test("the model can write only what the node collects", () => {
    const chat = begin({ a: agent({ collect: ["email"] }) });
    chat.say("Go", ["Done.", call("remember", { plan: "Free", order: {}, email: null })]);
    expect(chat.vars).toEqual({});
  });

  test("an error edge whose own message fails still leads on", () => {
    const edges = [{ on: "error", say: { tool: "save" }, to: "b" }];
    const nodes = { a: agent({ edges }), b: end("{{system.last_error.code}}") };
    const chat = begin(nodes, { tools: { save: failed() } });
    expect([chat.say("Hi", failed("timeout")), chat.toolCalls.length]).toEqual([["timeout"], 1]);
  });

  test("a stopped reply can't be tried again while its hooks run, or once one has led to another node", () => {
    const a = agent({
      hooks: [{ tool: "save", storeIn: "plan" }],
      edges: [{ if: { var: "plan", op: "filled" }, to: "b" }],
    });
    const b = { type: "say", message: "Next.", wait: true };
    const chat = begin({ a, b }, { manual: true, tools: { save: "Pro" } });
    chat.say("Hi");
    chat.send({ type: "stop", id: chat.presence.writing, text: "Well" });
    expect(chat.presence.canRetry).toBeUndefined();
    chat.pass(0, "Too late.");
    expect([chat.node, chat.presence.canRetry]).toEqual(["b", undefined]);
    expect(chat.send({ type: "retry" }).code).toBe("not_on_offer");
  });

  test("a stopped reply keeps what was seen and takes no edge; its late result is dropped", () => {
    const chat = begin({ a: agent({ edges: [{ on: "response", to: "b" }] }), b: end() }, { manual: true });
    chat.say("Hi");
    chat.send({ type: "stop", id: chat.presence.writing, text: "Well, I" });
    chat.pass(0, "Well, I think so.");
    expect([chat.texts, chat.last.stopped, chat.node]).toEqual([["Well, I"], true, "a"]);
  });
});
