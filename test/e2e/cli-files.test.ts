import { expect, test } from "vitest";
import { greeting, project } from "../support/cli.ts";

const COMMANDS = [
  "init",
  "dev",
  "check",
  "test",
  "chat",
  "push",
  "pull",
  "import",
  "knowledge add",
  "deploy",
];

test.each(COMMANDS)("%s --help shows examples", async (name) => {
  expect(await project().run(`${name} --help`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`  turnpike ${name}`),
  });
});

test.each([
  ["chek", "usage", /Did you mean check/],
  ["dev --port http", "usage", /whole number/],
  ["knowledge add", "usage", /missing required argument/],
  ["check nowhere.json", "file_error", /nowhere.json: no such file/],
  ["check", "no_flows", /turnpike init/],
  ["pull", "no_token", /ADMIN_TOKEN/],
  ["pull --url example.com", "invalid_url", /https:/],
  ["pull --production", "not_deployed", /turnpike deploy/],
  ["test --repeat 3", "usage", /--live/],
])("%s cannot run, and says why without a stack", async (words, code, message) => {
  const result = await project().run(`${words} --json`);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(JSON.parse(result.stdout).error.code).toBe(code);
});

test("init makes a flow with no warning whose tests take every edge, and replaces nothing", async () => {
  const site = project();
  expect((await site.run("init")).code).toBe(0);
  expect(await site.json("check --strict")).toMatchObject({ code: 0, problems: [] });
  expect(await site.json("test --strict")).toMatchObject({ code: 0, ok: true });
  site.write("flows/support.json", "mine");
  expect((await site.json("init")).files.map(({ status }) => status)).toEqual(["kept", "kept", "kept"]);
  expect(site.read("flows/support.json")).toBe("mine");
});

test("check gives each problem's file, line and column, whatever the editor", async () => {
  const site = project({
    "flows/clean.json": greeting("Hi"),
    "flows/edited.jsonc":
      '\uFEFF{ // Mine\r\n  "name": "A",\r\n    "start": "b",\r\n  "nodes": { "a": { "type": "end", }, },\r\n}',
    "flows/syntax.json": '{\n  "name": "A"\n  "start": "a"\n}',
    "flows/wide.json": Buffer.from(`\uFEFF${JSON.stringify(greeting("Hi"))}`, "utf16le"),
  });
  const { code, stdout } = await site.run("check");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^flows.edited\.jsonc:3:5: error: /m);
  expect(stdout).toMatch(/^flows.syntax\.json:3:3: error: Add a comma/m);
  expect(stdout).toMatch(/^flows.wide\.json:1:1: error: .*UTF-8/m);
  expect(stdout).toContain("4 flows: 3 errors");
});

test("at a project's root, other JSON is passed over, and a flow in UTF-16 is not", async () => {
  const wide = Buffer.from(`\uFEFF${JSON.stringify(greeting("Hi"))}`, "utf16le");
  const site = project({ "hi.json": greeting("Hi"), "composer.json": {}, "wide.json": wide });
  expect(await site.json("check ./")).toMatchObject({
    files: ["hi.json", "wide.json"],
    problems: [{ code: "invalid_encoding" }],
  });
});

test("a warning fails check only with --strict", async () => {
  const flow = greeting("Hi");
  const site = project({ "hi.json": { ...flow, nodes: { ...flow.nodes, lost: { type: "end" } } } });
  expect(await site.json("check")).toMatchObject({
    code: 0,
    problems: [{ severity: "warning", file: "hi.json" }],
  });
  expect((await site.run("check --strict")).code).toBe(1);
});

test("test points at the failed expectation and at the edges not taken", async () => {
  const nodes = {
    hello: {
      type: "say",
      message: { text: "Hi", quickReplies: ["A", "B"] },
      edges: [
        { choice: "A", to: "a" },
        { choice: "B", to: "b" },
      ],
    },
    a: { type: "end" },
    b: { type: "end" },
  };
  const tests = [
    { name: "Right", steps: [{ tap: "A", expect: { node: "a" } }] },
    { name: "Wrong", steps: [{ tap: "A", expect: { node: "b" } }] },
  ];
  const site = project({ "hi.json": { ...greeting(""), nodes, tests }, "none/hi.json": greeting("Hi") });
  const { code, stdout } = await site.run("test");
  const line =
    site
      .read("hi.json")
      .split("\n")
      .findIndex((text) => text.includes('"node": "b"')) + 1;
  expect(code).toBe(1);
  expect(stdout).toContain(`hi.json:${line}:13: Expected the node "b", but got "a".`);
  expect(stdout).toContain("hello -> b (choice)");
  expect(stdout).toContain("1 passed, 1 failed.");
  expect((await site.run("test --only right")).code).toBe(0);
  expect(await site.json("test none")).toMatchObject({ code: 2, error: { code: "no_tests" } });
});

test("import writes a tool or a flow, with its notes apart, and replaces no file", async () => {
  const site = project({ "broken.json": '{\n  "nodes" []\n}', "other.json": {} });
  const curl = "curl -H 'Authorization: Bearer abc123def456' https://api.example.com/orders?id=7";
  for (const result of [
    await site.run(["import", curl]),
    await site.run("import -", { input: `\uFEFF${curl}\r\n` }),
  ]) {
    expect(JSON.parse(result.stdout)).toMatchObject({ type: "http", url: "https://api.example.com/orders" });
    expect(result.stderr).toMatch(/^note: .*SECRET_/m);
    expect(result.stdout + result.stderr).not.toContain("abc123def456");
  }
  expect((await site.json("import broken.json")).error.message).toContain("Line 2, column 11");
  expect((await site.run("import -", { input: "```json\n{}\n```" })).stderr).toContain("neither JSON");
  expect(await site.json("import other.json")).toMatchObject({ code: 2, error: { code: "not_importable" } });
  expect((await site.json("import broken.json --out other.json")).error.code).toBe("exists");

  const nodes = [
    { id: "bye", type: "end" },
    { id: "lost", type: "end" },
  ];
  site.write("retell.json", {
    conversation_flow_id: "f",
    start_node_id: "bye",
    start_speaker: "agent",
    nodes,
  });
  expect(await site.run("import retell.json --out flows/retell.json")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^flows\/retell\.json:\d+:5: warning: .*unreachable_node/m),
  });
  expect(await site.json("check")).toMatchObject({
    code: 0,
    files: [expect.stringContaining("retell.json")],
  });
});
