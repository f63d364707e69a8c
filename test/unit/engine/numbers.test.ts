import { expect, test } from "vitest";
import { converse, end, flowOf, http, text } from "../../support/engine.ts";

const variables = { n: { type: "number", description: "N" }, order: { type: "object" }, words: text() };
const tools = { get: http(), put: http({ parameters: { n: { type: "number" } } }) };
const begin = (nodes, options) =>
  converse(flowOf(nodes, { variables, tools }), { origin: { language: "de" }, ...options });
const order = { variables: { order: { weight: "1.250" } } };
const paid = { type: "say", message: "Pay.", edges: [{ event: "paid", accepts: ["n"], to: "b" }] };

test.each([
  ["a tool's result", { type: "tool", tool: "get", storeIn: "n" }, { tools: { get: "1.250" } }],
  ["a member of an object", { type: "logic", set: { n: "{{order.weight}}" } }, order],
  ["a server's starting value", end(), { variables: { n: "1.250" } }],
])("a number in %s does not depend on the visitor's language", (_, a, options) => {
  expect(begin({ a }, options).vars.n).toBe(1.25);
});

test("nor does one in an event, or in args", () => {
  const chat = begin({ a: paid, b: { type: "tool", tool: "put", args: { n: "{{order.weight}}" } } }, order);
  chat.post("paid", { n: "1.250" });
  expect([chat.vars.n, chat.toolCalls[0].params.n]).toEqual([1.25, 1.25]);
});

test("what the visitor typed is read in their language, wherever it is passed on", () => {
  const chat = begin({
    a: { type: "ask", message: "How many?", collect: ["words"], edges: [{ to: "b" }] },
    b: { type: "logic", set: { n: "{{system.last_message}}" }, edges: [{ to: "c" }] },
    c: { type: "tool", tool: "put", args: { n: "{{words}}" } },
  });
  chat.say("1.250");
  expect([chat.vars.n, chat.toolCalls[0].params.n]).toEqual([1250, 1250]);
});

test("a tapped option is the flow's own number", () => {
  const a = { type: "ask", message: "Size?", collect: ["n"] };
  const flow = flowOf({ a }, { variables: { n: { ...variables.n, options: [1.125, 1.25] } } });
  const chat = converse(flow, { origin: { language: "de" } });
  chat.tap("1.125");
  expect(chat.vars.n).toBe(1.125);
});
