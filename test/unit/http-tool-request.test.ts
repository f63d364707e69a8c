import { describe, expect, test } from "vitest";
import { runTool } from "../support/tool-port.ts";

const API = "https://api.test";
const FORM = { "Content-Type": "application/x-www-form-urlencoded" };
const INJECTION = 'a","admin":true,"b":"&admin=1';

const run = (tool, options) => runTool({ type: "http", url: API, ...tool }, options);

async function sent(tool, options) {
  const { error, sent } = await run(tool, options);
  expect(error).toBeUndefined();
  return sent[0];
}

async function expectRefusal(tool, options, code = "bad_request") {
  const { error, sent } = await run(tool, options);
  expect({ code: error?.code, sent }).toEqual({ code, sent: [] });
}

describe("the URL", () => {
  test.each([
    ["../admin", "..%2Fadmin"],
    ["%2e%2e", "%252e%252e"],
    ["..\\x", "..%5Cx"],
    ["a?b#c", "a%3Fb%23c"],
    ["é \ud800", "%C3%A9%20%EF%BF%BD"],
    [0, "0"],
    ["{{secret.KEY}}", "%7B%7Bsecret.KEY%7D%7D"],
  ])("keeps %j in its segment", async (id, encoded) => {
    const request = await sent(
      { url: `${API}/orders/{{params.id}}/items` },
      { params: { id }, secrets: { KEY: "k" } },
    );
    expect(request.url).toBe(`${API}/orders/${encoded}/items`);
  });

  test.each([
    ["{{params.id}}", ".."],
    ["{{params.id}}", "."],
    ["{{params.id}}", ""],
    ["{{params.id}}{{params.id}}", "."],
    ["%2E{{params.id}}", "."],
    ["%{{params.id}}", "2e"],
    ["x\\{{params.id}}", ".."],
    ["\t{{params.id}}", ".."],
  ])("refuses the segment %j with %j", (segment, id) =>
    expectRefusal({ url: `${API}/orders/${segment}/items` }, { params: { id } }),
  );

  test.each([
    "https://{{params.x}}/",
    "https://api.test{{params.x}}",
    "https://api.test:{{params.x}}/",
    "{{params.x}}",
    "https:///{{params.x}}",
    "//other.test/",
    "/\\other.test/",
    "file:///etc",
    "https://me:pass@api.test/",
    "https://api.test/?{{params.x}}=1",
  ])("refuses %s", (url) => expectRefusal({ url }, { params: { x: "other.test" } }));

  test("keeps the author's query, and adds to it", async () => {
    const request = await sent(
      {
        url: `${API}/{{shop|a/b}}?raw=%2F+&flag&q={{params.q}}#top`,
        query: { tags: "{{params.tags}}", page: { size: 5 }, who: "id {{user.id}}" },
      },
      { params: { q: "a&b=c", tags: ["x", "y"] }, vars: { user: { id: "u+1" } } },
    );
    expect(request.url).toBe(
      `${API}/a%2Fb?raw=%2F+&flag&q=a%26b%3Dc&tags=x&tags=y&page%5Bsize%5D=5&who=id%20u%2B1`,
    );
  });
});

describe("the body", () => {
  const post = (tool, params) => sent({ method: "POST", ...tool }, { params });

  test.each([
    [{ name: "{{params.name}}", note: "for {{params.name}}", n: "{{params.n}}" }],
    ['{"name": "{{params.name}}", "note": "for {{params.name}}", "n": {{params.n}}}'],
  ])("%j is JSON with no key added", async (body) => {
    const request = await post({ body }, { name: INJECTION, n: 2 });
    expect(JSON.parse(request.body)).toEqual({ name: INJECTION, note: `for ${INJECTION}`, n: 2 });
    expect(request.headers["content-type"]).toBe("application/json");
  });

  test("a bare token in JSON text is one value, and a long id is not rounded", async () => {
    const request = await post(
      { body: '{"id": 1234567890123456789, "n": {{params.n}}}' },
      { n: '1,"admin":true' },
    );
    expect(request.body).toBe('{"id":1234567890123456789,"n":"1,\\"admin\\":true"}');
  });

  test("a list of bare tokens is JSON too", async () => {
    const request = await post({ body: "[{{params.a}}, 2]" }, { a: INJECTION });
    expect(JSON.parse(request.body)).toEqual([INJECTION, 2]);
  });

  test.each([
    [{ body: { name: "{{params.name}}" }, headers: FORM }],
    [{ body: "name={{params.name}}", headers: FORM }],
    [{ body: "name={{params.name}}" }],
    [{ body: { name: "{{params.name}}" }, headers: { "content-type": "multipart/form-data" } }],
    [{ headers: FORM }],
  ])("%j is a form with no key added", async (tool) => {
    const { body, headers } = await post(tool, { name: INJECTION, extra: 1 });
    const form = await new Response(body, { headers }).formData();
    expect([...form]).toEqual([
      ["name", INJECTION],
      ["extra", "1"],
    ]);
  });

  test("XML is escaped, and other parameters go to the query", async () => {
    const request = await post({ body: "<a>{{params.a}}</a>" }, { a: "</a><b>", more: 1 });
    expect(request).toMatchObject({ body: "<a>&#60;/a&#62;&#60;b&#62;</a>", url: `${API}/?more=1` });
  });

  test("broken JSON text and a GET's body are refused", async () => {
    await expectRefusal({ method: "POST", body: '{"a": }' });
    await expectRefusal({ body: { a: 1 } });
  });
});

describe("headers", () => {
  test("a value can't break one", async () => {
    const { headers } = await sent(
      { headers: { "X-Name": "{{params.a}}", Cookie: "name={{params.b}}; {{secret.JAR}}" } },
      { params: { a: "é\r\nX-Admin: 1", b: "x; admin=1" }, secrets: { JAR: "s=1; t=2\n" } },
    );
    expect(headers).toEqual({
      "x-name": "%C3%A9%0D%0AX-Admin: 1",
      cookie: "name=x%3B%20admin%3D1; s=1; t=2",
      "idempotency-key": "key-1",
      "user-agent": "Turnpike",
    });
  });

  test("the author's Idempotency-Key stands", async () => {
    const { headers } = await sent({ headers: { "idempotency-key": "{{order}}" } }, { vars: { order: 7 } });
    expect(headers["idempotency-key"]).toBe("7");
  });

  test("Host takes no template", () => expectRefusal({ headers: { Host: "{{x}}" } }, { vars: { x: "a" } }));
});

describe("values that are missing", () => {
  const parameters = { note: { type: "text", required: false } };

  test.each([
    { url: `${API}/{{params.note}}` },
    { query: { a: "{{user.id}}" } },
    { query: { a: "see {{params.note}}" } },
    { headers: { A: "{{name}}" } },
    { method: "POST", body: { a: ["{{constructor}}"] } },
  ])("fail %j", (tool) => expectRefusal({ ...tool, parameters }, {}, "missing_value"));

  test("leave out a key that holds just an optional one", async () => {
    const keys = { a: "{{params.note}}", b: "{{nickname}}", c: "{{params.note|none}}" };
    const request = await sent(
      {
        method: "PUT",
        url: `${API}/?z={{nickname}}`,
        query: keys,
        headers: keys,
        body: { keys },
        parameters,
      },
      { optional: ["nickname"] },
    );
    expect(request).toMatchObject({ url: `${API}/?c=none`, body: '{"keys":{"c":"none"}}' });
    expect(Object.keys(request.headers).filter((name) => name.length === 1)).toEqual(["c"]);
  });

  test("a secret is named, and no other setting can be read", async () => {
    const { error } = await run(
      { query: { k: "{{secret.ADMIN_TOKEN}}" } },
      { settings: { ADMIN_TOKEN: "x" } },
    );
    expect(error).toEqual({ code: "missing_secret", message: expect.stringContaining("SECRET_ADMIN_TOKEN") });
  });
});

describe("unplaced parameters", () => {
  const options = {
    params: { id: 1, customer: "other", Role: "admin", q: "{{user.id}}" },
    vars: { user: { id: "me" } },
  };
  const written = { customer: "{{user.id}}" };

  test.each(["GET", "DELETE"])("go to a %s's query, under the author's keys", async (method) => {
    const request = await sent({ method, url: `${API}/{{params.id}}?role=guest`, query: written }, options);
    expect(request.url).toBe(`${API}/1?role=guest&customer=me&q=%7B%7Buser.id%7D%7D`);
  });

  test("go to a POST's body, under the author's keys in body and query alike", async () => {
    const request = await sent(
      { method: "POST", url: `${API}/{{params.id}}?role=guest`, body: written },
      options,
    );
    expect(JSON.parse(request.body)).toEqual({ customer: "me", q: "{{user.id}}" });
  });
});

describe("static files", () => {
  const tool = { url: "/data/{{params.name}}.json" };

  test("are read through the assets binding", async () => {
    const { request, sent } = await run(tool, { params: { name: "a b" } });
    expect([request.url, sent[0].via]).toEqual(["/data/a%20b.json", "assets"]);
  });

  test.each(["../index", "..\\index", "..%2findex"])("can't be left by %j", (name) =>
    expectRefusal(tool, { params: { name } }),
  );

  test("are only read", () => expectRefusal({ ...tool, method: "POST" }, { params: { name: "a" } }));
});

test("an unplaced parameter is sent under any name that args give it", async () => {
  const params = { "filter[status]": "open", "user.id": 7, "first name": "{{x}}" };
  const { searchParams } = new URL((await sent({}, { params })).url);
  expect(Object.fromEntries(searchParams)).toEqual({ ...params, "user.id": "7" });
  expect(JSON.parse((await sent({ method: "POST" }, { params })).body)).toEqual(params);
});
