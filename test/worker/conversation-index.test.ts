import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fold } from "../../worker/objects/index/fold.ts";
import { MIGRATIONS } from "../../worker/objects/index/tables.ts";
import { Tables } from "../../worker/objects/schema.ts";
import { allPages, api, newFlow, summaryOf } from "../support/api.ts";
import { countRowsWritten, everythingStored } from "../support/storage.ts";

const indexOf = (flow) => env.CONVERSATION_INDEXES.getByName(flow);
const said = (seq, text) => ({
  seq,
  messages: [{ id: `m${seq}`, seq, at: 0, role: "visitor", text }],
  trace: [],
});
const entry = (type, more = {}) => ({ type, at: Date.now(), turn: 1, node: "hello", ...more });
const figures = async (flow) => (await api("GET", `/api/flows/${flow}/figures?days=3`)).body;

async function search(flow, text, more = "") {
  const pages = await allPages(
    `/api/flows/${flow}/conversations?limit=1&search=${encodeURIComponent(text)}${more}`,
  );
  return pages.flatMap((page) => page.conversations.map(({ id }) => id));
}

const foldAll = (flow) =>
  runInDurableObject(indexOf(flow), (_, { storage }) => {
    const tables = new Tables(storage, MIGRATIONS);
    fold(tables, tables.read("SELECT * FROM conversations WHERE pending"));
  });

test("the list runs newest first, by status, with no gap or repeat between pages", async () => {
  const flow = await newFlow();
  const summaries = [5, 1, 3, 3, 3, 9].map((startedAt, n) =>
    summaryOf(flow, { startedAt, status: n % 2 ? "closed" : "open" }),
  );
  for (const summary of summaries) await indexOf(flow).report(summary, []);
  const list = async (query) =>
    (await allPages(`/api/flows/${flow}/conversations?limit=2${query}`)).flatMap(
      (page) => page.conversations,
    );
  expect(await list("")).toHaveLength(6);
  expect((await list("&status=closed")).map(({ startedAt }) => startedAt)).toEqual([9, 3, 1]);
  expect((await list("")).map(({ startedAt }) => startedAt)).toEqual([9, 5, 3, 3, 3, 1]);
});

describe.each([
  ["pending", async () => {}],
  ["folded", foldAll],
])("while %s", (_, settle) => {
  test("search finds ids, users and words, across reports", async () => {
    const flow = await newFlow();
    const a = summaryOf(flow, { id: "alpha-1", startedAt: 2, user: "kim@shop.example" });
    const b = summaryOf(flow, { id: "beta-2", startedAt: 1, status: "closed" });
    await indexOf(flow).report(a, [said(1, "My CAFÉ order 4711 is late")]);
    await indexOf(flow).report(b, [said(1, "我想申请退款 for my order, ПРИВЕТ")]);
    await foldAll(flow);
    await indexOf(flow).report({ ...a, seq: 2 }, [said(2, "a refund, please")]);
    await indexOf(flow).report({ ...b, seq: 2 }, []);
    await settle(flow);
    for (const text of ["alpha-1", "Kim@shop.example", "cafe", "471", "refund order"]) {
      expect(await search(flow, text), text).toEqual([a.id]);
    }
    for (const text of ["退款", "申", "申请退", "привет"])
      expect(await search(flow, text), text).toEqual([b.id]);
    expect(await search(flow, "order")).toEqual([a.id, b.id]);
    expect(await search(flow, "order", "&status=closed")).toEqual([b.id]);
    for (const text of ['"', "NEAR(x y) OR *", "%", "refund 退款", "efund"])
      expect(await search(flow, text), text).toEqual([]);
  });

  test("figures count each trace entry once, however often it is reported", async () => {
    const flow = await newFlow();
    const summary = summaryOf(flow);
    const model = (firstWordMs) =>
      entry("model", { attempts: 2, firstWordMs, usage: { input: 10, output: 3 } });
    const first = {
      ...said(1, "hi"),
      trace: [
        entry("enter"),
        entry("message"),
        model(100),
        model(200),
        model(900),
        entry("rating", { value: 1, previous: 0 }),
      ],
    };
    const second = {
      ...said(2, "help"),
      trace: [
        entry("edge", { to: "person", index: 0 }),
        entry("edge", { to: "inner", index: 0, workflow: "lookup" }),
        entry("enter", { node: "person" }),
        entry("status", { status: "human" }),
        entry("status", { status: "human", operator: "Kim" }),
        entry("rating", { value: -1, previous: 1 }),
        entry("model", { attempts: 0, error: { code: "budget_spent" } }),
        entry("error", { error: { code: "budget_spent" } }),
        entry("tool", { error: { code: "timeout" } }),
        entry("error", { error: { code: "runaway" } }),
      ],
    };
    await indexOf(flow).report(summary, [first]);
    await settle(flow);
    await indexOf(flow).report({ ...summary, seq: 2, node: "person" }, [first, second]);
    await indexOf(flow).report({ ...summary, seq: 2, node: "person" }, [first, second]);
    await indexOf(flow).report(summary, [first]);
    await settle(flow);
    expect(await indexOf(flow).reported(summary.id)).toBe(2);
    expect(await figures(flow)).toEqual({
      days: [expect.anything(), expect.anything(), expect.anything()],
      totals: {
        conversations: 1,
        turns: 1,
        handoffs: 1,
        ratings: { up: 0, down: 1 },
        modelCalls: 6,
        tokens: { input: 30, output: 9, cached: 0 },
        budgetSpent: 1,
        errors: { runaway: 1, timeout: 1 },
        firstWordMs: { mean: 400, median: 200, p95: 900 },
      },
      budget: { used: 0, limit: 5000 },
      edges: [{ from: "hello", to: "person", index: 0, count: 1 }],
      nodes: [
        { node: "person", entered: 1, stopped: 1 },
        { node: "hello", entered: 1, stopped: 0 },
      ],
    });
  });

  test("erasure leaves no word in any table, keeps the figures, and outlasts a late report", async () => {
    const flow = await newFlow();
    const summary = summaryOf(flow, { user: "zzuser", lastMessage: "qqsecret" });
    await indexOf(flow).report(summary, [said(1, "qqsecret")]);
    await indexOf(flow).report(summaryOf(flow), [said(1, "other")]);
    await settle(flow);
    expect(await everythingStored(indexOf(flow))).toContain("qqsecret");
    await indexOf(flow).remove(summary.id);
    await indexOf(flow).report({ ...summary, seq: 5 }, [said(5, "qqsecret")]);
    expect(await everythingStored(indexOf(flow))).not.toMatch(/qqsecret|zzuser/);
    expect((await figures(flow)).totals.conversations).toBe(2);
  });
});

test("a long list is searched as a plain scan would search it", async () => {
  const flow = await newFlow();
  const rows = Array.from({ length: 900 }, (_, n) => ({
    id: `x${n}`,
    status: n % 7 ? "open" : "closed",
    words: ["order", `n${n}`, `tenth${n % 10}`, n % 2 ? "odd" : "even", n < 600 ? "early" : "late"],
  }));
  await runInDurableObject(indexOf(flow), async (index, { storage }) => {
    const report = ({ id, status }, n, seq, words) =>
      index.report(summaryOf(flow, { id, status, seq, startedAt: n }), [said(seq, words.join(" "))]);
    for (const [n, row] of rows.entries()) await report(row, n, 1, row.words.slice(0, 3));
    const tables = new Tables(storage, MIGRATIONS);
    fold(tables, tables.read("SELECT * FROM conversations"));
    for (const [n, row] of rows.entries()) await report(row, n, 2, row.words.slice(3));
    fold(tables, tables.read("SELECT * FROM conversations WHERE n % 300 > 0"));
  });
  const word = fc.constantFrom(
    "o",
    "order",
    "odd",
    "even",
    "early",
    "late",
    "tenth3",
    "n1",
    "n33",
    "n899",
    "z",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(word, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(undefined, "open", "closed"),
      async (words, status) => {
        const found = [];
        for (let after = Number.MAX_SAFE_INTEGER; after;) {
          const page = await indexOf(flow).list({ search: words.join(" "), status, after }, 40);
          found.push(...page.conversations.map(({ id }) => id));
          after = Number(page.next);
        }
        const matches = (row) => words.every((start) => row.words.some((each) => each.startsWith(start)));
        const expected = rows.filter((row) => matches(row) && row.status === (status ?? row.status));
        expect(found).toEqual(expected.map(({ id }) => id).reverse());
      },
    ),
    { seed: 1, numRuns: 80 },
  );
});

test("a running conversation's report writes one row", async () => {
  const flow = await newFlow();
  const summary = summaryOf(flow);
  await indexOf(flow).report(summary, [said(1, "one")]);
  const commit = { ...said(2, "two"), trace: [entry("message")] };
  const report = (index) => index.report({ ...summary, seq: 2, node: "next" }, [commit]);
  expect(await countRowsWritten(indexOf(flow), report)).toBe(1);
});

test("pending rows stay bounded, and nothing is lost in folding", async () => {
  const flow = await newFlow();
  const pending = await runInDurableObject(indexOf(flow), async (index, { storage }) => {
    const long = Array.from({ length: 3_000 }, (_, n) => `long${n}`).join(" ");
    for (let n = 0; n < 4_000; n++) {
      await index.report(summaryOf(flow, { id: `c${n}`, startedAt: Date.now() - n * 9 }), [
        said(1, n === 3_999 ? long : `w${n}x`),
      ]);
    }
    return storage.sql.exec("SELECT count(*) AS n FROM conversations WHERE pending").one().n;
  });
  expect(pending).toBeLessThan(3_500);
  expect(await search(flow, "w7x")).toEqual(["c7"]);
  expect(await search(flow, "long0 long2999")).toEqual(["c3999"]);
  expect((await figures(flow)).totals.conversations).toBe(4_000);
});
