import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { readAhead } from "../../../worker/objects/conversation/flow-cache.ts";
import { greeter, newFlow, uniqueId } from "../../support/api.ts";
import { connect } from "../../support/conversation.ts";

afterEach(() => vi.useRealTimers());

test("a flow that was read ahead is read again once hello is late", async () => {
  const flow = await newFlow();
  vi.setSystemTime(Date.now());
  const read = readAhead(env, flow);
  expect((await read()).version).toBe(1);
  await newFlow(greeter("Changed"), flow);
  expect((await read()).version).toBe(1);
  vi.setSystemTime(Date.now() + 2_000);
  expect((await read()).version).toBe(2);
});

test("a socket that holds back its hello meets the flow's newest rules", async () => {
  const flow = await newFlow();
  const visitor = await connect(flow, { silent: true });
  await newFlow(greeter("Hello", { access: { requireIdentity: true } }), flow);
  vi.setSystemTime(Date.now() + 2_000);
  expect(await visitor.ask({ type: "hello" })).toMatchObject({ code: "identity_required" });
});

test("a flow that is first published after the socket opened is found", async () => {
  const flow = uniqueId();
  const visitor = await connect(flow, { silent: true });
  await newFlow(greeter("Just in time"), flow);
  expect((await visitor.ask({ type: "hello" })).messages).toMatchObject([{ text: "Just in time" }]);
});
