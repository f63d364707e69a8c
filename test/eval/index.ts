// Compares two ways to route on the model that OPENAI_* names: npm run eval [-- LINES.jsonl]
import { readFile } from "node:fs/promises";
import * as v from "valibot";
import { messageOf } from "../../shared/errors.ts";
import { INTENTS } from "./flow.ts";
import { evaluate } from "./run.ts";
import { isRight, type Line, type Result, score } from "./score.ts";

const CORPUS = "../shared/corpus/routing/clinc-sample.jsonl";

const LineSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    text: v.pipe(v.string(), v.trim(), v.nonEmpty()),
    intent: v.nullable(v.picklist(Object.keys(INTENTS))),
  }),
);

async function readLines(path: string): Promise<Line[]> {
  const rows = (await readFile(path, "utf8")).split("\n").map((row) => row.trim());
  return rows.flatMap((row, index) => {
    if (!row) return [];
    const parsed = v.safeParse(LineSchema, row);
    if (!parsed.success) throw new Error(`${path}:${index + 1}: ${v.summarize(parsed.issues)}`);
    return parsed.output;
  });
}

function showProgress(approach: string, result: Result): void {
  const { text, exit, reply, error, calls, firstWordMs } = result;
  const outcome = error ?? exit ?? `stays: ${JSON.stringify(reply)}`;
  console.error(
    `${isRight(result) ? "ok   " : "WRONG"} ${approach}, ${calls} called, ${Math.round(firstWordMs)} ms: ${text} → ${outcome}`,
  );
}

try {
  const results = await evaluate(process.env, await readLines(process.argv[2] ?? CORPUS), showProgress);
  const table = {};
  for (const [approach, each] of Object.entries(results)) {
    for (const [figure, value] of Object.entries(score(each))) (table[figure] ??= {})[approach] = value;
  }
  console.table(table);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
