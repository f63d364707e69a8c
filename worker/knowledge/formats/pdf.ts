import { extractTextItems, getDocumentProxy, type StructuredTextItem } from "unpdf";
import { KNOWLEDGE_LIMITS } from "../../../shared/api/knowledge.ts";
import { overLimit, Refusal } from "../refusal.ts";
import { leftOut, oneLine, Outline, type Reading, shiftMark } from "./outline.ts";

interface Line {
  text: string;
  y: number;
  size: number;
}

/** A PDF marks neither headings nor paragraphs. These are multiples of the type's size. */
const HEADING_SIZE = 1.15;
const PARAGRAPH_GAP = 1.7;
/** Enough for a date and a time before the page's own number. */
const NUMBERS_IN_MARGIN = 10;

export async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const pages = withoutMargins(await readPages(bytes));
  const blank = pages.flatMap((lines, at) => (lines.some(({ text }) => /\p{L}/u.test(text)) ? [] : at + 1));
  if (blank.length === pages.length) {
    throw new Refusal(
      "scanned_pdf",
      "The PDF has no text, so it is probably a scan. Run it through OCR first.",
    );
  }
  const lines = pages.flat();
  const bodySize = usualSize(lines);
  const outline = new Outline();
  const paragraphs = paragraphsOf(lines);
  const largest = paragraphs.reduce((most, { size }) => Math.max(most, size), 0);
  const isHeading = ({ size }: Line) => size >= bodySize * HEADING_SIZE;
  for (const paragraph of paragraphs) {
    if (isHeading(paragraph)) outline.heading(1 + largest - paragraph.size, paragraph.text);
    else outline.write(paragraph.text, "\n\n");
  }
  const [first] = paragraphs;
  return {
    title: first && isHeading(first) && first.size === largest ? first.text : undefined,
    sections: outline.finish(),
    notes: leftOut("Pages with no text, which may be scans,", blank),
  };
}

async function readPages(bytes: Uint8Array): Promise<Line[][]> {
  // PDF.js asks for a character map that the Worker is too small to carry, and without it skips that text.
  let lacksMap = false;
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): never {
      lacksMap ||= kind === "cMapUrl";
      throw new Error("Not bundled.");
    }
  }
  try {
    // Its warnings would quote the file in the log.
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, useWorkerFetch: false, BinaryDataFactory });
    try {
      if (pdf.numPages > KNOWLEDGE_LIMITS.pdfPages)
        throw overLimit("The PDF", KNOWLEDGE_LIMITS.pdfPages, "pages");
      const pages: Line[][] = [];
      // One page at a time, since all of them at once may not fit in memory.
      for (let page = 1; page <= pdf.numPages; page++) {
        const { items } = await extractTextItems(pdf, { pages: [page] });
        pages.push(linesOf(items.flat()));
      }
      if (!lacksMap) return pages;
      throw new Refusal(
        "invalid_pdf",
        "The PDF's Chinese, Japanese or Korean text is in a font that cannot be read here. Print it to a new PDF.",
      );
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof Error && error.name === "PasswordException") {
      throw new Refusal("encrypted_pdf", "The PDF is encrypted. Save a copy without a password.");
    }
    throw new Refusal(
      "invalid_pdf",
      "The file is damaged, or is not a PDF. With curl, send it by --data-binary.",
    );
  }
}

function linesOf(items: StructuredTextItem[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const { str, y, fontSize, hasEOL } of items) {
    const size = Math.round(fontSize);
    if (line && size < line.size && Math.abs(y - line.y) > 1)
      line.text += shiftMark(line.text, str, y > line.y);
    if (line) line.text += str;
    else if (str.trim()) lines.push((line = { text: str, y, size }));
    // A drop capital or a footnote mark is not the size of its line.
    if (line && str.length * 2 > line.text.length) line.size = size;
    if (hasEOL) line = undefined;
  }
  return lines.map((each) => ({ ...each, text: oneLine(each.text) }));
}

/** Drops running heads and page numbers: a first or last line that most pages share. */
function withoutMargins(pages: Line[][]): Line[][] {
  const edges = pages.flatMap((lines, page) =>
    [...new Set([...lines.slice(0, 2), ...lines.slice(-2)])].flatMap((line) =>
      shapesOf(line, page).map((shape) => ({ line, shape })),
    ),
  );
  const running = new Set(
    [...Map.groupBy(edges, ({ shape }) => shape).values()]
      .filter((alike) => alike.length > Math.max(2, pages.length / 2))
      .flatMap((alike) => alike.map(({ line }) => line)),
  );
  return pages.map((lines) => lines.filter((line) => !running.has(line)));
}

/** What a running line has in common with the others: all of it, but for a number that rises with the page's. */
function shapesOf({ text, y }: Line, page: number): string[] {
  const numbers = [...text.matchAll(/\d+/g)].slice(0, NUMBERS_IN_MARGIN);
  const paged = numbers.map(
    ({ 0: digits, index }) =>
      `${text.slice(0, index)}\n${Number(digits) - page}\n${text.slice(index + digits.length)}`,
  );
  return [text, ...paged].map((shape) => `${Math.round(y)} ${shape}`);
}

function usualSize(lines: Line[]): number {
  const characters = new Map<number, number>();
  for (const { size, text } of lines) characters.set(size, (characters.get(size) ?? 0) + text.length);
  return [...characters].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function paragraphsOf(lines: Line[]): Line[] {
  const words = new Set(lines.flatMap(({ text }) => text.toLowerCase().match(/\p{L}+/gu) ?? []));
  const paragraphs: { size: number; y: number; pieces: string[] }[] = [];
  for (const [at, line] of lines.entries()) {
    const [open, above] = [paragraphs.at(-1), lines[at - 1]];
    const gap = above ? above.y - line.y : 0;
    // Text that goes back up has reached a new column or page, perhaps in mid-sentence.
    const goesOn = gap < 0 ? /^\p{Ll}/u.test(line.text) : gap <= line.size * PARAGRAPH_GAP;
    if (!open || !above || open.size !== line.size || !goesOn)
      paragraphs.push({ ...line, pieces: [line.text] });
    else open.pieces.push(...joined(open.pieces.pop() ?? "", line.text, words));
  }
  return paragraphs.map(({ pieces, size, y }) => ({ text: pieces.join(""), size, y }));
}

/** A hyphen at a line's end is dropped if the document has the word without it: "manage-ment", but "two-year". */
function joined(above: string, below: string, words: Set<string>): string[] {
  const start = /(\p{L}{1,30})-$/u.exec(above.slice(-31))?.[1];
  if (!start) return [above, /^[•▪◦●]/.test(below) ? "\n" : " ", below];
  const word = start + (/^\p{L}+/u.exec(below)?.[0] ?? "");
  return [words.has(word.toLowerCase()) ? above.slice(0, -1) : above, below];
}
