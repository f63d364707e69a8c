import { afterAll, beforeEach, expect, test } from "vitest";
import { api, greeter, newFlow } from "../support/api.ts";
import { evict, publish } from "../support/conversation.ts";
import { createGate, installScriptedModel } from "../support/scripted-model.ts";

const model = installScriptedModel();
beforeEach(() => model.reset());
afterAll(() => model.uninstall());

const start = (flow, key, body = {}) =>
  api("POST", `/api/flows/${flow}/conversations`, { body, headers: { "Idempotency-Key": key } });
const idOf = async (...request) => (await start(...request)).body.id;

test("a start that is sent again runs the opening once, and waits for it", async () => {
  const gate = createGate();
  let orders = 0;
  model.route("/orders", async () => {
    orders++;
    await gate.pass();
    return Response.json({});
  });
  const flow = await publish(
    { order: { type: "tool", tool: "order", edges: [{ to: "hello" }] }, ...greeter().nodes },
    { tools: { order: { type: "http", method: "POST", url: "http://model.test/orders" } } },
  );
  const together = Promise.all([start(flow, "k"), start(flow, "k")]);
  await gate.reached;
  const meanwhile = start(flow, "k");
  gate.release();
  const answers = [...(await together), await meanwhile];
  const { id } = answers[0].body;
  answers.push(await start(flow, "k"));
  expect(answers).toMatchObject(Array(4).fill({ status: 201, body: { id, messages: [{ text: "Hello" }] } }));
  expect(orders).toBe(1);
});

test("another key, user or flow is another conversation, and so is a flow that is made again", async () => {
  const flow = await newFlow();
  const ids = [
    await idOf(flow, "k"),
    await idOf(flow, "l"),
    await idOf(flow, "k", { user: { id: "kim" } }),
    await idOf(await newFlow(), "k"),
    await idOf(flow, ""),
    await idOf(flow, ""),
  ];
  await evict(ids[0]);
  await newFlow(greeter("Edited"), flow);
  expect(await idOf(flow, "k")).toBe(ids[0]);
  await api("DELETE", `/api/flows/${flow}`);
  ids.push(await idOf(await newFlow(greeter(), flow), "k"));
  expect(new Set(ids.filter(Boolean)).size).toBe(7);
});

test("a key is free again after a refusal or an erasure", async () => {
  const flow = await newFlow();
  expect((await start(flow, "k".repeat(129))).status).toBe(400);
  expect((await start(flow, "k", { variables: { unknown: 1 } })).status).toBe(422);
  expect((await api("DELETE", `/api/conversations/${await idOf(flow, "k")}`)).status).toBe(204);
  const id = await idOf(flow, "k");
  const listed = async () => (await api("GET", `/api/flows/${flow}/conversations`)).body.conversations;
  await expect.poll(listed).toMatchObject([{ id }]);
});
