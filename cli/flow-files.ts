import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import * as v from "valibot";
import { locate, type Position, readFlow } from "../shared/checks/index.ts";
import { SlugSchema } from "../shared/flow/fields.ts";
import type { Flow } from "../shared/flow/flow.ts";
import type { Problem } from "../shared/problem.ts";
import { CommandError } from "./errors.ts";
import { readText } from "./files.ts";
import { plain, styled } from "./output.ts";

export const FLOWS_FOLDER = "flows";

export type PlacedProblem = Problem & Position & { file: string };

export interface FlowFile {
  /** The file's name without its extension. */
  id: string;
  path: string;
  text: string;
  /** Undefined when a problem is an error. */
  flow: Flow | undefined;
  problems: PlacedProblem[];
}

export const flowIdOf = (path: string) => basename(path, extname(path));

/** The flow files directly in a folder. At a project's root, only those with `nodes` count. */
export function flowsIn(folder: string): string[] {
  const isRoot = resolve(folder) === process.cwd() || existsSync(join(folder, "package.json"));
  // Without its zero bytes, UTF-16 counts too, and is then refused by name.
  const hasNodes = (path: string) => /"nodes"\s*:/.test(readFileSync(path, "utf8").replaceAll("\0", ""));
  return readdirSync(folder)
    .filter((name) => /^[^.#~].*\.jsonc?$/i.test(name) && !/^package(-lock)?\.json$/.test(name))
    .toSorted()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .filter((path) => !isRoot || hasNodes(path));
}

/** `flows`, or the current folder if it holds flows. */
export function ownFolder(): string | undefined {
  if (existsSync(FLOWS_FOLDER)) return FLOWS_FOLDER;
  return flowsIn(".").length > 0 ? "." : undefined;
}

/** The files that a command's arguments name, directly or by their folder. */
export function findFlows(paths: string[]): string[] {
  const places = paths.length > 0 ? paths : [ownFolder() ?? "."];
  const found = places.flatMap((path) => (statSync(path).isDirectory() ? flowsIn(path) : [path]));
  if (found.length > 0) return [...new Set(found)];
  const where = paths.length > 0 ? paths.join(", ") : `this folder or in ${FLOWS_FOLDER}/`;
  throw new CommandError("no_flows", `There is no flow file in ${where}. Name one, or run turnpike init.`);
}

export function place({ path, text }: Pick<FlowFile, "path" | "text">, problem: Problem): PlacedProblem {
  return { ...problem, file: path, ...locate(text, problem.path) };
}

export function loadFlow(path: string): FlowFile {
  const file = { id: flowIdOf(path), path, text: "" };
  try {
    file.text = readText(path);
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return refuse({ ...file, problems: [] }, error.code, error.message);
  }
  const { flow, problems } = readFlow(file.text);
  return { ...file, flow, problems: problems.map((problem) => place(file, problem)) };
}

function refuse(file: Omit<FlowFile, "flow">, code: string, message: string): FlowFile {
  const problem = {
    severity: "error",
    code,
    path: "",
    message,
    file: file.path,
    line: 1,
    column: 1,
  } as const;
  return { ...file, flow: undefined, problems: [problem, ...file.problems] };
}

/** Loads files that are to be published, whose names must therefore be distinct ids `among` all the files. */
export function loadPublishable(paths: string[], among = paths): FlowFile[] {
  const byId = Map.groupBy(among, flowIdOf);
  return paths.map(loadFlow).map((file) => {
    const twin = byId.get(file.id)?.find((path) => path !== file.path);
    if (twin)
      return refuse(file, "duplicate_id", `${twin} would be published as "${file.id}" too. Rename one.`);
    const [issue] = v.safeParse(SlugSchema, file.id).issues ?? [];
    return issue ? refuse(file, "invalid_id", `A file's name is its flow's id. ${issue.message}`) : file;
  });
}

/** As compilers write it, so that editors and terminals link to the place. */
export function formatProblem({ file, line, column, severity, code, path, message }: PlacedProblem): string {
  const label = styled(severity === "error" ? "red" : "yellow", severity);
  const advice = message.replace(/^Line \d+, column \d+: /, "");
  const origin = styled("dim", `(${[code, path].filter(Boolean).join(" at ")})`);
  return `${plain(file)}:${line}:${column}: ${label}: ${plain(advice)} ${origin}`;
}
