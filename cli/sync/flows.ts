import { type FlowInfo, FlowPageSchema, SavedSchema } from "../../shared/api/flows.ts";
import { JsonObjectSchema } from "../../shared/json.ts";
import { ApiRefusal, at, type Client } from "../client.ts";
import { type FlowFile, formatProblem, place, type PlacedProblem } from "../flow-files.ts";
import { plain, print } from "../output.ts";
import { inParallel } from "../parallel.ts";
import { fingerprint, type Ledger, type Replace } from "./ledger.ts";

export interface PushOptions {
  replace: Replace;
  draft?: boolean;
}

export interface Pushed {
  id: string;
  file: string;
  /** `behind`: only the server's copy has changed. `conflict`: both have. */
  status: "published" | "saved" | "unchanged" | "behind" | "conflict" | "refused";
  version?: number;
  problems: PlacedProblem[];
}

export async function listFlows(client: Client): Promise<Map<string, FlowInfo>> {
  const pages = await client.pages(FlowPageSchema, "/api/flows");
  return new Map(pages.flatMap(({ flows }) => flows).map((info) => [info.id, info]));
}

const markOf = (newest: object, published: number | undefined) => `${fingerprint(newest)} ${published}`;

/** A flow as the server has it. Its `mark` changes with any save, and with a rollback. */
export async function fetchFlow(client: Client, { id, latest, published }: FlowInfo) {
  const read = (version: number) =>
    client.call(JsonObjectSchema, "GET", at`/api/flows/${id}/versions/${version}`);
  const newest = await read(latest);
  const live = published === undefined ? undefined : published === latest ? newest : await read(published);
  return { newest, live, mark: markOf(newest, published) };
}

export async function pushFlows(client: Client, ledger: Ledger, files: FlowFile[], options: PushOptions) {
  const present = await listFlows(client);
  return inParallel(files, async (file): Promise<Pushed> => {
    const outcome = await pushFlow(client, ledger, file, present.get(file.id), options);
    return { id: file.id, file: file.path, problems: file.problems, ...outcome };
  });
}

async function pushFlow(
  client: Client,
  ledger: Ledger,
  file: FlowFile,
  info: FlowInfo | undefined,
  { replace, draft }: PushOptions,
): Promise<Pick<Pushed, "status"> & Partial<Pushed>> {
  const { id, flow } = file;
  if (!flow) return { status: "refused" };
  const ours = fingerprint(flow);
  const agreed = ledger.flows.get(id);
  const agree = (server: string) => ledger.flows.set(id, { path: file.path, file: ours, server });

  if (info) {
    const { newest, live, mark } = await fetchFlow(client, info);
    const isOurs = (theirs: object | undefined) => theirs && fingerprint(theirs) === ours;
    if (isOurs(draft ? newest : live)) {
      // A newer draft stays unseen, so that the next edit here is not published over it.
      agree(isOurs(newest) ? mark : (agreed?.server ?? ""));
      return { status: "unchanged", version: draft ? info.latest : info.published };
    }
    const isUntouched = mark === agreed?.server || (live === newest && fingerprint(newest) === agreed?.file);
    const mayReplace = replace === "any" || isUntouched || (replace === "unknown" && !agreed);
    if (!mayReplace) return { status: ours === agreed?.file ? "behind" : "conflict", version: info.latest };
  }

  try {
    const saved = await client.call(SavedSchema, "PUT", at`/api/flows/${id}` + (draft ? "?draft=true" : ""), {
      body: flow,
      headers: replace === "any" ? {} : info ? { "If-Match": `"${info.latest}"` } : { "If-None-Match": "*" },
    });
    agree(markOf(flow, saved.published ? saved.version : info?.published));
    const problems = saved.problems.map((problem) => place(file, problem));
    return { status: saved.published ? "published" : "saved", version: saved.version, problems };
  } catch (error) {
    if (error instanceof ApiRefusal && error.status === 412) return { status: "conflict" };
    if (!(error instanceof ApiRefusal) || error.problems.length === 0) throw error;
    return { status: "refused", problems: error.problems.map((problem) => place(file, problem)) };
  }
}

/** `advice` says how the caller's user overrules a change made on the server. */
export function printPushed({ id, status, version, problems }: Pushed, advice: string): void {
  const sentences = {
    published: `published version ${version}.`,
    saved: `saved version ${version} as a draft.`,
    unchanged: `unchanged, at version ${version}.`,
    behind: `changed on the server, and left so. ${advice}`,
    conflict: `differs from a change made on the server, which was left in place. ${advice}`,
    refused: "not published.",
  };
  for (const problem of problems) print(formatProblem(problem));
  print(`${plain(id)}: ${sentences[status]}`);
}
