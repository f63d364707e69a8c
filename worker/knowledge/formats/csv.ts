import Papa from "papaparse";
import { Refusal } from "../refusal.ts";
import { leftOut, oneLine, type Reading } from "./outline.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** Rows that may stand above the header: a title, a date, blank ones. */
const ROWS_SEARCHED = 30;
const QUESTION = /^(q|questions?|frage|pregunta|pergunta|domanda|vraag|вопрос|问题|質問)$/;
const ANSWER =
  /^(a|answers?|responses?|antwort|réponse|respuesta|resposta|risposta|antwoord|ответ|答案|回答)$/;

/** Marks and digits in a label are ignored, but the one with the fewest wins: "Question" over "Question #". */
function columnOf(name: RegExp, cells: string[]): number {
  const named = cells.flatMap((cell, column) => {
    const label = cell.normalize().toLowerCase().trim();
    const letters = label.replace(/\P{L}/gu, "");
    return name.test(letters) ? { column, marks: label.length - letters.length } : [];
  });
  return named.sort((a, b) => a.marks - b.marks)[0]?.column ?? -1;
}

/** The delimiter is the one that yields a header. A guess from row lengths is misled by a title row. */
function findHeader(text: string) {
  for (const delimiter of DELIMITERS) {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: ROWS_SEARCHED });
    for (const [row, cells] of data.entries()) {
      const [question, answer] = [columnOf(QUESTION, cells), columnOf(ANSWER, cells)];
      if (question >= 0 && answer >= 0) return { delimiter, row, question, answer, width: cells.length };
    }
  }
  throw new Refusal(
    "invalid_csv",
    'The CSV file needs a header row with the columns "Question" and "Answer".',
  );
}

export function readCsv(text: string): Reading {
  const header = findHeader(text);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: header.delimiter, newline: "\n" });
  const badRow = (row: number, fault: string) =>
    new Refusal("invalid_csv", `Row ${row + 1} of the CSV file ${fault}`);
  if (errors[0])
    throw badRow(errors[0].row ?? 0, 'has a stray or unclosed quote. Inside quotes, write " as "".');

  const reading: Reading = { sections: [] };
  const unanswered: number[] = [];
  for (const [row, cells] of data.entries()) {
    if (row <= header.row) continue;
    if (cells.slice(header.width).some((cell) => cell.trim())) {
      throw badRow(
        row,
        `has more cells than the header. Put quotes around a cell that holds "${header.delimiter}".`,
      );
    }
    const question = oneLine(cells[header.question] ?? "");
    const answer = cells[header.answer]?.trim();
    const repeatsHeader = QUESTION.test(question.toLowerCase()) && ANSWER.test(answer?.toLowerCase() ?? "");
    if (answer && !repeatsHeader)
      reading.sections.push({ headings: question ? [question] : [], text: answer });
    else if (question && !answer) unanswered.push(row + 1);
  }
  return { ...reading, notes: leftOut("Rows with no answer", unanswered) };
}
