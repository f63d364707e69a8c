import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { api, greeter, newFlow } from "../../support/api.ts";
import { connect, evict, identity, publish, start, stubOf } from "../../support/conversation.ts";
import { agent } from "../../support/engine.ts";
import { installScriptedModel } from "../../support/scripted-model.ts";
import { everythingStored } from "../../support/storage.ts";

const model = installScriptedModel();
afterAll(() => model.uninstall());
afterEach(() => vi.useRealTimers());

const indexOf = (flow) => env.CONVERSATION_INDEXES.getByName(flow);
const alarmOf = (stub) => runInDurableObject(stub, (_, { storage }) => storage.getAlarm());
const storedBy = ({ id }) => everythingStored(stubOf(id));
const listed = async (flow) => (await indexOf(flow).list({}, 200)).conversations.length;
const daysOn = (days) => vi.setSystemTime(Date.now() + days * 86_400_000);

const desk = (retentionDays) => ({
  name: "Desk",
  start: "ask",
  access: { retentionDays },
  nodes: {
    ask: { type: "say", message: "Yes?", wait: true, edges: [{ to: "person" }] },
    person: { type: "transfer", edges: [{ on: "timeout", seconds: 30_000_000, to: "ask" }] },
  },
});

/** Conversations that are listed and asleep. The first waits for a person. */
async function dormant(flow, count) {
  const chats = await Promise.all(Array.from({ length: count }, () => start(flow)));
  await chats[0].send("Zzyzx");
  await expect.poll(() => listed(flow)).toBe(count);
  await expect.poll(() => everythingStored(indexOf(flow))).toContain("zzyzx");
  await Promise.all(chats.map(({ id }) => evict(id)));
  return chats;
}

describe("retentionDays", () => {
  test.each([undefined, 365])("reaches dormant conversations when it is cut from %s", async (before) => {
    const flow = await newFlow(desk(before));
    const chats = await dormant(flow, 60);
    await newFlow(desk(1e-9), flow);
    await expect.poll(() => listed(flow)).toBe(0);
    for (const chat of chats) await expect.poll(() => storedBy(chat)).toBe("");
    expect(await everythingStored(indexOf(flow))).not.toMatch(/zzyzx/i);
    expect(await everythingStored(env.INBOX.getByName("inbox"))).not.toMatch(/zzyzx/i);
  });

  test("erases a dormant conversation when its time comes, and not before", async () => {
    const flow = await newFlow(desk());
    const [active, quiet] = await dormant(flow, 2);
    await newFlow(desk(30), flow);
    await expect.poll(async () => (await alarmOf(indexOf(flow))) ?? 0).toBeGreaterThan(Date.now() + 60_000);
    expect(await listed(flow)).toBe(2);
    daysOn(20);
    // The list has yet to hear of this.
    await active.send("Still here");
    daysOn(11);
    await runDurableObjectAlarm(indexOf(flow));
    expect(await storedBy(quiet)).toBe("");
    expect(await active.texts()).toContain("Still here");
  });

  test("is refused past the time for which an alarm can be set", async () => {
    const { body } = await api("PUT", "/api/flows/forever", { body: desk(99_999) });
    expect(body.problems).toMatchObject([{ severity: "error", message: expect.stringMatching(/36,?500/) }]);
  });

  test("is applied before a read or a message, and no longer once it is taken away", async () => {
    const flow = await newFlow(desk(30));
    const chats = await Promise.all(Array.from({ length: 4 }, () => start(flow)));
    const [read, recorded, written, spared] = chats;
    for (const { id } of chats) {
      await runInDurableObject(stubOf(id), (_, { storage }) => storage.deleteAlarm());
    }
    daysOn(31);
    expect([(await api("GET", read.path)).status, (await written.send("Hi")).status]).toEqual([404, 404]);
    expect((await api("GET", `${recorded.path}/test`)).status).toBe(404);
    expect([await storedBy(read), await storedBy(written)]).toEqual(["", ""]);
    await newFlow(desk(), flow);
    expect(await spared.texts()).toEqual(["Yes?"]);
  });
});

test.each([{}, { preview: true }])("a deleted flow's conversation %j is unreadable at once", async (body) => {
  const flow = await newFlow();
  const [viewed, traced, written] = [await start(flow, body), await start(flow, body), await start(flow)];
  await api("DELETE", `/api/flows/${flow}`);
  await newFlow(greeter("New"), flow);
  expect((await api("GET", viewed.path)).status).toBe(404);
  expect((await api("GET", `${traced.path}/trace`)).status).toBe(404);
  expect([await storedBy(viewed), await storedBy(traced)]).toEqual(["", ""]);
  expect(await (await start(flow)).texts()).toEqual(["New"]);
  expect((await written.send("Hi")).status).toBe(404);
});

test("an erased conversation gives back the model calls that it held", async () => {
  const flow = await publish({ a: agent() });
  const chat = await start(flow);
  model.respond("Fine.");
  await chat.send("Hi");
  await api("DELETE", chat.path);
  expect((await api("GET", `/api/flows/${flow}/figures`)).body.budget.used).toBe(1);
});

describe("memory", () => {
  const counting = {
    name: "Counter",
    start: "a",
    variables: { visits: { type: "number", scope: "memory" } },
    nodes: {
      a: { type: "logic", set: { visits: { add: 1 } }, edges: [{ to: "b" }] },
      b: { type: "say", message: "Visit {{visits}}", wait: true },
    },
  };
  async function visit(flow, hello) {
    const { welcome } = await connect(flow, hello);
    // Over HTTP, the answer waits until the memory is written.
    await api("POST", `/api/conversations/${welcome.conversation}/messages`, { body: { text: "Hi" } });
    return { ...welcome, words: welcome.messages[0].text };
  }

  test.each([
    ["conversation", (_, { conversation }) => `/api/conversations/${conversation}/memory`],
    ["token", (flow, { visitor }) => `/api/flows/${flow}/browsers/${visitor}`],
  ])("of a browser is erased by its %s, and no other's is", async (_, pathOf) => {
    const flow = await newFlow(counting);
    const [first, other] = [await visit(flow), await visit(flow)];
    expect((await api("DELETE", pathOf(flow, first))).status).toBe(204);
    expect((await visit(flow, { visitor: first.visitor })).words).toBe("Visit 1");
    expect((await visit(flow, { visitor: other.visitor })).words).toBe("Visit 2");
    expect((await api("DELETE", pathOf(flow, { conversation: "x", visitor: "x" }))).body.error).toBeDefined();
  });

  test("is not shared by guests whose id is blank", async () => {
    const flow = await newFlow(counting);
    for (const id of ["", "", " ", " ", null, null]) {
      expect(await (await start(flow, { user: { id } })).texts()).toEqual(["Visit 1"]);
    }
  });

  test.each([2 ** 60, "u".repeat(257)])(
    "is never keyed by an id that is rounded or too long (%#)",
    async (id) => {
      const flow = await newFlow(counting);
      expect((await start(flow, { user: { id } })).started.body.error.message).toMatch(/^body\.user\.id: /);
      const { welcome } = await connect(flow, { identity: await identity({ sub: id }) });
      expect(welcome).toMatchObject({ code: "identity_invalid", message: expect.stringContaining("(sub)") });
    },
  );
});
