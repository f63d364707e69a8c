import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { NoteFilter, withoutNotes } from "../../../worker/engine/agent/notes.ts";
import { PartialReply } from "../../../worker/runtime/partial-reply.ts";
import { agent, call, converse, flowOf, text } from "../../support/engine.ts";

const begin = (more) =>
  converse(
    flowOf(
      { a: agent({ listenFirst: false, firstResponse: { text: "Which?", ...more } }) },
      { variables: { name: text() } },
    ),
  );

test.each([
  { quickReplies: ["Red [new]", "Blue"] },
  { attachment: { type: "cards", cards: [{ title: "Fern", text: "Green.\nLikes shade." }] } },
  { attachment: { type: "image", url: "https://shop.test/a.png" } },
  { attachment: { type: "form", fields: ["name"] } },
])("the history's note of %j is not sent when the model copies it", (more) => {
  const chat = begin(more);
  const copy = chat.history[0].text;
  expect(copy).toMatch(/^Which\?\n\[/);
  expect(chat.say("Pardon?", copy)).toEqual(["Which?"]);
  expect(chat.say("Pardon?", copy.replace("\n", " "))).toEqual(["Which?"]);
  expect(chat.say("Pardon?", call("send_message", { text: copy, quickReplies: ["A"] }))).toEqual(["Which?"]);
  expect(chat.say("Again?", copy.replace("Which?", ""), "Red or blue?")).toEqual(["Red or blue?"]);
});

test("nor is the note on an operator's words", () => {
  const chat = begin();
  chat.operate("claim");
  chat.operate("reply", { text: "Refunded." });
  chat.operate("handBack");
  expect(chat.say("Pardon?", chat.history.at(-1).text)).toEqual(["Refunded."]);
});

test("a stream shows what the finished message does, however it is split", async () => {
  const words = ["Hi", " ", "\n", "[", "]", "[Opt", "[Options shown:", "[cards shown: A]", "[file](/a)"];
  const cuts = fc.array(fc.nat(60));
  const property = fc.property(fc.array(fc.constantFrom(...words)), cuts, (parts, places) => {
    const whole = `${parts.join("")}.`;
    const edges = [0, ...places.toSorted((a, b) => a - b)];
    const filter = new NoteFilter();
    const shown = edges.map((from, index) => filter.push(whole.slice(from, edges[index + 1]))).join("");
    expect(shown.trim()).toBe(withoutNotes(whole));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("other text is held only while it could open a note", () => {
  const filter = new NoteFilter();
  const pieces = ["See", " [", "file", " a", " claim](/c) [1"];
  expect(pieces.map((piece) => filter.push(piece))).toEqual(["See", " ", "", "[file a", " claim](/c) [1"]);
});

test("no frame of a reply holds a note, and a new attempt starts outside one", async () => {
  const frames = [];
  const reply = new PartialReply("agent_1", (delta) => frames.push(delta.text));
  for (const piece of ["[Options", " shown: Red"]) reply.add(piece);
  reply.restart();
  for (const piece of ["Which?", "\n[Options", " shown: Red", "]", " Say."]) reply.add(piece);
  await vi.waitUntil(() => frames.length > 1, 20_000);
  expect(frames).toEqual(["Which?", "\n Say."]);
});
