import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { api, converse, newFlow, summaryOf } from "../support/api.ts";
import { everythingStored } from "../support/storage.ts";

const FLOW = {
  name: "Desk",
  start: "ask",
  variables: { city: { type: "text", description: "The city", scope: "memory" } },
  nodes: {
    ask: { type: "ask", message: "Where?", collect: ["city"], edges: [{ to: "person" }] },
    person: { type: "transfer", message: "One moment." },
  },
};
const USER = "auth0|kim/1";

const get = async (path) => (await api("GET", path)).body;
const memoryOf = (flow) => env.MEMORIES.getByName(`${flow}/user:${USER}`);
const remembered = async (flow) => (await converse(flow, [], { user: { id: USER } })).variables.city;
const inboxOf = async (flow) => (await get("/api/inbox")).conversations.filter((each) => each.flow === flow);

/** A conversation that has reached the inbox and the visitor's memory. */
async function waitingVisitor() {
  const flow = await newFlow(FLOW);
  const { id } = await converse(flow, ["Zzyzx"], { user: { id: USER } });
  await expect.poll(() => inboxOf(flow)).toHaveLength(1);
  await expect.poll(() => everythingStored(memoryOf(flow))).toContain("Zzyzx");
  return { flow, id };
}

test("a conversation reaches the list and the figures, and erasure takes its text from everywhere", async () => {
  const { flow, id } = await waitingVisitor();
  const found = async () => (await get(`/api/flows/${flow}/conversations?search=zzyzx`)).conversations;
  await expect.poll(found).toMatchObject([{ id, user: USER, status: "human" }]);
  expect(await get(`/api/flows/${flow}/figures`)).toMatchObject({
    totals: { conversations: 1, turns: 1, handoffs: 1 },
    edges: [{ from: "ask", to: "person", index: 0, count: 1 }],
  });
  expect((await api("DELETE", `/api/conversations/${id}`)).status).toBe(204);
  expect(await inboxOf(flow)).toEqual([]);
  expect(await everythingStored(env.CONVERSATION_INDEXES.getByName(flow))).not.toMatch(/zzyzx|auth0/i);
});

test("a visitor's memory is erased by their id", async () => {
  const { flow } = await waitingVisitor();
  expect(await remembered(flow)).toBe("Zzyzx");
  expect((await api("DELETE", `/api/flows/${flow}/memory/${encodeURIComponent(USER)}`)).status).toBe(204);
  expect(await everythingStored(memoryOf(flow))).toBe("");
  expect(await remembered(flow)).toBeUndefined();
});

test.each([true, false])(
  "a flow made again shows nothing of the deleted one (listed first: %s)",
  async (isListed) => {
    const { flow, id } = await waitingVisitor();
    const report = () => env.CONVERSATION_INDEXES.getByName(flow).report(summaryOf(flow, { id }), []);
    if (isListed) await report();
    await api("DELETE", `/api/flows/${flow}`);
    await newFlow(FLOW, flow);
    await report();
    await env.INBOX.getByName("inbox").update(summaryOf(flow, { requestedAt: 1 }));
    expect((await get(`/api/flows/${flow}/conversations`)).conversations).toEqual([]);
    expect((await get(`/api/flows/${flow}/figures`)).totals.conversations).toBe(0);
    expect(await inboxOf(flow)).toEqual([]);
    expect(await everythingStored(memoryOf(flow))).toBe("");
    await expect.poll(async () => (await api("GET", `/api/conversations/${id}`)).status).toBe(404);
  },
);

test("deletion reaches more memories than one batch, and hides those it has yet to reach", async () => {
  const flow = await newFlow(FLOW);
  const memories = Array.from({ length: 120 }, (_, n) => env.MEMORIES.getByName(`${flow}/user:${n}`));
  await Promise.all(
    memories.map((memory) => memory.write({ flow, version: 1 }, { city: "Zzyzx", old: true })),
  );
  await api("DELETE", `/api/flows/${flow}`);
  await newFlow(FLOW, flow);
  await Promise.all(memories.map((memory) => memory.write({ flow, version: 2 }, { city: "Oslo" })));
  for (const memory of memories) expect(await memory.read(flow)).toEqual({ city: "Oslo" });
  const owed = () =>
    runInDurableObject(env.FLOWS.getByName(flow), (_, { storage }) =>
      storage.sql.exec("SELECT * FROM memories WHERE generation = 0").toArray(),
    );
  await expect.poll(owed).toEqual([]);
  for (const memory of memories) expect(await everythingStored(memory)).toBe('city\n1\n"Oslo"');
});

test("a deleted flow's conversation writes no memory for a new flow of the same id", async () => {
  const flow = await newFlow(FLOW);
  await api("DELETE", `/api/flows/${flow}`);
  await newFlow(FLOW, flow);
  await memoryOf(flow).write({ flow, version: 1 }, { city: "Zzyzx" });
  expect(await everythingStored(memoryOf(flow))).toBe("");
});
