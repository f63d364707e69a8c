import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { serve } from "../../worker/http/router.ts";
import { routes } from "../../worker/http/routes.ts";
import { api, newFlow } from "../support/api.ts";

/** Every route that is not written here is the admin's alone. */
const WIDER = {
  "GET /": "public",
  "GET /health": "public",
  "GET /api/openapi.json": "public",
  "GET /api/schema/flow.json": "public",
  "GET /api/inbox/socket": "public",
  "GET /chat/:id": "public",
  "GET /chat/:id/settings": "public",
  "GET /chat/:id/socket": "public",
  "GET /api/session": "operator",
  "GET /api/inbox": "operator",
  "GET /api/inbox/flows": "operator",
  "GET /api/flows/:id/conversations": "operator",
  "GET /api/conversations/:id": "operator",
  "POST /api/conversations/:id/operator": "operator",
  "POST /api/flows/:id/conversations": "server",
  "POST /api/conversations/:id/messages": "server",
  "POST /api/conversations/:id/events": "server",
};

const EXPECTED = {
  public: { none: "in", wrong: "in", server: "in", operator: "in", admin: "in" },
  server: { none: 401, wrong: 401, server: "in", operator: 403, admin: "in" },
  operator: { none: 401, wrong: 401, server: 403, operator: "in", admin: "in" },
  admin: { none: 401, wrong: 401, server: 403, operator: 403, admin: "in" },
};

const named = routes.map((route) => [`${route.method} ${route.path.replace(":flow", ":id")}`, route]);

test.each(named)("%s lets in just its tokens", async (name, { method, path }) => {
  const outcomes = {};
  for (const caller of Object.keys(EXPECTED.admin)) {
    const token = caller === "none" ? null : `${caller}-token`;
    const { status, body } = await api(method, path.replace(/:\w+/g, "1"), { token });
    expect(body.error?.code).not.toBe("internal_error");
    outcomes[caller] = status === 401 || status === 403 ? status : "in";
  }
  expect(outcomes).toEqual(EXPECTED[WIDER[name] ?? "admin"]);
});

test.each([undefined, "", "\n"])("with ADMIN_TOKEN %j, no token opens any route", async (ADMIN_TOKEN) => {
  const fetch = serve(routes);
  for (const [name, { method, path }] of named.filter(([name]) => WIDER[name] !== "public")) {
    for (const token of ["", "undefined", "admin-token", "operator-token", "server-token"]) {
      const init = { method, headers: { Authorization: `Bearer ${token}` } };
      const request = new Request(`https://chat.test${path.replace(/:\w+/g, "1")}`, init);
      expect((await fetch(request, { ...env, ADMIN_TOKEN })).status, name).toBe(401);
    }
  }
});

test("the server's token cannot run a draft", async () => {
  const path = `/api/flows/${await newFlow()}/conversations`;
  const statusOf = async (body) => (await api("POST", path, { body, token: "server-token" })).status;
  expect([await statusOf({ preview: true }), await statusOf({ version: 1 })]).toEqual([403, 400]);
});

test.each(["/api/inbox/socket", "/chat/a/socket"])("%s takes only a WebSocket", async (path) => {
  expect((await api("GET", path)).status).toBe(426);
});

test("the table names only routes that exist, and none is registered twice", () => {
  const names = named.map(([name]) => name);
  expect(names).toEqual(expect.arrayContaining(Object.keys(WIDER)));
  expect(new Set(names).size).toBe(names.length);
});

test("OpenAPI describes every route, with its parameters and tokens", async () => {
  const { paths } = (await api("GET", "/api/openapi.json", { token: null })).body;
  for (const [name, { method, path }] of named) {
    const { summary, parameters, security } = paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()];
    const roles = WIDER[name] === "public" ? [] : ["admin", WIDER[name] ?? []].flat();
    expect(summary, name).toBeTruthy();
    expect(security.flatMap(Object.keys), name).toEqual(roles);
    expect(parameters.filter((each) => each.in === "path").map((each) => `:${each.name}`)).toEqual(
      path.match(/:\w+/g) ?? [],
    );
  }
});
