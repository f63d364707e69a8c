import { json } from "node:stream/consumers";
import { afterAll, beforeEach, expect, test } from "vitest";
import { baseOn } from "../support/knowledge.ts";
import { listen } from "../support/listen.ts";
import { startServer } from "../support/server.ts";

/** A model that knows two topics. Any other text gets a direction of its own. */
const TOPICS = [/refund|money/i, /parcel|delivery/i];
const directions = new Map();
function vectorOf(text, dimensions) {
  const topic = TOPICS.findIndex((pattern) => pattern.test(text));
  if (topic < 0 && !directions.has(text)) directions.set(text, TOPICS.length + directions.size);
  // The shared part makes unrelated texts look alike, as some real models do.
  return Array.from(
    { length: dimensions },
    (_, at) => (at === (directions.get(text) ?? topic) ? 1 : 0) + 0.1,
  );
}

let provider;
beforeEach(() => void (provider = { status: 200, dimensions: 300, longest: Infinity, calls: [] }));
const endpoint = await listen(async (request, response) => {
  const { model, input } = await json(request);
  provider.calls.push({ model, input });
  if (provider.hangs) return;
  const status = input.some((text) => text.length > provider.longest) ? 400 : provider.status;
  const data = input
    .map((text, index) => ({ index, embedding: vectorOf(text, provider.dimensions) }))
    .reverse();
  const body = status === 200 ? { data } : { error: { message: `Down, ${request.headers.authorization}` } };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
const server = await startServer({
  settings: {
    EMBEDDING_MODEL: "one",
    EMBEDDING_PROVIDER: "local",
    PROVIDER_LOCAL_BASE_URL: endpoint.url,
    PROVIDER_LOCAL_API_KEY: "secret-key",
  },
});
afterAll(() => Promise.all([server.stop(), endpoint.close()]));

const REFUND = "We refund within a week.";
const DELIVERY = "Delivery takes three days.";
const embedded = (base) => expect.poll(async () => (await base.get()).embeddings.pending).toBe(0);

async function filled() {
  const base = baseOn(server);
  await base.put("refund.txt", REFUND);
  await base.put("delivery.txt", DELIVERY);
  return base;
}

test("meaning finds what words do not, and both together come first", async () => {
  const base = await filled();
  await base.put("money.txt", "Your money is safe.");
  await embedded(base);
  expect(await base.texts("Where is my parcel?")).toEqual([DELIVERY]);
  expect(await base.texts("Can I have a refund?")).toEqual([REFUND, "Your money is safe."]);
  expect(await base.texts("Who painted that ceiling?")).toEqual([]);
});

test("a document's vectors go with it, and its neighbours' stay", async () => {
  const base = await filled();
  await base.put("long.md", Array.from({ length: 150 }, (_, at) => `## Refund ${at}\nText.`).join("\n"));
  await base.put("last.txt", "Delivery is free.");
  await embedded(base);
  await base.call("DELETE", "/documents/long.md");
  await base.call("DELETE", "/documents/delivery.txt");
  expect(await base.texts("money")).toEqual([REFUND]);
  expect(await base.texts("parcel")).toEqual(["Delivery is free."]);
});

test("while the provider fails, documents are found by their words, and it catches up later", async () => {
  provider.status = 503;
  const base = await filled();
  await expect
    .poll(async () => (await base.get()).embeddings)
    .toEqual({ model: "one", pending: 2, error: "Down, Bearer [key]" });
  expect(await base.texts("refund")).toEqual([REFUND]);
  provider.status = 200;
  await embedded(base);
  expect(await base.texts("money")).toEqual([REFUND]);
});

test("a provider that hangs delays one search, and its text is not logged", async () => {
  const base = await filled();
  await embedded(base);
  Object.assign(provider, { hangs: true, calls: [] });
  expect(await base.texts("refund for Ingrid")).toEqual([REFUND]);
  expect(await base.texts("delivery")).toEqual([DELIVERY]);
  expect(provider.calls).toHaveLength(1);
  await expect.poll(() => server.logs.join()).toContain("embedding_failed");
  expect(server.logs.join()).not.toContain("Ingrid");
});

test("a text that is too long for the model is sent shorter", async () => {
  provider.longest = 300;
  const base = baseOn(server);
  await base.put("a.txt", `${REFUND} `.repeat(40));
  await embedded(base);
  expect(await base.search("money")).toHaveLength(1);
});

test("documents are embedded again for another model, even under the same name", async () => {
  await server.restart({ settings: { EMBEDDING_MODEL: undefined } });
  const base = await filled();
  expect([await base.texts("money"), (await base.get()).embeddings, provider.calls]).toEqual([
    [],
    undefined,
    [],
  ]);

  for (const model of ["one", "two"]) {
    await server.restart({ settings: { EMBEDDING_MODEL: model } });
    await expect.poll(() => base.texts("money")).toEqual([REFUND]);
    expect(provider.calls).toContainEqual({ model, input: [REFUND, DELIVERY] });
  }
  provider.dimensions = 200;
  await expect.poll(() => base.texts("parcel")).toEqual([DELIVERY]);
});
