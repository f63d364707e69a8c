import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createStreamRenderer } from "../../../widget/markdown/stream.ts";
import { markdownToHtml, ORIGIN, toHtml } from "./html.ts";

const REPLY = `## Your order

It has **shipped**, with *two* of the ***three*** items; see \`order_id\` and ~~the old~~ the [tracking page](https://shop.example/track_me).

1. First **bold** step
2. Second step
   - nested _item_
   - [x] done

> A quote with \`code\`

| Item | Price |
| --- | ---: |
| **Tent** | 120 |
| Stove | 45 |

\`\`\`js
const total = price + tax;
\`\`\`

---

![A map](https://shop.example/map.png) 这是**重点**。Thanks!`;

const pieces = [
  "*",
  "**",
  "_",
  "`",
  "```",
  "~~",
  "[",
  "]",
  "(",
  ")",
  "![",
  "<",
  ">",
  "\\",
  "|",
  "- ",
  "1. ",
  "# ",
  "\n",
  "\n\n",
  " ",
  "a",
  "&amp;",
  "javascript:x",
  "https://a.example",
  "<script>",
  "/p",
];
const soup = fc
  .array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" })
  .map((parts) => parts.join(""));
const streamed = (text) => toHtml(createStreamRenderer(ORIGIN)(text));

describe("a whole message", () => {
  test.each([
    ["order_id and user_first_name", "<p>order_id and user_first_name</p>"],
    ["one\ntwo<br>three", "<p>one<br>two<br>three</p>"],
    ["<b onclick=x>hi</b>", "<p>&lt;b onclick=x&gt;hi&lt;/b&gt;</p>"],
    ["~5 days, or 3~4~5", "<p>~5 days, or 3~4~5</p>"],
    [
      "ann@shop.example, <ann@shop.example>, www.shop.example",
      "<p>ann@shop.example, ann@shop.example, www.shop.example</p>",
    ],
    ["https\\://evil.example \\*x\\* \\&amp;", "<p>https://evil.example *x* &amp;amp;</p>"],
    ["see https://a.example/x.", '<p>see <a href="https://a.example/x">https://a.example/x</a>.</p>'],
    [
      "[call](tel:+1555) [mail](mailto:a@b.example)",
      '<p><a href="tel:+1555">call</a> <a href="mailto:a@b.example">mail</a></p>',
    ],
    ["[a](/files/a.pdf)", `<p><a href="${ORIGIN}/files/a.pdf">a</a></p>`],
    ["[a](//evil.example) [b](JaVaScript:x) [c](data:text/html,x) [d](other)", "<p>a b c d</p>"],
    ["![secret](https://evil.example/a.png)", "<p>secret</p>"],
  ])("%j", (text, html) => expect(markdownToHtml(text)).toBe(html));

  test("a path cannot leave the Worker", () => {
    expect(markdownToHtml("[a](/\\\\evil.example)")).toContain(`href="${ORIGIN}/`);
  });

  test("only a listed image loads", () => {
    expect(markdownToHtml("![a](/a.png) ![b](/b.png)", ["/a.png"])).toBe(
      `<p><img src="${ORIGIN}/a.png" alt="a"> b</p>`,
    );
  });

  test("no text yields an image, an unknown element or a link of another kind", async () => {
    const allowed =
      /^\/?(p|h3|strong|em|del|blockquote|code|pre|br|hr|ol|ul|li|table|thead|tbody|tr|th|td|a)$/;
    await fc.assert(
      fc.property(soup, (text) => {
        const html = markdownToHtml(text) + streamed(text);
        for (const [, tag] of html.matchAll(/<([^ >]+)/g)) expect(tag).toMatch(allowed);
        for (const [, href] of html.matchAll(/href="([^"]*)/g)) expect(href).toMatch(/^https:/);
      }),
      { seed: 4, numRuns: 1000 },
    );
  });

  test("text too costly to read as Markdown is shown as written, beside text that is not", () => {
    expect(markdownToHtml(">".repeat(8000))).toBe(`<p>${"&gt;".repeat(8000)}</p>`);
    expect(markdownToHtml(`**a**\n\n${"*a ".repeat(3000)}b`)).toBe(
      `<p><strong>a</strong></p><p>${"*a ".repeat(3000)}b</p>`,
    );
  });
});

test("a table whose short rows would be filled to a million cells is shown as written", () => {
  const table = (size) => `${"|a".repeat(size)}\n${"|-".repeat(size)}\n${"b\n".repeat(size)}`;
  expect(markdownToHtml(table(50)).match(/<td>/g)).toHaveLength(2_500);
  expect(markdownToHtml(table(1_000)).length).toBe(`<p>${table(1_000)}</p>`.length);
});

describe("a message that is still arriving", () => {
  test("shows no stray mark at any length", () => {
    const draw = createStreamRenderer(ORIGIN);
    for (let length = 0; length <= REPLY.length; length++) {
      const text = toHtml(draw(REPLY.slice(0, length))).replace(/<[^>]+>|order_\w*/g, "");
      expect(text, JSON.stringify(REPLY.slice(0, length).slice(-30))).not.toMatch(
        /[*_`~#|[\]]|--|&gt;|https/,
      );
    }
  });

  test("ends as the whole message reads, wherever the chunks fall", async () => {
    const whole = markdownToHtml(REPLY).replace(/ href="[^"]*"/g, "");
    await fc.assert(
      fc.property(fc.array(fc.nat(REPLY.length), { size: "medium" }), (cuts) => {
        const draw = createStreamRenderer(ORIGIN);
        for (const cut of cuts.toSorted((a, b) => a - b)) draw(REPLY.slice(0, cut));
        expect(toHtml(draw(REPLY))).toBe(whole);
      }),
      { seed: 4, numRuns: 50 },
    );
  });

  test.each([
    ["It is **very imp", "<p>It is <strong>very imp</strong></p>"],
    ["Use `a_b * ", "<p>Use <code>a_b</code></p>"],
    ["See [the gui", "<p>See the gui</p>"],
    ["2*3 and snake_case", "<p>2*3 and snake_case</p>"],
    ["Title\n-", "<p>Title</p>"],
  ])("%j", (text, html) => expect(streamed(text)).toBe(html));

  test("starts over when the text does", () => {
    const draw = createStreamRenderer(ORIGIN);
    draw("One\n\nTwo\n\nThree\n\nFour");
    expect(toHtml(draw("Again"))).toBe("<p>Again</p>");
  });
});
