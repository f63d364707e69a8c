import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CHUNK_CHARACTERS, chunksOf, passageText } from "../../worker/knowledge/formats/chunks.ts";
import { readFile } from "../../worker/knowledge/formats/index.ts";
import { knowledgeFixture } from "../support/knowledge.ts";
import { pdfOf } from "../support/pdf.ts";

const read = (name, body, contentType = null) =>
  readFile({ name, contentType, bytes: typeof body === "string" ? new TextEncoder().encode(body) : body });
const passages = async (...file) => (await read(...file)).chunks.map(passageText);

describe("Markdown", () => {
  test("becomes plain text under its headings", async () => {
    const { title, chunks } = await read("help.md", knowledgeFixture("help.md"));
    expect(title).toBe("Acme help");
    expect(chunks.slice(0, 2).map(passageText)).toEqual([
      "Shipping\nOrders placed before 2 pm leave our warehouse the same day. Standard delivery takes 3 to 5 business days and is free over $50.\n\n" +
        "Service: Express; Time: Next day; Price: $15\nService: International; Time: 7 to 14 days; Price: $25",
      "Returns and refunds\nYou can send back any unused item within 30 days. Print a label at our portal (https://acme.example/returns).\n\n" +
        "1. Pack the item in its box.\n2. Drop it at any post office.\n\nWe refund your original payment method within a week.",
    ]);
    expect(chunks.map(({ heading }) => heading)).toContain("Your account › Resetting a password");
  });

  test("takes its title from front matter, which is not text", async () => {
    const { title, chunks } = await read("a.md", '---\ntitle: "Fees"\ndraft: false\n---\nNone.');
    expect([title, chunks]).toEqual(["Fees", [{ heading: "", body: "None." }]]);
  });

  test("reads the same with other line ends and no-break spaces", async () => {
    const clean = knowledgeFixture("help.md");
    for (const saved of [clean.replaceAll("\n", "\r"), clean.replaceAll("# ", "#\u00a0")]) {
      expect(await passages("a.md", saved)).toEqual(await passages("a.md", clean));
    }
  });

  test("leaves out embedded pictures, however large", async () => {
    expect(await passages("a.md", `![A tent](data:image/png;base64,${"A".repeat(3_000_000)})`)).toEqual([
      "A tent",
    ]);
  });

  test("keeps code, and a heading with nothing under it", async () => {
    expect(await passages("a.md", "## Run\n```\n# as root\n  a < b\n```\n## Free shipping")).toEqual([
      "Run\n# as root\n  a < b",
      "Free shipping",
    ]);
  });
});

describe("HTML", () => {
  test("is read without its navigation and scripts", async () => {
    expect(await passages("page.html", knowledgeFixture("page.html"))).toEqual([
      "Repairs\nWe mend tents & packs at our café workshop.",
      "Prices\nJob: Zipper; Price: $20",
      "Prices › How long does it take?\nAbout two weeks.",
      "Prices\nPrices include tax.",
    ]);
  });

  test("keeps words apart across blocks, and together across inline tags", async () => {
    expect(await passages("a.html", "<div>one</div><div>t<b>w</b>o<br>three</div>")).toEqual([
      "one\n\ntwo\nthree",
    ]);
  });

  test("keeps a table's header when merged cells leave no row to label", async () => {
    const table = "<table><tr><th>Size<th colspan=2>Chest<tr><td>M<td>96<td>38</table>";
    expect(await passages("a.html", table)).toEqual(["Size; Chest\nM; 96; 38"]);
  });

  test("shows no price that the page does not", async () => {
    const prices = "<del>$30</del> <s>$25</s> $19<sup>99</sup> from the 1<sup>st</sup>";
    expect(await passages("a.html", prices)).toEqual(["$19^99 from the 1st"]);
    expect(await passages("a.md", "Within ~~14~~ 30 days")).toEqual(["Within 30 days"]);
  });

  test("is decoded by the charset that is named", async () => {
    expect(await passages("a", Uint8Array.of(0x63, 0xe9), "text/html; charset=ISO-8859-1")).toEqual(["cé"]);
  });
});

describe("CSV", () => {
  const clean = ["Do you ship?\nYes, by post; or by sea.", "Is it free?\nNo."];

  test.each(
    Object.entries({
      clean: 'question,answer\nDo you ship?,"Yes, by post; or by sea."\nIs it free?,No.',
      "as a spreadsheet saves it":
        '\ufeffOur FAQ, 2026;\r\n;\r\n QUESTION ;Answer:\r\nDo you ship?;"Yes, by post; or by sea."\r\n;\r\n\r\nIs it free?;No.\r\n',
      "with other columns": "id\tA\tQ\n1\tYes, by post; or by sea.\tDo you ship?\n2\tNo.\tIs it free?\n",
      "with numbered rows":
        'Q#,Question #,Question,A1,Answer\n1,1,Do you ship?,x,"Yes, by post; or by sea."\n2,2,Is it free?,x,No.',
    }),
  )("reads the same: %s", async (_, text) => {
    expect(await passages("faq.csv", text)).toEqual(clean);
  });

  test("names the rows that have no answer", async () => {
    expect((await read("a.csv", "question,answer\nA?,Yes\nB?,\n")).notes).toEqual([
      "Rows with no answer were left out: 3.",
    ]);
  });
});

test("a PDF is cut at its larger type, without its page numbers", async () => {
  const footer = (page) => [`Page ${page} of 4`, 9, 30];
  const { title, chunks, notes } = await read(
    "guide.pdf",
    pdfOf([
      [
        ["Tent guide", 24, 740],
        ["Pitching", 16, 700],
        ["Lay the tent flat and", 11, 680],
        ["raise the poles.", 11, 667],
        footer(1),
      ],
      [["Drying", 16, 740], ["Hang it up.", 11, 720], ["Never use heat.", 11, 690], footer(2)],
      [footer(3)],
      [["Storing", 16, 740], ["Keep it dry.", 11, 720], footer(4)],
    ]),
  );
  expect(title).toBe("Tent guide");
  expect(chunks.map(passageText)).toEqual([
    "Pitching\nLay the tent flat and raise the poles.",
    "Drying\nHang it up.\n\nNever use heat.",
    "Storing\nKeep it dry.",
  ]);
  expect(notes).toEqual(["Pages with no text, which may be scans, were left out: 3."]);
});

test("a PDF keeps the lines that differ from page to page by more than its number", async () => {
  const sheets = [300, 450, 120, 800].map((price, at) => [
    ["Catalogue 2027", 9, 770],
    [`Model ${price + 7}`, 16, 740],
    ["A tent with poles and pegs.", 11, 720 - at],
    [`Price: ${price} EUR`, 11, 100],
    [`${at + 11} / 14`, 9, 30],
  ]);
  expect(await passages("a.pdf", pdfOf(sheets))).toEqual(
    sheets.map(([, [model], [text], [price]]) => `${model}\n${text}\n\n${price}`),
  );
});

test("a PDF's raised digits stay apart from the number before them", async () => {
  const raised = "Each tent costs $19) Tj /F 7 Tf 4 Ts (99";
  expect(await passages("a.pdf", pdfOf([[[raised, 11, 700]]]))).toEqual(["Each tent costs $19^99"]);
});

test("a PDF's broken words are joined, and its hyphenated ones kept", async () => {
  const lines = ["The warranty is a two-", "year war-", "ranty."].map((text, at) => [
    text,
    11,
    700 - 13 * at,
  ]);
  expect(await passages("a.pdf", pdfOf([lines]))).toEqual(["The warranty is a two-year warranty."]);
});

test.each([
  ["a.MD", null, "markdown"],
  ["a.csv", "application/vnd.ms-excel", "csv"],
  ["a.html", "text/plain;charset=UTF-8", "html"],
  ["a", "text/plain", "text"],
  ["a.txt", "Text/Markdown; charset=utf-8", "markdown"],
])("%s sent as %s is read as %s", async (name, type, format) => {
  expect((await read(name, "question,answer\nWhy?,Because.", type)).format).toBe(format);
});

test.each([
  ["a.csv", "name,price\ntent,5", "invalid_csv", /"Question" and "Answer"/],
  ["a.csv", "question,answer\nWhy?,Yes, always", "invalid_csv", /Row 2 .* more cells/],
  ["a.csv", 'question,answer\nA?,B\nWhy?,"Yes', "invalid_csv", /Row 3 .* quote/],
  ["a.txt", Uint8Array.of(0xff, 0xfe, 0x61, 0), "invalid_encoding", /Save it as UTF-8/],
  ["a.txt", Uint8Array.of(0x61, 0, 0x62, 0), "invalid_encoding", /Save it as UTF-8/],
  ["a.html", "<div id=app></div><script>render()</script>", "no_text", /scripts/],
  ["a.html", "<div>".repeat(1000), "too_deep", /nested/],
  ["a.md", "**a** ".repeat(400_000), "too_large", /2,000,000 characters/],
  ["a.md", "# a\nb\n".repeat(10_001), "too_large", /10,000 chunks/],
  ["a.pdf", pdfOf(Array(1001).fill([])), "too_large", /1,000 pages/],
])("refusal %#, of %s, names the cause", async (name, body, code, message) => {
  await expect(read(name, body)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("chunks are bounded, whole characters, and lose no word", async () => {
  const piece = fc.constantFrom(
    "word",
    "Word",
    " ",
    ". ",
    "\n",
    "\n\n",
    "语言。",
    "𠮷".repeat(90),
    "x".repeat(700),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 400, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const bodies = chunksOf([{ headings: [], text }], undefined).map(({ body }) => body);
      expect(bodies.every((body) => body.length <= CHUNK_CHARACTERS && body.isWellFormed())).toBe(true);
      expect(bodies.join("").replace(/\P{L}/gu, "")).toBe(text.replace(/\P{L}/gu, ""));
    }),
    { seed: 1, numRuns: 50 },
  );
});
