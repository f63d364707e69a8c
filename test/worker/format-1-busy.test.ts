import { env } from "cloudflare:workers";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { conversation, objects, writtenAt } from "../fixtures/format-1-busy/objects.json";
import { embeddings, SETTINGS } from "../fixtures/format-1-busy/provider.ts";
import { api } from "../support/api.ts";
import { installScriptedModel } from "../support/scripted-model.ts";
import { restore } from "../support/stored-objects.ts";

// If this fails, add a migration: the files stay as they are.

const model = installScriptedModel();
afterAll(() => model.uninstall());

const [embedded, hooks] = [[], []];
const get = async (path) => (await api("GET", path)).body;
const search = async (query) =>
  (await api("POST", "/api/knowledge/shop/search", { body: { query } })).body.results.map(({ text }) => text);

beforeAll(async () => {
  Object.assign(env, SETTINGS, { WEBHOOK_URL: "http://model.test/hook" });
  model.route("/page.txt", () => new Response("Ferns like shade."));
  model.route("/embeddings", async (request) => {
    embedded.push(...(await request.clone().json()).input);
    return embeddings(request);
  });
  model.route("/hook", async (request) => {
    const receiver = new Webhook(SETTINGS.WEBHOOK_SECRET, { format: "raw" });
    hooks.push(receiver.verify(await request.text(), Object.fromEntries(request.headers)));
    return new Response();
  });
  await restore("format-1-busy", objects);
});

test("a fetch that was cut off is finished", async () => {
  await expect.poll(() => get("/api/knowledge/shop/sources/site")).toMatchObject({ status: "done" });
  expect(await search("ferns")).toEqual(["Ferns like shade."]);
});

test("stored vectors find by meaning, and are not made again", async () => {
  await expect.poll(async () => (await get("/api/knowledge/shop")).embeddings.pending).toBe(0);
  expect(await search("money")).toEqual(["We refund within a week."]);
  expect(await search("parcel")).toEqual(["Delivery takes three days."]);
  expect(embedded.join()).not.toMatch(/refund|Delivery/);
});

test("an unsent webhook is sent", async () => {
  await expect.poll(() => hooks).toMatchObject([{ data: { id: conversation, flow: "shop" } }]);
});

test("a folded conversation is found and counted", async () => {
  const { conversations } = await get("/api/flows/shop/conversations?search=zzyzx+parcel299");
  expect(conversations).toMatchObject([{ id: conversation }]);
  vi.setSystemTime(writtenAt);
  const { totals } = await get("/api/flows/shop/figures?days=2").finally(() => vi.useRealTimers());
  expect(totals).toMatchObject({ conversations: 1, turns: 1, handoffs: 1 });
});
