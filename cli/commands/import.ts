import { existsSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { checkFlow, readJson } from "../../shared/checks/index.ts";
import { importCurl, ImportError, importFlow } from "../../shared/import/index.ts";
import { command } from "../command.ts";
import { CommandError } from "../errors.ts";
import { decodeText, readText, writeJson } from "../files.ts";
import { formatProblem, place } from "../flow-files.ts";
import { emit, fail, note, plain, print } from "../output.ts";

/** JSON starts with a bracket or a comment. */
function convert(text: string, name: string) {
  if (!/^\s*([[{]|\/[/*])/.test(text)) {
    if (/curl/i.test(text)) return importCurl(text);
    throw new ImportError(`${name} is neither JSON, which starts with {, nor a cURL command.`);
  }
  const { value, problems } = readJson(text);
  if (problems[0]) throw new ImportError(`${name}: ${problems[0].message}`);
  return importFlow(value);
}

export const importCommand = command(
  "import",
  "Turn a Bolna or Retell export into a flow, or a cURL command into a tool.",
  [
    "import agent.json --out flows/support.json",
    `import "curl https://api.example.com/orders?id=7"`,
    "import - < request.txt",
  ],
)
  .argument("<source>", "a file, - for standard input, or a cURL command in quotes")
  .option("-o, --out <file>", "write it here, not to standard output")
  .option("--force", "replace that file if it exists")
  .action(async (source, { out, force }) => {
    if (out && !force && existsSync(out))
      throw new CommandError("exists", `${out} exists. --force replaces it.`);
    const name = source === "-" ? "Standard input" : source;
    const isCommand = /^\s*curl(\.exe)?\s/.test(source) && !existsSync(source);
    const text = isCommand
      ? source
      : source === "-"
        ? decodeText(await buffer(process.stdin), name)
        : readText(source);

    let result;
    try {
      result = convert(text, name);
    } catch (error) {
      throw error instanceof ImportError ? new CommandError("not_importable", error.message) : error;
    }
    const made = "flow" in result ? result.flow : result.tool;
    const problems = "flow" in result ? checkFlow(made).problems : [];
    // The notes already hold the errors.
    const warnings = problems.filter(({ severity }) => severity === "warning");
    const ok = warnings.length === problems.length;
    const file = { path: out ?? "stdout", text: JSON.stringify(made, null, 2) };
    if (out) await writeJson(out, made);
    print(out ? `Wrote ${out}.` : file.text);
    for (const line of result.notes) note(`note: ${plain(line)}`);
    for (const warning of warnings) note(formatProblem(place(file, warning)));
    emit({ ok, ...result, problems });
    if (!ok) fail();
  });
