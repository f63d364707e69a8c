import { expect, test } from "vitest";
import { agent, call, converse, end, flowOf, text } from "../../support/engine.ts";

const variables = {
  order: text("Order number", { format: "digits", minLength: 4, maxLength: 4 }),
  name: text("Your name"),
  note: text("Anything else", { required: false }),
  size: text("Size", { options: ["S", "M"] }),
  sure: { type: "boolean", description: "Sure" },
};
const ask = (collect, more = {}) => ({
  type: "ask",
  message: "Well?",
  collect,
  edges: [{ to: "done" }],
  ...more,
});
const begin = (node, nodes = {}, options = {}) =>
  converse(flowOf({ ask: node, done: end("Done."), ...nodes }, { variables }), options);

test("stores a typed answer as people type it, with no model", () => {
  const chat = begin(ask(["order"]));
  expect(chat.last.input).toMatchObject({ name: "order", format: "digits" });
  expect(chat.say(" 12 34 ")).toEqual(["Done."]);
  expect(chat.vars).toEqual({ order: "1234" });
  expect(chat.requests).toEqual([]);
});

test("asks even when the variable is filled", () => {
  expect(begin(ask(["name"]), {}, { variables: { name: "Old" } }).opening).toEqual(["Well?"]);
});

test("gives the reason for a bad value, and the last failed try takes the error edge", () => {
  const edges = [{ to: "done" }, { on: "error", to: "sorry" }];
  const chat = begin(ask(["order"], { retryMessage: "Again?", maxAttempts: 2, edges }), {
    sorry: end("Sorry."),
  });
  expect(chat.say("12")).toEqual([expect.stringMatching(/4.*\n\nAgain\?$/s)]);
  expect(chat.say("abc")).toEqual(["Sorry."]);
  expect(chat.vars).toEqual({});
});

test("with no error edge it apologises and still takes an answer", () => {
  const chat = begin(ask(["order"], { maxAttempts: 1 }));
  expect(chat.say("12")).toEqual([expect.stringMatching(/^Sorry/)]);
  expect(chat.say("1234")).toEqual(["Done."]);
});

test("choice edges come first; any other tapped value is the answer", () => {
  const message = { text: "Name?", quickReplies: ["Skip", { label: "Use the usual", value: "Sam" }] };
  const node = ask(["name"], { message, edges: [{ choice: "Skip", to: "done" }, { to: "done" }] });
  const [skipped, tapped] = [begin(node), begin(node)];
  skipped.say("skip");
  tapped.tap("Sam");
  expect([skipped.vars, tapped.vars]).toEqual([{}, { name: "Sam" }]);
});

test("offers a variable's options, and yes and no, as quick replies", () => {
  expect(begin(ask(["size"])).last.quickReplies.map(({ value }) => value)).toEqual(["S", "M"]);
  const chat = begin(ask(["sure"]), {}, { origin: { language: "de-AT" } });
  chat.say("Nein");
  expect(chat.vars).toEqual({ sure: false });
});

test("collects several variables through a form, all or nothing", () => {
  const chat = begin(ask(["name", "order", "note"]));
  expect(chat.last.attachment.fields.map(({ label }) => label)).toEqual([
    "Your name",
    "Order number",
    "Anything else",
  ]);
  chat.submit({ name: "", order: "1234" });
  expect(chat.vars).toEqual({});
  expect(chat.last.attachment.fields.map(({ error }) => error)).toEqual([
    "This is required.",
    undefined,
    undefined,
  ]);
  expect(chat.submit({ name: "Sam", order: "1234", size: "S" })).toEqual(["Done."]);
  expect(chat.vars).toEqual({ name: "Sam", order: "1234" });
});

test("answers text with its form again", () => {
  const chat = begin(ask(["name", "order"]));
  expect(chat.say("Sam")).toEqual(["Please use the form.\n\nWell?"]);
  expect(chat.submit({ name: "Sam", order: "1234" })).toEqual(["Done."]);
});

test("a card's button from the node before is still an answer", () => {
  const cards = [{ title: "Small", buttons: [{ label: "Pick", value: "S" }] }];
  const show = { type: "say", message: { attachment: { type: "cards", cards } }, edges: [{ to: "name" }] };
  const chat = begin(show, { name: ask(["name"]) });
  chat.tap("S");
  expect(chat.vars).toEqual({ name: "S" });
});

test("text that was queued before the question is not its answer", () => {
  const chat = begin(agent({ edges: [{ when: "Ready", to: "name" }] }), { name: ask(["name"]) });
  chat.manual = true;
  chat.say("Ready");
  chat.say("Hurry up");
  expect(chat.pass(0, call("Ready"))).toEqual(["Well?"]);
  expect([chat.node, chat.vars]).toEqual(["name", {}]);
  expect(chat.presence.offer).toEqual([chat.last.id]);
});

test("text that the visitor wrote before seeing the question gets it again", () => {
  const chat = begin(ask(["name"]));
  expect(chat.send({ type: "message", id: "early", text: "Hi", seen: 0 })).toEqual(["Well?"]);
  expect(chat.send({ type: "message", id: "late", text: "Sam", seen: chat.last.seq })).toEqual(["Done."]);
});

test("only invalid text goes to the model, and $back repeats the question", () => {
  const chat = begin(ask(["order"]), {
    hours: { type: "say", when: "They ask for opening hours", message: "9 to 5." },
  });
  expect(chat.say("When are you open?", call("opening hours"))).toEqual(["9 to 5.", "Well?"]);
  expect(chat.say("1234")).toEqual(["Done."]);
  expect(chat.requests).toHaveLength(1);
});

test("checks if edges once the value is stored", () => {
  const edges = [{ if: { var: "size", op: "isNot", value: "S" }, to: "big" }, { to: "done" }];
  const chat = begin(ask(["size"], { edges }), { big: end("Big.") });
  expect(chat.node).toBe("ask");
  expect(chat.say("s")).toEqual(["Done."]);
});

test("a tap whose button lapsed while it waited is not the answer to a later question", () => {
  const menu = {
    type: "say",
    message: { text: "Pick.", quickReplies: ["Tea"] },
    edges: [{ on: "timeout", seconds: 10, to: "name" }, { to: "done" }],
  };
  const chat = begin(menu, { name: ask(["name"]) });
  chat.now += 11_000;
  chat.tap("Tea");
  expect([chat.node, chat.vars]).toEqual(["name", {}]);
});

test("with an empty message, it takes the answer to the message before", () => {
  const question = { type: "say", message: "Name?", edges: [{ to: "name" }] };
  const chat = begin(question, { name: ask(["name"], { message: "" }) });
  expect(chat.send({ type: "message", id: "m", text: "Sam", seen: chat.last.seq })).toEqual(["Done."]);
});
