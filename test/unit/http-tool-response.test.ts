import { describe, expect, test, vi } from "vitest";
import { runTool } from "../support/tool-port.ts";

const API = "https://api.test";
const run = (answer, tool = {}, options = {}) =>
  runTool({ type: "http", url: API, ...tool }, { answer, ...options });
const json = (text) => new Response(text, { headers: { "Content-Type": "application/json" } });
const redirect = (status, Location) => new Response(null, { status, headers: { Location } });

describe("the result", () => {
  test.each([
    [json('\uFEFF{"a":1}'), { a: 1 }],
    [json("12"), 12],
    [json("Accepted"), "Accepted"],
    [json('{"id":1234567890123456789,"n":1e30}'), { id: "1234567890123456789", n: 1e30 }],
    [new Response("[1]"), [1]],
    [new Response("[info] 007"), "[info] 007"],
    [new Response(null, { status: 204 }), null],
  ])("is the parsed body (%#)", async (response, result) => {
    expect(await run(() => response)).toMatchObject({ ok: true, result });
  });

  test.each([
    ["ISO-8859-1", "latin1", "Müller"],
    ['"utf-16le"', "utf16le", "Müller"],
    ["ISO-8859-1", "utf8", "Müller"],
    ["unheard-of", "latin1", "M\uFFFDller"],
  ])("with charset=%s and written in %s is read as %s", async (charset, encoding, name) => {
    const headers = { "Content-Type": `application/json; charset=${charset}` };
    const response = new Response(Buffer.from('{"name":"Müller"}', encoding), { headers });
    expect((await run(() => response)).result).toEqual({ name });
  });

  test("a status of 400 or more fails with the start of the body", async () => {
    const { error } = await run(() => new Response(`No such order${"!".repeat(2e6)}`, { status: 404 }));
    expect(error).toEqual({
      code: "http_error",
      status: 404,
      message: expect.stringMatching(/404: No such order!{1,500}$/),
    });
  });

  test.each([
    ['{"a":', "bad_response"],
    ["[".repeat(1e5) + "]".repeat(1e5), "too_large"],
    [`${"[".repeat(1e5)}1234567890123456789${"]".repeat(1e5)}`, "bad_response"],
  ])("unusable JSON fails (%#)", async (text, code) => {
    expect((await run(() => json(text))).error.code).toBe(code);
  });

  test("reading stops at 1 MB", async () => {
    const cancel = vi.fn();
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)), cancel });
    expect((await run(() => new Response(endless))).error.code).toBe("too_large");
    expect(cancel).toHaveBeenCalledOnce();
    expect((await run(() => new Response("x".repeat(1e6)))).ok).toBe(true);
  });
});

describe("redirects", () => {
  test.each([
    [302, "GET", ""],
    [303, "GET", ""],
    [307, "POST", "[1]"],
  ])("%i within the origin is followed", async (status, method, body) => {
    const answer = (_, count) => (count === 1 ? redirect(status, "/next") : json("1"));
    const { result, sent } = await run(answer, { method: "POST", body: [1] });
    expect([result, sent[1]]).toMatchObject([1, { method, body, url: `${API}/next` }]);
  });

  test.each([
    "https://other.test/",
    "//other.test",
    "http://api.test/",
    "https://api.test:8443/",
    "https://[",
  ])("one to %s fails", async (location) => {
    const { error, sent } = await run(() => redirect(302, location));
    expect([error.code, sent.length]).toEqual(["redirect", 1]);
  });

  test.each([
    ["POST", { code: "redirect", status: 303 }],
    ["GET", { code: "http_error", status: 404 }],
  ])("a %s that is sent on to a missing page fails with %j", async (method, error) => {
    const answer = (_, count) => (count === 1 ? redirect(303, "/thanks") : new Response("", { status: 404 }));
    expect(await run(answer, { method })).toMatchObject({ error });
  });

  test("a loop ends", async () => {
    expect((await run(() => redirect(302, "/"))).error.code).toBe("redirect");
  });
});

describe.each([
  ["no answer", "timeout", () => new Promise(() => {})],
  ["a stalled body", "timeout", () => new Response(new ReadableStream())],
  ["a cut connection", "network", () => Promise.reject(new Error("lost"))],
  [
    "a cut body",
    "network",
    () => new Response(new ReadableStream({ pull: (stream) => stream.error(new Error("lost")) })),
  ],
])("%s", (_, code, answer) => {
  test.each([
    [{ method: "GET" }, code],
    [{ method: "PUT" }, code],
    [{ method: "POST", idempotent: true }, code],
    [{ method: "POST" }, "outcome_unknown"],
    [{ method: "PATCH" }, "outcome_unknown"],
  ])("fails %j as %s", async (tool, expected) => {
    const { error, sent } = await run(answer, { ...tool, timeoutSeconds: code === "timeout" ? 0.1 : 100 });
    expect([error.code, sent.length]).toEqual([expected, 1]);
  });
});

describe("secrets", () => {
  const KEY = 'alpha/"bravo" +é&charlie=';
  const tool = {
    method: "POST",
    query: { k: "{{secret.KEY}}" },
    headers: { K: "{{secret.KEY}}" },
    body: { k: "{{secret.KEY}}" },
  };
  const escaped = JSON.stringify(KEY);
  const echoes = [
    KEY,
    escaped,
    JSON.stringify(escaped),
    escaped.replace("/", "\\/").replace("é", "\\u00E9").replace("&", "\\u0026"),
    encodeURIComponent(KEY),
    encodeURIComponent(KEY).toLowerCase(),
    encodeURIComponent(encodeURIComponent(KEY)),
    new URLSearchParams({ k: KEY }).toString(),
    KEY.replace("&", "&amp;").replaceAll('"', "&quot;").replace("/", "&#x2F;"),
    ".".repeat(465) + KEY,
  ];

  test.each(echoes)("are masked when echoed as %s", async (echo) => {
    const answers = [
      () => new Response(echo),
      () => new Response(echo, { status: 401 }),
      () => Response.json({ [echo]: [echo] }),
      () => Promise.reject(new Error(echo)),
    ];
    for (const answer of answers) {
      const { sent, ...outcome } = await run(answer, tool, { secrets: { KEY } });
      expect(JSON.parse(sent[0].body).k).toBe(KEY);
      expect(JSON.stringify(outcome)).not.toMatch(/alpha|bravo|charlie/);
      expect(outcome.request.headers.k).toBe("[secret.KEY]");
    }
  });

  test("are masked as numbers, in redirects, and when another tool's", async () => {
    const secrets = { KEY: "4821", OTHER: "another-key", SHORT: "on" };
    const { result } = await run(() => Response.json([4821, "another-key", "on"]), tool, { secrets });
    expect(result).toEqual(["[secret.KEY]", "[secret.OTHER]", "on"]);
    const { error } = await run(() => redirect(302, "https://other.test/?k=4821"), tool, { secrets });
    expect(error.message).toContain("?k=[secret.KEY]");
  });

  test("as long as a private key are masked", async () => {
    const KEY = "abc+/\n".repeat(4000).trim();
    expect((await run(() => Response.json([KEY]), tool, { secrets: { KEY } })).result).toEqual([
      "[secret.KEY]",
    ]);
  });
});

test("the global fetch is looked up at each call", async () => {
  const spy = vi.spyOn(globalThis, "fetch").mockResolvedValue(json("7"));
  const { result } = await run(undefined, {}, { fetch: undefined });
  spy.mockRestore();
  expect(result).toBe(7);
});
