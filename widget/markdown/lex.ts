import { Lexer, type MarkedToken, type Token, Tokenizer } from "marked";
import { closeMarks } from "./unfinished.ts";

/** Deeper than any real text nests its quotes, lists and emphasis. */
const MAX_DEPTH = 16;
/**
 * The lexer rescans a paragraph for each mark that finds no partner. Past this product of marks and
 * characters the paragraph is shown as written.
 */
const MAX_INLINE_WORK = 2_000_000;
/** A table's short rows are filled out, so a few thousand characters can ask for a million cells. */
const MAX_RUNS = 10_000;
/** Some of its patterns backtrack over runs of one character, which no real text has this long. */
const LONG_RUN = /([ \t*_`~[(<!\\-])\1{300}/;

class ChatTokenizer extends Tokenizer {
  override html() {
    return undefined;
  }

  /** Models write `<br>` in table cells. Every other tag is text. */
  override tag(source: string) {
    return /^<br ?\/?>/i.test(source) ? super.tag(source) : undefined;
  }

  /** Bare e-mail and `www.` addresses stay text, since a visitor's value in a message could hold one. */
  override url(source: string) {
    return /^https?:\/\//i.test(source) ? super.url(source) : undefined;
  }

  /** One tilde usually means "about". */
  override del(source: string, masked: string, previous?: string) {
    return source.startsWith("~~") ? super.del(source, masked, previous) : undefined;
  }
}

function asWritten(source: string): Token {
  return { type: "escape", raw: source, text: source.replace(/\\([!-/:-@[-`{-~])/g, "$1") };
}

function isCostly(source: string): boolean {
  const marks = source.replace(/\\.|[^\\*_[\]`~<]+/g, "").length;
  return marks * source.length > MAX_INLINE_WORK;
}

class ChatLexer extends Lexer {
  #depth = 0;
  /** Set while the text is still arriving. */
  unfinished: string | undefined;

  #nested<T>(lex: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw new RangeError();
    const tokens = lex();
    this.#depth--;
    return tokens;
  }

  override blockTokens<List extends Token[]>(source: string, tokens?: List, clipped?: boolean): List {
    const blocks = this.#nested(() => super.blockTokens(source, tokens, clipped)) as List;
    const last = this.#depth ? undefined : this.inlineQueue.findLast((run) => run.src);
    if (last && this.unfinished?.trimEnd().endsWith(last.src.trim().slice(-1)) && !isCostly(last.src)) {
      last.src = closeMarks(last.src);
    }
    return blocks;
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    if (this.inlineQueue.length > MAX_RUNS) throw new RangeError();
    return super.inline(source, tokens);
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (!isCostly(source)) return this.#nested(() => super.inlineTokens(source, tokens));
    tokens.push(asWritten(source));
    return tokens;
  }
}

/** Markdown as tokens. Text that would be slow to read as Markdown comes back as one plain paragraph. */
export function lex(source: string, unfinished = false): MarkedToken[] {
  const plain = () => [{ type: "paragraph", raw: source, text: source, tokens: [asWritten(source)] }];
  const lexer = new ChatLexer({ gfm: true, breaks: true, tokenizer: new ChatTokenizer() });
  if (unfinished) lexer.unfinished = source;
  try {
    return (LONG_RUN.test(source) ? plain() : lexer.lex(source)) as MarkedToken[];
  } catch {
    return plain() as MarkedToken[];
  }
}
