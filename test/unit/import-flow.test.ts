import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFlow } from "../../shared/checks/index.ts";
import { ImportError, importFlow } from "../../shared/import/index.ts";
import { textOf } from "../support/awkward-text.ts";
import { bolna, bolnaSample, KEY, retell, retellSample } from "../support/foreign-flows.ts";

const errorsOf = (flow) => checkFlow(flow).problems.filter(({ severity }) => severity === "error");

function imported(document) {
  const { flow, notes } = importFlow(document);
  expect(errorsOf(flow)).toEqual([]);
  return { flow, notes: notes.join("\n") };
}

/** Every object and list in a value, with each of its keys. */
function* placesIn(value) {
  for (const [key, member] of Object.entries(value)) {
    yield [value, key];
    if (typeof member === "object" && member !== null) yield* placesIn(member);
  }
}

const copyOf = (value) => JSON.parse(JSON.stringify(value));

describe.each(Object.entries({ Bolna: bolnaSample, Retell: retellSample }))("%s's sample", (_, sample) => {
  test("passes the checker, holds no credential and is left unchanged", () => {
    const document = copyOf(sample);
    const result = imported(document);
    expect(JSON.stringify(result)).not.toContain(KEY);
    expect(document).toEqual(copyOf(sample));
    for (const [, name] of JSON.stringify(result.flow).matchAll(/\{\{secret\.(\w+)/g)) {
      expect(result.notes).toContain(`SECRET_${name}`);
    }
  });

  test("names a field that is new in any of its nodes, edges, tools or settings", () => {
    const document = copyOf(sample);
    // A list that is left out whole is named as one.
    delete document.conversationFlow?.mcps;
    const marks = [
      "id",
      "name",
      "to_node_id",
      "url",
      "operator",
      "tasks",
      "task_type",
      "nodes",
      "instruction",
    ];
    const objects = new Set(
      [...placesIn(document)].flatMap(([parent, key]) => (marks.includes(key) ? [parent] : [])),
    );
    const names = [...objects].map((object, index) => {
      object[`novel_${index}_`] = { depth: 1 };
      return `novel_${index}_`;
    });
    const { notes } = imported(document);
    expect(names.length).toBeGreaterThan(20);
    expect(names.filter((name) => !notes.includes(name))).toEqual([]);
  });

  test("gives a flow or a refusal, however it is damaged", async () => {
    const text = textOf(
      ["{{", "}}", "{", "}", "a", ".", "$", " ", "\n", "secret.A", "__proto__", "user", "%(a)s"],
      4,
    );
    const words = [...placesIn(copyOf(sample))]
      .map(([parent, key]) => parent[key])
      .filter((each) => typeof each === "string");
    const value = fc.oneof(text, fc.constantFrom(...words), fc.jsonValue({ maxDepth: 2 }));
    await fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(), value), { maxLength: 4 }), (changes) => {
        const document = copyOf(sample);
        const places = [...placesIn(document)];
        for (const [index, replacement] of changes) {
          const [parent, key] = places[index % places.length];
          parent[key] = replacement;
        }
        try {
          const { flow, notes } = importFlow(document);
          // These faults are the source's own, and the notes point them out.
          const inherited = ["endless_loop", "code_syntax"];
          expect(errorsOf(flow).filter(({ code }) => !inherited.includes(code))).toEqual([]);
          expect(notes.filter((note) => note.startsWith("Before saving"))).toHaveLength(
            errorsOf(flow).length,
          );
        } catch (error) {
          if (!(error instanceof ImportError)) throw error;
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test.each([
  [null, /neither/],
  [{ name: "A", start: "a", nodes: {} }, /neither/],
  [{ agent_name: "A", tasks: [] }, /not a graph agent/],
  [{ response_engine: { type: "retell-llm" } }, /no conversation flow/],
  [{ current_node_id: "a", nodes: [] }, /current_node_id/],
  [{ start_node_id: "a", nodes: [retell.end("b")] }, /start_node_id/],
  [retell.flow(Array.from({ length: 2001 }, (_, index) => retell.end(`n${index}`))), /over 2000 nodes/],
])("refuses what it can't import (%#)", (document, message) => {
  expect(() => importFlow(document)).toThrow(message);
});

describe("from Bolna", () => {
  test("takes a saved agent, or its graph alone", () => {
    const { agent_config: agent } = bolnaSample;
    expect(imported(agent).flow).toEqual(imported(bolnaSample).flow);
    expect(imported(agent.tasks[0].tools_config.llm_agent.llm_config).flow.start).toBe("desk");
  });

  test("carries settings, templates and languages over", () => {
    const { flow } = imported(bolnaSample);
    expect(flow).toMatchObject({ name: "Bike shop", timezone: "Europe/Oslo", model: { name: "gpt-4.1" } });
    expect(flow.variables).toMatchObject({ tier: { default: "basic" }, amount: { type: "number" } });
    expect(Object.entries(flow.nodes.closed.message.text)).toEqual([
      ["en", "Goodbye {{name|}}."],
      ["hi", "Alvida."],
    ]);
    expect(flow.nodes.status).toMatchObject({ forceTool: "find_bike", knowledge: ["manuals"] });
    expect(flow.nodes.desk.tools).toBeUndefined();
  });

  test("a credential stays out of a default and of a body, whatever its depth, shape or type", () => {
    const context_data = { crm: { api_key: KEY }, billing: `sk_live_${KEY}`, town: { name: "Oslo" } };
    const apiTools = {
      tools: [{ name: "t" }],
      tools_params: { t: { url: "https://a.test", param: { passcode: 7_654_321, days: 2 } } },
    };
    const result = imported(bolna.agent([bolna.llm("a")], { context_data }, { apiTools }));
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${KEY}|7654321`));
    expect(result.flow.variables.town.default).toEqual({ name: "Oslo" });
    expect(result.flow.tools.t.body.days).toBe(2);
    expect(result.notes).toContain("not carried over: billing");
  });

  test("gives silence as many replays as its rules count on", () => {
    const edges = [bolna.rule("b", "_silence_repeats", "gte", 5)];
    const { flow } = imported(
      bolna.agent([bolna.say("a", edges, { repeat_after_silence_seconds: "4" }), bolna.say("b")]),
    );
    expect(flow.nodes.a.silence).toEqual({ seconds: 4, max: 5 });
  });

  test("notes an edge that leads nowhere, and a repeated node", () => {
    const { notes } = imported(bolna.agent([bolna.llm("a", [bolna.always("gone")]), bolna.llm("a")]));
    expect(notes).toMatch(/nodes\[0\]\.edges\[0\] \(a\): leads to no node/);
    expect(notes).toMatch(/nodes: not carried over: \[1\]/);
  });
});

describe("from Retell", () => {
  test("a template can't reach the Worker's secrets or the verified user", () => {
    const tool = { type: "custom", name: "t", url: "https://a.test/{{secret.STRIPE}}/{{user.id}}" };
    const { flow } = imported(retell.flow([retell.talk("a", [], { type: "subagent", tools: [tool] })]));
    expect(flow.tools.t.url).toBe("https://a.test/{{secret_STRIPE}}/{{user_id}}");
  });

  test("a default in a credential's place becomes a secret, and a variable with none stays one", () => {
    const headers = { Authorization: "Bearer {{crm}}", "X-Session-Token": "{{login_token}}" };
    const node = retell.talk("a", [], {
      tools: [{ type: "custom", name: "t", url: "https://a.test", headers }],
    });
    const result = imported(retell.flow([node], { default_dynamic_variables: { crm: KEY } }));
    expect(result.flow.tools.t.headers).toEqual({ ...headers, Authorization: "Bearer {{secret.CRM}}" });
    expect(JSON.stringify(result)).not.toContain(KEY);
  });

  test("the model is shown the variables that an exit's words refer to", () => {
    const { flow } = imported(
      retell.flow([retell.talk("a", [retell.when("b", "They name {{city}}")]), retell.end("b")]),
    );
    expect(flow.nodes.a.instructions).toContain("{{city}}");
  });

  test("a variable that only a tool's description reads is declared", () => {
    const tool = {
      type: "custom",
      name: "t",
      url: "https://a.test",
      description: "Books for {{guest name}}.",
    };
    const { flow } = imported(retell.flow([retell.talk("a", [], { tools: [tool] })]));
    expect(flow.tools.t.description).toBe("Books for {{guest_name}}.");
    expect(flow.variables).toHaveProperty("guest_name");
  });

  test("notes what has no counterpart", () => {
    const { notes } = imported(retellSample);
    for (const words of [
      "no sms node",
      "mcps",
      "cal_api_key",
      "custom_sip_headers",
      "credential in the code",
    ]) {
      expect(notes).toContain(words);
    }
  });

  test("a component that holds itself is skipped", () => {
    const use = { id: "a", type: "component", component_id: "c", else_edge: retell.when("z") };
    const components = [{ name: "c", ...retell.flow([use, retell.end("z")]) }];
    expect(imported(retell.flow([use, retell.end("z")], { components })).notes).toContain("holds itself");
  });

  test("a visitor who speaks first is waited for", () => {
    expect(
      imported(retell.flow([retell.talk("a")], { start_speaker: "user" })).flow.nodes.a.listenFirst,
    ).toBe(true);
  });
});
