import { describe, expect, test } from "vitest";
import { agent, call, converse, end, failed, flowOf, text } from "../../support/engine.ts";

const menu = (edges, more = {}) => ({
  type: "say",
  message: { text: "Pick.", quickReplies: ["Tea", { label: "Black coffee", value: "coffee" }] },
  edges,
  ...more,
});
const choices = [
  { choice: "Tea", to: "tea" },
  { choice: "coffee", to: "coffee" },
];
const drinks = { tea: end("Tea it is."), coffee: end("Coffee it is.") };

describe("a say node", () => {
  test("goes straight on unless it has a reason to wait, and closes with no edges", () => {
    const chat = converse(
      flowOf({
        a: { type: "say", message: "One.", edges: [{ to: "b" }] },
        b: { type: "say", message: "Two." },
      }),
    );
    expect(chat.opening).toEqual(["One.", "Two."]);
    expect(chat.state.status).toBe("closed");
    expect(chat.say("Hello?").code).toBe("conversation_closed");
  });

  test.each([
    ["quick replies", { message: { text: "Hi.", quickReplies: ["Go"] } }, []],
    ["wait", { wait: true }, []],
    ["silence", { silence: { seconds: 9 } }, []],
    ["a choice edge", {}, [{ choice: "go", to: "b" }]],
    ["a when edge", {}, [{ when: "They are done", to: "b" }]],
    ["an event edge", {}, [{ event: "paid", to: "b" }]],
    ["a timeout edge", {}, [{ on: "timeout", seconds: 9, to: "b" }]],
  ])("waits when it has %s", (_, more, edges) => {
    const a = { type: "say", message: "Hi.", ...more, edges: [...edges, { to: "b" }] };
    const chat = converse(flowOf({ a, b: end() }), { modelReady: false });
    expect(chat.opening).toEqual(["Hi."]);
    expect(chat.say("Anything")).toEqual(["Bye."]);
  });

  test("takes a tapped choice or a typed label with no model call", () => {
    const flow = flowOf({ menu: menu([...choices, { when: "They want water", to: "tea" }]), ...drinks });
    const [tapped, typed] = [converse(flow), converse(flow)];
    expect(tapped.tap("coffee")).toEqual(["Coffee it is."]);
    expect(tapped.messages[1]).toMatchObject({ role: "visitor", text: "Black coffee" });
    expect(typed.say("  BLACK coffee ")).toEqual(["Coffee it is."]);
    expect([...tapped.requests, ...typed.requests]).toEqual([]);
  });

  test.each([
    ["That's all", "That’s all"],
    ["1", "１"],
    ["Black coffee", "black  coffee"],
  ])("takes the label %j when a keyboard writes %j", (label, typed) => {
    const a = { type: "say", message: { quickReplies: [label] }, edges: [{ choice: label, to: "b" }] };
    expect(converse(flowOf({ a, b: end() })).say(typed)).toEqual(["Bye."]);
  });

  test("checks choice, then if, then the model, then the default edge", () => {
    const edges = [
      { to: "other" },
      { when: "They want water", to: "water" },
      { if: { var: "system.last_message", op: "contains", value: "tea" }, to: "coffee" },
      ...choices,
    ];
    const flow = flowOf({ menu: menu(edges), ...drinks, water: end("Water."), other: end("Other.") });
    expect(converse(flow).say("tea")).toEqual(["Tea it is."]);
    expect(converse(flow).say("No TEA please")).toEqual(["Coffee it is."]);
    expect(converse(flow).say("I am thirsty", ["Never shown", call("water")])).toEqual(["Water."]);
    expect(converse(flow).say("Hm", "none")).toEqual(["Other."]);
    expect(converse(flow).say("Hm", failed())).toEqual(["Other."]);
  });

  test("offers its message again for unmatched text", () => {
    const chat = converse(flowOf({ menu: menu(choices), ...drinks }));
    expect(chat.say("Juice")).toEqual(["Pick."]);
    expect(chat.presence.offer).toEqual([chat.last.id]);
  });

  test("refuses a choice that is not on offer, or that came from an older message", () => {
    const chat = converse(flowOf({ menu: menu([{ choice: "Tea", to: "menu" }]) }));
    const tap = { type: "message", choice: "Tea", replyTo: chat.last.id };
    expect(chat.tap("Gin").code).toBe("not_on_offer");
    expect(chat.send({ ...tap, id: "first" })).toEqual(["Pick."]);
    expect(chat.send({ ...tap, id: "second" }).code).toBe("not_on_offer");
  });

  test("leaves the routing to an agent that is about to answer anyway", () => {
    const human = { type: "transfer", when: "They want a person", message: "One moment." };
    const chat = converse(
      flowOf({ menu: menu([{ to: "help" }]), help: agent({ listenFirst: false }), human }),
    );
    expect(chat.say("A person!", call("a person"))).toEqual(["One moment."]);
    expect(chat.requests).toHaveLength(1);
  });

  test("stores its form and moves on, or sends it back with the reasons", () => {
    const message = { text: "You?", attachment: { type: "form", fields: ["email"] } };
    const flow = flowOf(
      { a: { type: "say", message, edges: [{ to: "b" }] }, b: end("Thanks, {{email}}.") },
      { variables: { email: text("E-mail", { format: "email" }) } },
    );
    const chat = converse(flow);
    chat.submit({ email: "nope" });
    expect(chat.last.attachment.fields[0]).toMatchObject({ value: "nope", error: expect.any(String) });
    expect(chat.submit({ email: "a_b@shop.test" })).toEqual(["Thanks, a_b@shop.test."]);
  });
});

describe("a logic node", () => {
  const variables = {
    n: { type: "number", default: 0.1 },
    copy: { type: "number" },
    note: text("Note", { default: "x" }),
  };

  test("sets in order, keeps a whole template's type, adds and clears", () => {
    const set = { n: { add: 0.2 }, copy: "{{FLOW.n}}", note: null };
    expect(converse(flowOf({ a: { type: "logic", set } }, { variables })).vars).toEqual({
      n: 0.3,
      copy: 0.3,
    });
  });

  test("takes the first if edge that holds, after its work", () => {
    const over = (value, to) => ({ if: { var: "n", op: "gt", value }, to });
    const a = {
      type: "logic",
      set: { n: 5 },
      edges: [{ to: "c" }, over(9, "c"), over(1, "b"), over(0, "c")],
    };
    expect(converse(flowOf({ a, b: end("B"), c: end("C") }, { variables })).opening).toEqual(["B"]);
  });

  test("takes the error edge for a value that does not fit", () => {
    const a = { type: "logic", set: { n: "{{note}}" }, edges: [{ on: "error", to: "b" }] };
    const chat = converse(flowOf({ a, b: end("{{system.last_error.code}}") }, { variables }));
    expect(chat.opening).toEqual(["invalid_value"]);
  });

  test("reads the clock in the flow's time zone", () => {
    const message = "{{system.date}} {{system.time}} {{system.hour}} {{system.minute}} {{system.weekday}}";
    const flow = flowOf({ a: end(message) }, { timezone: "Asia/Kolkata" });
    const at = (time) => converse(flow, { now: Date.parse(time) }).opening;
    expect(at("2027-03-06T18:35:00Z")).toEqual(["2027-03-07 00:05 0 5 7"]);
    expect(at("2027-03-01T12:00:00Z")).toEqual(["2027-03-01 17:30 17 30 1"]);
  });
});

describe("bad input", () => {
  const chat = () => converse(flowOf({ a: { type: "say", message: "Hi.", wait: true } }));

  test.each([
    [{ text: " \n" }, "invalid_message"],
    [{}, "invalid_message"],
    [{ text: "a", choice: "b" }, "invalid_message"],
    [{ text: "a", id: "agent_2" }, "invalid_message"],
    [{ text: "x".repeat(8001) }, "message_too_long"],
    [{ values: { a: 1 } }, "not_on_offer"],
  ])("%# is refused and changes nothing", (message, code) => {
    const conversation = chat();
    const before = structuredClone(conversation.state);
    expect(conversation.send({ type: "message", id: "m", ...message }).code).toBe(code);
    expect(conversation.state).toEqual(before);
  });

  test("counts an emoji as one character", () => {
    expect(chat().say("🌱".repeat(8000))).toEqual(["Hi."]);
  });
});
