import MarkdownIt from "markdown-it";

/** Some five minutes of speech. The rest of a longer message is only shown. */
const MESSAGE_CHARACTERS = 5_000;
/** Keeps one request quick, and its audio within one stored row. */
const SENTENCE_CHARACTERS = 300;

/** Tables are read as the lines that they are written in, since the parser would fill out every short row. */
const markdown = new MarkdownIt({ html: false }).disable("table");
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

type Token = ReturnType<typeof markdown.parse>[number];

/** Unicode's rules end a sentence at each of these, when a capital follows. */
const ABBREVIATION = /(?:^|[\s(.])(?:Mrs?|Ms|Dr|Prof|St|Sra?|Jr|Mme|Nr|vs|e\.g|i\.e|\p{Lu})\. *$/u;
const ENDED = /(?:[\p{Sentence_Terminal}…]["'”’)»]*\s|[。！？\n])\s*$/u;
/** Until it is whole, its address would be read as words. */
const OPEN_LINK = /!?\[[^[\]\n]*(?:\](?:\([^()\n]*)?)?$/;
/** A star between figures multiplies, and one that stands alone names a key. Any other is a mark left open. */
const STRAY_STAR = /(?!(?<=\d ?)\* ?\d|(?<=[ "'“(])\*[.,;:!?"'”)]*(?!\S))\*/g;
const UNSPOKEN =
  /[`[\]]|~~|(?:(?![©®™])\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{Regional_Indicator}|\uFE0F)\u200D?/gu;

function wordsOf({ type, content, children }: Token): string {
  if (type === "inline") return `${(children ?? []).map(wordsOf).join("")}\n`;
  if (type === "text" || type === "code_inline") return content;
  return type.endsWith("break") ? "\n" : "";
}

/** A message as it is read aloud: a line for each block or table row, with no marks, code blocks or pictures. */
export function spokenText(source: string, isMarkdown = true): string {
  const text = source.slice(0, MESSAGE_CHARACTERS).toWellFormed();
  return (isMarkdown ? markdown.parse(text, {}).map(wordsOf).join("") : text)
    .replace(/<br ?\/?>/gi, "\n")
    .replace(/https?:\/\/(?:www\.)?([^\s/?#]*[^\s/?#.,;:!)])(?:\S*[^\s.,;:!?)])?/gi, "$1")
    .replace(STRAY_STAR, "")
    .replace(UNSPOKEN, "")
    .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "")
    .replace(/[\s_]+/g, (gap) => (gap.includes("\n") ? "\n" : " "))
    .replace(/(?: ?\|)+/g, "|")
    .replace(/^[-|: ]+\n|^\| ?|\|$/gm, "")
    .replaceAll("|", ",")
    .trim();
}

export interface Sentence {
  text: string;
  /** Where it starts and ends in the spoken text. */
  offset: number;
  end: number;
}

/** Where to cut a sentence that is too long: after a clause, else a word. */
function cutOf(text: string): number {
  const head = text.slice(0, SENTENCE_CHARACTERS);
  const after = (pattern: RegExp) => pattern.exec(head)?.[0].length;
  return (
    after(/^.{40,}(?:[,;:] |[，、；])/s) ?? after(/^.+ /s) ?? head.replace(/[\uD800-\uDBFF]$/, "").length
  );
}

/** The sentences from an offset on. With `isOpen`, the last is left out, since it may yet grow. */
export function sentencesIn(spoken: string, from = 0, isOpen = false): Sentence[] {
  const sentences: Sentence[] = [];
  let offset = from;
  const add = (end: number) => {
    const text = spoken.slice(offset, end);
    const start = end - text.trimStart().length;
    if (/[\p{L}\p{N}]/u.test(text)) sentences.push({ text: text.trim(), offset: start, end });
    offset = end;
  };
  for (const { segment, index } of segmenter.segment(spoken.slice(from))) {
    const end = from + index + segment.length;
    while (end - offset > SENTENCE_CHARACTERS) add(offset + cutOf(spoken.slice(offset, end)));
    if (end === spoken.length ? !isOpen : !ABBREVIATION.test(segment)) add(end);
  }
  return sentences;
}

/** The spoken text of Markdown that is still arriving, and whether its last sentence may yet grow. */
export function spokenSoFar(source: string): { spoken: string; isOpen: boolean } {
  const settled = source.slice(0, MESSAGE_CHARACTERS).replace(OPEN_LINK, "");
  const tail = settled.slice(-40);
  // After a figure, a full stop may be a list's.
  const isEnded = ENDED.test(tail) && !ABBREVIATION.test(tail) && !/\d\. *$/.test(tail);
  return { spoken: spokenText(settled), isOpen: !isEnded };
}

/** The whole words before an offset. */
export function wordsBefore(spoken: string, offset: number): string {
  if (offset >= spoken.length) return spoken;
  const word = new Intl.Segmenter("en", { granularity: "word" }).segment(spoken).containing(offset);
  return spoken.slice(0, word?.index ?? offset).trimEnd();
}
