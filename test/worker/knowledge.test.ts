import { evictDurableObject, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { createKnowledgePort } from "../../worker/knowledge/index.ts";
import { openBase } from "../../worker/knowledge/store/base.ts";
import { storedFormat } from "../../worker/objects/schema.ts";

const inBase = (id, work) =>
  runInDurableObject(env.KNOWLEDGE.getByName(id), (_, { storage }) => work(storage));
const draft = (hash, ...bodies) => ({
  id: "a",
  format: "text",
  hash,
  notes: [],
  chunks: bodies.map((body) => ({ heading: "", body })),
});

test("searching a base that does not exist finds and stores nothing", async () => {
  expect(await createKnowledgePort(env).search(["nowhere"], "lantern", 5)).toEqual([]);
  expect(await inBase("nowhere", storedFormat)).toBe(0);
});

test("a replacement that fails halfway leaves the previous version", async () => {
  const file = { name: "a", contentType: "text/plain", bytes: new TextEncoder().encode("Lantern") };
  await env.KNOWLEDGE.getByName("halfway").putDocument("halfway", file, {});
  await inBase("halfway", (storage) => {
    const { documents } = openBase(storage, {});
    expect(() => documents.save(draft("2", "Stove", null))).toThrow(/NOT NULL/);
  });
  const found = await createKnowledgePort(env).search(["halfway"], "lantern stove", 5);
  expect(found.map(({ text }) => text)).toEqual(["Lantern"]);
});

test("a full base refuses more, but takes a replacement of the same size", () =>
  inBase("full", (storage) => {
    const { documents } = openBase(storage, {});
    documents.save(draft("1", "Lantern"));
    storage.sql.exec("UPDATE totals SET chunks = 100000");
    expect(documents.save(draft("2", "Stove")).change).toBe("replaced");
    expect(() => documents.save(draft("3", "Stove", "Rope"))).toThrow(/100,000 chunks/);
  }));

test("a flow is not given the address of a private source's page", async () => {
  await inBase("private", (storage) => {
    const page = { ...draft("1", "Lantern"), id: "wiki:https://intranet.test/a.txt?key=1", source: "wiki" };
    openBase(storage, {}).documents.save(page);
  });
  await evictDurableObject(env.KNOWLEDGE.getByName("private"));
  expect(await createKnowledgePort(env).search(["private"], "lantern", 5)).toEqual([
    { document: "wiki", text: "Lantern", score: expect.any(Number) },
  ]);
});

test("a replaced document's words stop counting", () =>
  inBase("counted", (storage) => {
    const { documents } = openBase(storage, {});
    documents.save({ ...draft("0", ...Array(100).fill("Rope")), id: "b" });
    for (const hash of ["1", "2", "3"]) documents.save(draft(hash, "Lantern"));
    expect([...documents.keywords.frequencies(["_lantern_"])]).toEqual([["_lantern_", 1]]);
  }));
