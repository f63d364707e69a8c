export interface Section {
  /** From the outermost heading to the section's own. */
  headings: string[];
  /** Plain text, with a blank line between paragraphs. */
  text: string;
}

/** What every format is read into. */
export interface Reading {
  title?: string;
  sections: Section[];
  /** What was left out. */
  notes?: string[];
}

/** A longer "heading" is a paragraph in large type, and would be repeated in every chunk under it. */
const HEADING_CHARACTERS = 300;

export const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

/** What goes before raised or lowered text, so that cents, a power or a footnote do not join the number before. */
export function shiftMark(before: string, text: string, isRaised: boolean): string {
  if (!/\d\d/.test(before.slice(-1) + text.slice(0, 1))) return "";
  return isRaised ? "^" : "_";
}

/** Gathers text under the headings that come before it. */
export class Outline {
  readonly #sections: Section[] = [];
  #open: { level: number; text: string; used: boolean }[] = [];
  #text = "";

  heading(level: number, text: string): void {
    if (!text) return;
    if (text.length > HEADING_CHARACTERS) return this.write(text, "\n\n");
    this.close(level);
    for (const outer of this.#open) outer.used = true;
    this.#open.push({ level, text, used: false });
  }

  write(text: string, separator: string): void {
    if (text) this.#text += this.#text ? separator + text : text;
  }

  /** Ends the section, and the headings of this level or deeper. */
  close(level: number): void {
    const headings = this.#open.map(({ text }) => text);
    const last = this.#open.at(-1);
    if (this.#text) this.#sections.push({ headings, text: this.#text });
    // A heading with nothing under it may be the whole message: "Free shipping over $50".
    else if (last && !last.used && last.level >= level) {
      this.#sections.push({ headings: headings.slice(0, -1), text: last.text });
    }
    if (last && this.#text) last.used = true;
    this.#text = "";
    this.#open = this.#open.filter((heading) => heading.level < level);
  }

  finish(): Section[] {
    this.close(0);
    return this.#sections;
  }
}

const NUMBERS_LISTED = 20;

export function leftOut(what: string, numbers: number[]): string[] {
  const more = numbers.length > NUMBERS_LISTED ? ` and ${numbers.length - NUMBERS_LISTED} more` : "";
  return numbers.length > 0
    ? [`${what} were left out: ${numbers.slice(0, NUMBERS_LISTED).join(", ")}${more}.`]
    : [];
}
