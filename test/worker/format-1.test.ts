import { env } from "cloudflare:workers";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import flow from "../fixtures/format-1/flow.json";
import { browser, objects, writtenAt } from "../fixtures/format-1/objects.json";
import { api } from "../support/api.ts";
import { connect } from "../support/conversation.ts";
import { installScriptedModel } from "../support/scripted-model.ts";
import { restore } from "../support/stored-objects.ts";

// What format 1 stored when it was killed in mid-work. If this fails, add a migration: the files stay as they are.

const model = installScriptedModel();
afterAll(() => model.uninstall());

let ids;
const get = async (path) => (await api("GET", path)).body;
const viewOf = (name) => get(`/api/conversations/${ids[`conversation-${name}`]}`);
const lastText = (name) => async () => (await viewOf(name)).messages.at(-1).text;

beforeAll(async () => {
  model.respond("Not much.");
  model.route("/stock", () => Response.json(7));
  ids = await restore("format-1", objects);
});

test("every class of object is in it", () => {
  const bindings = Object.keys(env).filter(
    (name) => !name.startsWith("__") && env[name] instanceof env.FLOWS.constructor,
  );
  expect(new Set(Object.values(objects).map(({ binding }) => binding))).toEqual(new Set(bindings));
});

test("scripted audio is there, and is not made again", async () => {
  const stored = await get("/api/flows/desk/speech");
  expect(stored.ready).toBeGreaterThan(0);
  await api("POST", "/api/flows/desk/versions/1/publish");
  expect(await get("/api/flows/desk/speech")).toEqual({ ...stored, pending: 0, failed: 0 });
});

test("the flow is listed, read and compared, and its versions can still be published", async () => {
  expect((await get("/api/flows")).flows).toMatchObject([{ id: "desk", published: 1, latest: 2 }]);
  expect(await get("/api/flows/desk")).toEqual(flow);
  expect((await get("/api/flows/desk/diff")).changes).toMatchObject([{ after: "Desk, next" }]);
  expect((await api("POST", "/api/flows/desk/versions/2/publish")).body).toMatchObject({ published: true });
});

test("a timer fires, and a reply and a tool call that were cut off are finished", async () => {
  // The list is read first, because it wakes no conversation.
  const closed = () => get("/api/flows/desk/conversations?status=closed");
  await expect.poll(async () => (await closed()).conversations, { timeout: 60_000 }).toHaveLength(2);
  await expect.poll(lastText("timer")).toBe("Time is up.");
  await expect.poll(lastText("tool")).toBe("7 in stock.");
  await expect.poll(lastText("reply")).toBe("Not much.");
});

test("a browser resumes, and the model gets its history and the documents", async () => {
  const visitor = await connect("desk", { ...browser, conversation: ids["conversation-waiting"].toString() });
  expect(visitor.texts().slice(-2)).toEqual(["Where do ferns grow?", "In the shade."]);
  expect(await visitor.ask({ type: "message", id: "question", text: "Again" })).toEqual({
    type: "ack",
    id: "question",
  });
  expect(await visitor.say("What do ferns like?")).toEqual(["Not much."]);
  const { body } = model.requests.findLast(({ lastUserText }) => lastUserText.includes("What do ferns"));
  expect(JSON.stringify(body)).toMatch(/In the shade\..*Ferns like shade\./);
  const { trace } = await get(`/api/conversations/${visitor.welcome.conversation}/trace`);
  expect(trace).toContainEqual(expect.objectContaining({ type: "set", name: "city", value: "Oslo" }));
});

test("the browser is remembered", async () => {
  const { welcome } = await connect("desk", { visitor: browser.visitor });
  expect((await get(`/api/conversations/${welcome.conversation}`)).variables).toEqual({ city: "Oslo" });
});

test("an operator finds the request, and answers it", async () => {
  const [{ id }] = (await get("/api/inbox")).conversations;
  const operate = (body) =>
    api("POST", `/api/conversations/${id}/operator`, { body: { ...body, operator: "Kim" } });
  await operate({ action: "claim" });
  await operate({ action: "reply", text: "Here now." });
  expect(await lastText("person")()).toBe("Here now.");
  await operate({ action: "close" });
  await expect.poll(() => get("/api/inbox")).toEqual({ conversations: [] });
});

test("conversations are found and counted, and the budget is as it was left", async () => {
  const { conversations } = await get("/api/flows/desk/conversations?search=cacti");
  expect(conversations).toMatchObject([{ id: ids["conversation-reply"].toString() }]);
  vi.setSystemTime(writtenAt);
  const { totals, budget } = await get("/api/flows/desk/figures?days=2").finally(() => vi.useRealTimers());
  expect(totals.handoffs).toBe(1);
  expect(totals.turns).toBeGreaterThanOrEqual(12);
  expect(budget.used).toBeGreaterThanOrEqual(2);
});

test("the knowledge base is listed, searched and added to", async () => {
  const search = async (query) =>
    (await api("POST", "/api/knowledge/care/search", { body: { query } })).body.results.map(
      ({ document }) => document,
    );
  expect((await get("/api/knowledge")).bases).toMatchObject([{ id: "care", documents: 1 }]);
  await api("PUT", "/api/knowledge/care/documents/cacti.txt", { body: "Cacti like sun." });
  expect([await search("ferns"), await search("cacti")]).toEqual([["ferns.md"], ["cacti.txt"]]);
});
