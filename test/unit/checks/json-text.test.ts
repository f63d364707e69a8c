import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatPath, locate, parsePath, readFlow, readJson } from "../../../shared/checks/index.ts";

const flow = {
  name: "A // b",
  start: "a",
  nodes: { a: { type: "say", message: 'See "https://a.example": /* x */' } },
};
const clean = JSON.stringify(flow, null, 2);

describe("flow files", () => {
  it.each([
    ["a byte-order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["comments", `// top\n${clean.replace("{", "{ /* note */")} // end`],
    ["trailing commas", clean.replace(/(["}])(\n\s*\})/g, "$1,$2")],
  ])("reads one with %s like a clean one", (_, text) => {
    expect(readFlow(text)).toEqual({ flow, problems: [] });
  });

  it.each([
    ['{\r\n  "a": 1\r\n  "b": 2\r\n}', 3, 3, "comma"],
    ['\uFEFF{ "a" 1 }', 1, 7, "colon"],
    ["{ “a”: 1 }", 1, 3, "straight double quotes"],
    ['{ "a": "one\ntwo" }', 1, 8, "Close this text"],
    ['{ "a": [1 }', 1, 11, "comma"],
    ["", 1, 1, "value is missing"],
  ])("invalid_json: places the mistake in %j", (text, line, column, advice) => {
    const { value, problems } = readJson(text);
    expect(value).toBeUndefined();
    expect(problems).toMatchObject([
      { code: "invalid_json", line, column, message: expect.stringContaining(advice) },
    ]);
    expect(locate(text, problems[0].path)).toEqual({ line, column });
  });

  it("duplicate_key: reports a repeated key along with the other problems", () => {
    const text = '{"name":"x","start":"b","nodes":{\n"a":{"type":"end"},\n"\\u0061":{"type":"end"}}}';
    const { flow, problems } = readFlow(text);
    expect(flow).toBeUndefined();
    expect(problems).toMatchObject([
      { code: "duplicate_key", path: "nodes.a", line: 3 },
      { code: "unknown_node" },
    ]);
  });

  it("refuses nesting past the limit, closed or not", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(readJson(nested(64)).problems).toEqual([]);
    for (const text of [nested(65), nested(200_000), "[".repeat(200_000)]) {
      expect(readJson(text)).toMatchObject({
        value: undefined,
        problems: [{ code: "too_deep", column: 65 }],
      });
    }
  });

  it("too_large: counts no layout, so that a flow which was pulled can be pushed", () => {
    const padded = (spaces) => readFlow(clean + " ".repeat(spaces)).problems;
    expect(padded(2_000_000)).toEqual([]);
    expect(padded(20_000_000)).toMatchObject([{ code: "too_large" }]);
  });

  it("keeps __proto__ as a key of its own", () => {
    expect(Object.keys(readJson('{"__proto__": {"a": 1},}').value)).toEqual(["__proto__"]);
  });

  it("gives what JSON.parse gives, with a comment or without", async () => {
    const property = fc.property(fc.json({ maxDepth: 4 }), (text) => {
      for (const each of [text, `/**/${text}`])
        expect(readJson(each)).toEqual({ value: JSON.parse(text), problems: [] });
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("paths", () => {
  it("locates a key, an item, and the parent of what is missing", () => {
    const text =
      '\uFEFF{\r\n  // note\r\n  "nodes": {\r\n    "step 1": { "edges": [\r\n      {}, { "to": "x" }] } } }';
    expect(locate(text, 'nodes["step 1"].edges[1].to')).toEqual({ line: 5, column: 13 });
    expect(locate(text, 'nodes["step 1"].edges[0]')).toEqual({ line: 5, column: 7 });
    expect(locate(text, ["nodes", "step 1", "type"])).toEqual({ line: 4, column: 5 });
    expect(locate(text, "name")).toEqual({ line: 1, column: 1 });
  });

  it("turns keys into a string and back", async () => {
    expect(formatPath(["nodes", "a-b", "edges", 0, "1", "x.y"])).toBe('nodes.a-b.edges[0]["1"]["x.y"]');
    const keys = fc.array(fc.oneof(fc.nat(), fc.string(), fc.string({ unit: "binary" })));
    await fc.assert(
      fc.property(keys, (path) => {
        expect(parsePath(formatPath(path))).toEqual(path);
      }),
      { seed: 1 },
    );
  });
});
