import { perLanguage, plain } from "./typed.ts";

const decimalMarkOf = perLanguage((locale) =>
  new Intl.NumberFormat(locale, { numberingSystem: "latn" }).format(1.5).charAt(1),
);

/** Thousands, or India's lakhs and crores. */
const GROUPED = /^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d{2})+_\d{3})$/;
/** Far longer than any number that a double holds exactly. */
const LONGEST_CHARACTERS = 64;

function decimalMarkIn(digits: string, language: string): string | undefined {
  const marks = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  if (marks.length > 1) return marks[0] === last ? undefined : last;
  // Only a lone mark that could set off thousands needs the language.
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? decimalMarkOf(language) : last;
}

/** Reads `1,200`, `1.200,50`, `1 200`, `$5` and their like. */
export function readNumber(text: string, language: string): number | undefined {
  const typed = plain(text);
  if (typed.length > LONGEST_CHARACTERS) return undefined;
  const bare = typed.replace(/^([+-]?) ?\p{Sc}|\p{Sc}$/u, "$1").trim();
  const [, sign, written] = /^([+-]?) ?([\d.,٫ '’٬]+)$/.exec(bare) ?? [];
  if (written === undefined) return undefined;

  // These only ever set off thousands, so "2 3" and "5'11" are no numbers.
  const digits = written.replace(/[ '’٬]/g, "_");
  const mark = digits.includes("٫") ? "٫" : decimalMarkIn(digits, language);
  const [whole = "", fraction = "", ...rest] = mark ? digits.split(mark) : [digits];
  const grouped = whole.replace(/[.,]/g, "_");
  if (rest.length > 0 || (grouped.includes("_") && !GROUPED.test(grouped))) return undefined;

  const value = Number(`${sign}${grouped.replaceAll("_", "")}.${fraction}`);
  // Adding 0 turns -0 into 0.
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value + 0 : undefined;
}
