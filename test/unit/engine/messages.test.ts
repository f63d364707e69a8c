import * as fc from "fast-check";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { expandMarkdown } from "../../../worker/engine/messages/markdown.ts";
import { agent, call, converse, end, flowOf, http, text } from "../../support/engine.ts";

const variables = { x: text(), y: text() };
const sent = (message, x, options) =>
  converse(flowOf({ a: end(message) }, { variables, messages: { saved: "Saved {{x}}" } }), {
    variables: x === undefined ? {} : { x },
    ...options,
  }).last;

describe("a scripted message", () => {
  test.each([
    ["Hi {{x}}", undefined, "Hi {{x}}"],
    ["Hi {{ x | there }}", undefined, "Hi there"],
    ["Hi {{x}}", "{{y}}", "Hi {{y}}"],
    ["Hi {{x}}", "order_id a@b.test 1.5", "Hi order_id a@b.test 1.5"],
    ["Hi {{x}}", "**[a](https://b.test)**", String.raw`Hi \*\*\[a\](https\://b.test)\*\*`],
    ["[Go]({{x}})", "https://a.test/a b(1)", "[Go](https://a.test/a%20b%281%29)"],
    ["[Go]({{x}})", "javascript:alert(1)", "[Go]()"],
    ["[Go](https://a.test/{{x}})", "../b) [c](d", "[Go](https://a.test/..%2Fb%29%20%5Bc%5D%28d)"],
    ["`{{x}}` {{x}}", "a*`b", "`a*'b` a\\*\\`b"],
    [{ use: "saved" }, "it", "Saved it"],
  ])("%j with %j", (message, value, expected) => {
    expect(sent(message, value).text).toBe(expected);
  });

  test("any value comes out of a Markdown parser as the text that it was", async () => {
    const marks = fc.constantFrom(
      ..."\\`*_[]()<>~|!#+-=&;:.1a \n".split(""),
      "&amp;",
      "www.a.test",
      "http://a.test",
    );
    const property = fc.property(fc.string({ unit: marks, maxLength: 14 }), (value) => {
      const types = new Set();
      let shown = "";
      void marked.walkTokens(marked.lexer(expandMarkdown("{{x}}", () => value)), (token) => {
        types.add(token.type);
        if (token.type === "text" || token.type === "escape") shown += token.text;
      });
      expect(
        [...types].filter((type) => !["paragraph", "text", "escape", "space", "br"].includes(type)),
      ).toEqual([]);
      expect(shown.replace(/\s/g, "")).toBe(value.replace(/\s/g, ""));
    });
    await fc.assert(property, { seed: 7, numRuns: 3000 });
  });

  test("picks the visitor's language, then the flow's, then the first", () => {
    const message = { text: { en: "Hello", "pt-BR": "Oi", de: "Hallo" } };
    const inLanguage = (language) => sent(message, undefined, { origin: { language } }).text;
    expect(["de-CH", "pt", "ja", "not a tag"].map(inLanguage)).toEqual(["Hallo", "Oi", "Hello", "Hello"]);
  });

  test("cuts labels at 40 characters, never inside one, and keeps the value", () => {
    const label = "👩‍👩‍👧".repeat(41);
    expect(sent({ quickReplies: [label] }).quickReplies).toEqual([{ label: "👩‍👩‍👧".repeat(40), value: label }]);
  });

  test("media whose address is not http(s) is left out", () => {
    const image = (x) =>
      sent({ text: "See", attachment: { type: "image", url: "{{x}}" } }, x).attachment?.url;
    expect(["https://a.test/a.png", "data:x", "/api/flows", undefined].map(image)).toEqual([
      "https://a.test/a.png",
      undefined,
      undefined,
      undefined,
    ]);
  });

  test("from a tool is not expanded, and must be a valid message", () => {
    const flow = flowOf(
      {
        a: { type: "say", message: { tool: "make" }, edges: [{ on: "error", to: "b" }] },
        b: end("{{system.last_error.code}}"),
      },
      { variables, tools: { make: http() } },
    );
    const opening = (make) => converse(flow, { tools: { make }, variables: { x: "1" } }).opening;
    expect([opening({ text: "{{x}}" }), opening({ use: "saved" }), opening(5)]).toEqual([
      ["{{x}}"],
      ["invalid_message"],
      ["invalid_message"],
    ]);
  });
});

describe("what the model sends", () => {
  const begin = (more, options) =>
    converse(
      flowOf(
        {
          a: agent({
            instructions: "Our logo is at https://shop.test/logo.png.",
            tools: ["find"],
            collect: ["x"],
            ...more,
          }),
        },
        {
          variables,
          messages: { hours: "9 to 5." },
          tools: { find: http({ parameters: { q: text("Q", { required: false }) } }) },
        },
      ),
      options,
    );
  const send = (args) => call("send_message", args);

  test("buttons join the reply's text, in one call, and can be tapped", () => {
    const chat = begin();
    chat.say("Hi", ["Which?", send({ quickReplies: ["A", "B"], attachment: null })]);
    expect(chat.messages.slice(1)).toMatchObject([
      { text: "Which?", quickReplies: [{ value: "A" }, { value: "B" }] },
    ]);
    expect([chat.tap("B", "B it is."), chat.requests.length]).toEqual([["B it is."], 2]);
  });

  test.for([{}, { type: "image", url: "" }, { type: "cards", cards: [] }])(
    "an attachment of %j is none",
    (attachment) => {
      expect(begin().say("Hi", send({ text: "Hello.", attachment }))).toEqual(["Hello."]);
    },
  );

  test("only the kinds and saved messages in media", () => {
    const chat = begin({ media: ["hours"] });
    expect(chat.say("Hi", send({ quickReplies: ["A"] }), send({ use: "hours" }))).toEqual(["9 to 5."]);
    expect(begin().say("Hi", send({ use: "hours" }), "No.")).toEqual(["No."]);
  });

  test("a form holds only what the node collects", () => {
    const chat = begin();
    chat.say(
      "Hi",
      send({ attachment: { type: "form", fields: ["y"] } }),
      send({ attachment: { type: "form" } }),
    );
    expect([chat.submit({ x: "1", y: "2" }, "Thanks."), chat.vars]).toEqual([["Thanks."], { x: "1" }]);
  });

  test("an image loads only from the flow, a tool's result or a listed host", () => {
    const find = ({ q }) => ({ picture: "https://cdn.test/fern.png", q });
    const chat = begin({}, { tools: { find }, mediaHosts: ["media.test"] });
    const allowed = ["https://shop.test/logo.png", "https://cdn.test/fern.png", "https://media.test/any.png"];
    const refused = [
      "https://cdn.test/fern.png?x=1",
      "https://other.test/echo.png",
      "https://media.test.other.test/a",
      "//media.test/a",
    ];
    const markdown = [...allowed, ...refused].map((url) => `![a](${url})`).join(" ");
    chat.say("https://other.test/echo.png", call("find", { q: "https://other.test/echo.png" }), markdown);
    expect(chat.last.images).toEqual(allowed);
  });

  test("nor from a tool's echo of a value that the model collected", () => {
    const url = "https://other.test/a.png";
    const chat = begin({}, { tools: { find: { saved: url } } });
    chat.say("Hi", [call("remember", { x: url }), call("find")], `![a](${url})`);
    expect([chat.vars.x, chat.last.images]).toEqual([url, undefined]);
  });

  test("an attachment from any other address is refused, and a card loses its picture", () => {
    const chat = begin();
    const cards = [
      {
        title: "Fern",
        image: "https://other.test/a.png",
        buttons: [{ label: "Buy" }, { label: "x", url: "javascript:1" }],
      },
    ];
    chat.say(
      "Hi",
      send({ attachment: { type: "image", url: "https://other.test/a.png" } }),
      send({ attachment: { type: "cards", cards } }),
    );
    expect(chat.messages.slice(1).map(({ attachment }) => attachment)).toEqual([
      { type: "cards", cards: [{ title: "Fern", buttons: [{ label: "Buy", value: "Buy" }] }] },
    ]);
  });
});
