import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inParallel } from "../../cli/parallel.ts";
import { isSetting } from "../../cli/settings.ts";
import { patchJson } from "../../cli/sync/patch.ts";
import { readJson } from "../../shared/checks/index.ts";
import { largeFlow } from "../bench/large-flow.ts";

test("a patched file holds the new value, in its order, under its old comment", async () => {
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(fc.constantFrom("a", "b", "c", "d e", "constructor"), tie("value")),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.nat(3),
      fc.constant(null),
      fc.string(),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("object"),
    ),
  }));
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n", ' // a, "b" /* ]\n', "/* c,\n // d */", "\n\n// e\n");
  const holds = (from, to, gaps, comma) => {
    const tokens = JSON.stringify(from).match(/"(?:[^"\\]|\\.)*"|\w+|./g);
    const spaced = tokens.map((token, at) => {
      const isAfterMember = /^[\]}]$/.test(token) && !/^[[{]$/.test(tokens[at - 1]);
      return (isAfterMember ? comma : "") + token + gaps[at % gaps.length];
    });
    const text = `// Mine\n${spaced.join("")}`;
    expect(patchJson(text, from)).toBe(text);
    const patched = patchJson(text, to);
    expect(patched).toMatch(/^\/\/ Mine\n/);
    expect(JSON.stringify(readJson(patched).value)).toBe(JSON.stringify(to));
  };
  const gaps = fc.array(gap, { minLength: 1, maxLength: 7 });
  await fc.assert(fc.property(object, object, gaps, fc.constantFrom("", ","), holds), {
    seed: 1,
    numRuns: 1_000,
  });
});

test("a comment follows its member through a move, and its neighbours' coming and going", () => {
  const text = `{
  // First
  "a": ["x", "y", "z"],
  "b": [
    { "to": "one" }, // Gone
    /* Second */ { "to": "two" } // Stays
    // Foot
  ]
}`;
  expect(patchJson(text, { b: [{ to: "two" }], a: ["y", "z", "w"], c: { d: 1 } })).toBe(`{
  "b": [
    /* Second */ { "to": "two" } // Stays
    // Foot
  ],
  // First
  "a": ["y", "z", "w"],
  "c": {
    "d": 1
  }
}`);
});

test("comments outlive a change to every node of the largest flow", () => {
  const flow = largeFlow(2_000);
  const commented = () => JSON.stringify(flow, null, 2).replaceAll(/^ {4}"n\d+"/gm, "    // Mine\n$&");
  const text = commented();
  for (const node of Object.values(flow.nodes)) node.position = { x: 1, y: 2 };
  expect(patchJson(text, flow) === commented()).toBe(true);
});

test("a failed request starts no more, and is thrown once those under way have finished", async () => {
  const [started, finished] = [[], []];
  const work = async (item) => {
    started.push(item);
    if (item === 1) throw new Error("Refused");
    await setImmediate();
    finished.push(item);
  };
  await expect(inParallel([...Array(50).keys()], work)).rejects.toThrow("Refused");
  expect(started.length).toBeLessThan(10);
  expect(finished).toEqual(started.filter((item) => item !== 1));
});

test("every kind of setting that the Worker declares is passed to it, and nothing else", () => {
  const source = readFileSync("worker/env.ts", "utf8");
  const quoted = [
    ...source.slice(source.indexOf("type SettingName"), source.indexOf("export type")).matchAll(/"(\w+)"/g),
  ];
  expect(quoted.length).toBeGreaterThan(0);
  for (const [, word] of quoted) expect([word, `${word}_TOKEN`].some(isSetting), word).toBe(true);
  expect(["PATH", "AWS_SECRET_ACCESS_KEY", "CLOUDFLARE_API_TOKEN", "ASSETS"].filter(isSetting)).toEqual([]);
});
