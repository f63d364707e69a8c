import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listen } from "../support/listen.ts";
import { startServer } from "../support/server.ts";

const SECRET = "a/secret+value";
const ROUTES = {
  echo: (request, response) => response.end(JSON.stringify([request.method, request.headers.key])),
  moved: (_, response) => response.writeHead(303, { location: "/echo" }).end(),
  away: (_, response) => response.writeHead(307, { location: "https://elsewhere.invalid/" }).end(),
  cut: (request) => request.socket.destroy(),
  half: (request, response) =>
    response.writeHead(200, { "content-length": 9 }).write("{", () => request.socket.destroy()),
  stalled: (_, response) => response.write("{"),
  zipped: (_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(2e7))),
};

let api, server;
beforeAll(async () => {
  api = await listen((request, response) => ROUTES[request.url.slice(1)](request, response));
  server = await startServer({ settings: { SECRET_KEY: SECRET } });
});
afterAll(() => Promise.all([server.stop(), api.close()]));

async function tryTool(tool) {
  const id = crypto.randomUUID();
  await server.putFlow(id, {
    name: "A",
    start: "a",
    nodes: { a: { type: "tool", tool: "t" } },
    tools: { t: tool },
  });
  const { body } = await server.api("POST", `/api/flows/${id}/tools/t/test`, {});
  expect(JSON.stringify(body)).not.toContain(SECRET);
  return body;
}

test.each([
  ["echo", { result: ["POST", "[secret.KEY]"] }],
  ["moved", { result: ["GET", "[secret.KEY]"] }],
  ["away", { error: { code: "redirect" } }],
  ["cut", { error: { code: "outcome_unknown" } }],
  ["half", { error: { code: "outcome_unknown" } }],
  ["stalled", { error: { code: "outcome_unknown" } }],
  ["zipped", { error: { code: "too_large" } }],
])("a POST over a real connection to /%s gives %j", async (path, expected) => {
  const url = `${api.url}/${path}`;
  const timeoutSeconds = path === "stalled" ? 0.2 : 60;
  const tool = {
    type: "http",
    method: "POST",
    url,
    headers: { Key: "{{secret.KEY}}" },
    body: {},
    timeoutSeconds,
  };
  expect(await tryTool(tool)).toMatchObject(expected);
});

test("a static file is read", async () => {
  const { result } = await tryTool({ type: "http", url: "/widget.js" });
  expect(result).toBe(await (await fetch(`${server.url}/widget.js`)).text());
});

test("the bundled Worker runs code, and stops it", async () => {
  expect((await tryTool({ type: "code", code: "for (;;);" })).error.code).toBe("code_timeout");
  expect((await tryTool({ type: "code", code: "return 6 * 7" })).result).toBe(42);
});
