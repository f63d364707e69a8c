import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../../worker/engine/compile.ts";
import { modelsFor } from "../../../worker/engine/voice/settings.ts";
import { wordsIn } from "../../../worker/speech/recording.ts";
import { scriptOf } from "../../../worker/speech/script.ts";
import { Speaker } from "../../../worker/speech/speaker.ts";
import { sentencesIn, spokenText, wordsBefore } from "../../../worker/speech/text.ts";
import { agent, end, flowOf, text } from "../../support/engine.ts";

const said = (markdown) => sentencesIn(spokenText(markdown)).map((sentence) => sentence.text);

const CASES = [
  ["**Hello** _there_. Use `order_id` &amp; ~~more~~!", ["Hello there.", "Use order id & more!"]],
  ["# Steps\n\n1. Open it\n2. Close it\n\n> Done", ["Steps", "Open it", "Close it", "Done"]],
  ["See [our map](https://a.test/x) or https://www.a.test/y?z=1. Bye", ["See our map or a.test.", "Bye"]],
  ["Look: ![a fern](/f.png) 🌿👍🏽\n\n```js\nrun();\n```\n---\nOK", ["Look:", "OK"]],
  ["| Plan | Price |\n|---|---|\n| Pro | $9.50 |", ["Plan, Price", "Pro, $9.50"]],
  [
    "| Plan | Note | Price |\n|---|---|---|\n| Pro | | $9 |\n| Free |",
    ["Plan, Note, Price", "Pro, $9", "Free"],
  ],
  [
    "Ask Dr. Lee, e.g. Monday. It costs 1.5 times more.",
    ["Ask Dr. Lee, e.g. Monday.", "It costs 1.5 times more."],
  ],
  ["Order #12 is 2 \\* 3 boxes of C# books.", ["Order #12 is 2 * 3 boxes of C# books."]],
  [
    'Press # to send, * to go back or "*". Or press *.',
    ['Press # to send, * to go back or "*".', "Or press *."],
  ],
  ["你好。有什么可以帮您？", ["你好。", "有什么可以帮您？"]],
  ["\uFEFFOne.\r\n\r\nTwo\u00A0more.", ["One.", "Two more."]],
  ["(_Note. This_) is **key. Very** much so. Next", ["(Note.", "This) is key.", "Very much so.", "Next"]],
  ["Read [this. And that](https://a.test/?q=A.B) now.", ["Read this.", "And that now."]],
  ["Do this:\n- [ ] One.\n- Two!\n\nThen 3. Go", ["Do this:", "One.", "Two!", "Then 3.", "Go"]],
  ["… 🙂", []],
];

test.each(CASES)("%j is spoken without its marks", (markdown, sentences) => {
  expect(said(markdown)).toEqual(sentences);
});

test("a reply gives the same sentences however its tokens are cut", async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(...CASES),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      ([markdown, sentences], sizes) => {
        const frames = [];
        const speaker = new Speaker({ send: (frame) => frames.push(frame), onDrained() {} });
        for (let at = 0, index = 0; at < markdown.length; index++) {
          const from = at;
          speaker.write("m", from, markdown.slice(from, (at += sizes[index % sizes.length])), {});
        }
        speaker.say("m", spokenText(markdown), {});
        expect(frames.map((frame) => frame.text ?? frame.type)).toEqual(sentences.concat("spoken"));
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

test("any text is cut into short sentences that lose no letter", async () => {
  const letters = (words) => words.replace(/[^\p{L}\p{N}]/gu, "");
  const piece = fc.constantFrom("word ", "A. ", "字", "𠮷", ", ", "x".repeat(170), "\n", "? ");
  await fc.assert(
    fc.property(fc.array(piece, { size: "large", maxLength: 200 }), (pieces) => {
      const spoken = spokenText(pieces.join(""), false);
      const sentences = sentencesIn(spoken);
      expect(letters(sentences.map((each) => each.text).join(""))).toBe(letters(spoken));
      for (const each of sentences) {
        expect([
          each.text.length <= 300,
          each.text.isWellFormed(),
          spoken.startsWith(each.text, each.offset),
        ]).toEqual([true, true, true]);
      }
    }),
    { seed: 1 },
  );
});

test("audio goes out in order, two sentences are made at once, and none after a hush", async () => {
  const [frames, making] = [[], []];
  const speaker = new Speaker({ send: (frame) => frames.push(frame.text), onDrained() {} });
  const audioOf = (_, signal) => new Promise((resolve) => making.push({ resolve, signal }));
  speaker.say("m", "One. Two. Three. Four. Five.", { audioOf });
  making[1].resolve();
  await Promise.resolve();
  expect([frames, making.length]).toEqual([[], 2]);
  making[0].resolve();
  await expect.poll(() => frames).toEqual(["One.", "Two."]);
  speaker.hush();
  making[2].resolve();
  await Promise.resolve();
  expect([frames.length, making.length, making[3].signal.aborted]).toEqual([2, 4, true]);
});

test("only whole words count as heard", () => {
  expect([0, 3, 5, 9, 99].map((offset) => wordsBefore("Hello there.", offset))).toEqual([
    "",
    "",
    "Hello",
    "Hello",
    "Hello there.",
  ]);
});

test("a transcript of noise has no words", () => {
  const transcripts = ["", " . ", "[BLANK_AUDIO]", "(wind) ♪", "*cough*"];
  expect(transcripts.filter(wordsIn)).toEqual([]);
});

test.each(["Call (555) 0100", "Dial *123*4#", "2 * 3 * 4", "Seat [12A]"])("%j keeps its figures", (words) => {
  expect(wordsIn(`*cough* ${words}`)).toBe(words);
});

test("a language picks its models", () => {
  const [de, en, any] = [{ language: "de-DE" }, { language: "en" }, {}];
  expect(modelsFor([de, en, any], ["de", "en"])).toEqual([de, any]);
  expect(modelsFor([de, en], ["fr", "en"])).toEqual([en]);
  expect(modelsFor([de, any], ["fr", "de"])).toEqual([any]);
  expect(modelsFor([de], ["fr", "en"])).toEqual([de]);
});

test("the script has each fixed sentence in each voice and language that can speak it", () => {
  const flow = flowOf(
    {
      hi: { type: "say", message: "Hi {{name|there}}! You are {{name}}. Welcome.", edges: [{ to: "sales" }] },
      sales: agent({
        voice: { tts: [{ voice: "b" }] },
        edges: [{ when: "done", say: { use: "thanks" }, to: "bye" }],
      }),
      bye: end({ text: { en: "Bye.", de: "Tschüss." } }),
      human: { type: "transfer", when: "asks for a person", message: "Hold on." },
    },
    {
      variables: { name: text() },
      messages: { thanks: "Thanks." },
      voice: { tts: [{ voice: "a" }, { voice: "d", language: "de" }].toReversed() },
    },
  );
  const lines = new Set(
    Array.from(scriptOf(compile(flow)), (line) => `${line.models[0].voice}: ${line.text}`),
  );
  const both = ["Hi there!", "Hold on.", "Welcome."];
  expect([...lines].toSorted((a, b) => a.localeCompare(b))).toEqual([
    ...both.map((each) => `a: ${each}`),
    ...["Bye.", "Hold on.", "Thanks.", "Tschüss."].map((each) => `b: ${each}`),
    ...both.map((each) => `d: ${each}`),
  ]);
});
