import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CallText } from "../../../worker/models/call-text.ts";
import { inPieces, portOn, useScriptedModel } from "../../support/model/port.ts";
import { sse } from "../../support/model/wires.ts";

function piecesOf(written, size) {
  const text = new CallText();
  return written.match(new RegExp(`.{1,${size}}`, "gsu")).map((piece) => text.push(piece));
}

test("any text comes out whole and well formed, however it is escaped and split", async () => {
  const asAscii = (json) =>
    json.replace(/[^ -~\n]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const property = fc.property(
    fc.string({ unit: "binary" }),
    fc.boolean(),
    fc.integer({ min: 1, max: 20 }),
    (text, isAscii, size) => {
      const json = JSON.stringify({ text, quickReplies: ['"text": "no"'] }, null, size % 3);
      const pieces = piecesOf(isAscii ? asAscii(json) : json, size);
      expect(pieces.join("")).toBe(text);
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.for([
  ['{"attachment": {"cards": [{"text": "A card"}]}}', ""],
  ['{"text": null, "use": "menu"}', ""],
  [String.raw`{"text": "Good \q broken"}`, "Good "],
  [String.raw`{"text": "Good \uZZZZ and so broken"}`, "Good "],
])("%s shows %j", ([written, shown]) => {
  expect(piecesOf(written, 1).join("")).toBe(shown);
});

describe.for(["chat", "responses"])("on the %s API", (api) => {
  const model = useScriptedModel();
  const { run } = portOn(api);
  const send = (text) => ({ name: "send", args: { text, quickReplies: ["Yes"] } });

  test("the text of the first call that speaks is shown, and stays in the call", async () => {
    model.queue({ calls: [{ name: "note", args: { text: "Private" } }, send("Ready?"), send("Second")] });
    const { seen, completion } = await run({ speaks: "send" });
    expect(seen).toMatchObject({ text: "Ready?", restarts: 0 });
    expect(completion.text).toBe("");
    expect(JSON.parse(completion.calls[1].arguments).text).toBe("Ready?");
  });

  test("a call's text is not shown after the model's own", async () => {
    model.queue({ text: "Ready?", calls: [send("Ready?")] });
    expect((await run({ speaks: "send" })).seen).toMatchObject({ text: "Ready?", restarts: 0 });
  });

  test("a call that is cut off is taken back", async () => {
    model.queue({ calls: [send("Lost")], end: "error" }, "Found");
    expect((await run({ speaks: "send" })).seen).toMatchObject({ text: "Found", restarts: 1 });
  });
});

describe("text that follows a call", () => {
  const model = useScriptedModel();

  test("takes the place of the call's", async () => {
    const call = { index: 0, id: "1", function: { name: "send", arguments: '{"text":"Pick one"}' } };
    const chunks = [{ tool_calls: [call] }, { content: "Hello" }].map((delta) => ({ choices: [{ delta }] }));
    model.queue(() => inPieces(sse(...chunks, "[DONE]")));
    expect((await portOn("chat").run({ speaks: "send" })).seen).toMatchObject({ text: "Hello", restarts: 1 });
  });
});
