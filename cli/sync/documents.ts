import { existsSync, globSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join, resolve, sep } from "node:path";
import {
  DocumentPageSchema,
  EXTENSIONS,
  KNOWLEDGE_LIMITS,
  SavedDocumentSchema,
} from "../../shared/api/knowledge.ts";
import { ApiRefusal, at, type Client, ifAbsent } from "../client.ts";
import { count, plain } from "../output.ts";
import { inParallel } from "../parallel.ts";
import { fingerprint, type Ledger, type Replace } from "./ledger.ts";

export const KNOWLEDGE_FOLDER = "knowledge";
/** A larger file is sent alone, since a base holds in memory every file that waits for its turn. */
const PARALLEL_BYTES = 1_000_000;
export const ENDINGS = Object.values(EXTENSIONS).flat();

export interface DocumentFile {
  base: string;
  /** Its path inside the folder, with forward slashes. */
  id: string;
  path: string;
}

export type Uploaded = DocumentFile & { notes: string[] } & (
    | { status: "created" | "replaced" | "unchanged"; chunks: number; updatedAt: number }
    | { status: "refused" | "removed" | "conflict" }
  );

/** The files under a folder that a base can read. Hidden files and Word's `~$` locks are not documents. */
export function documentsIn(folder: string, base: string): DocumentFile[] {
  return globSync("**/[!~]*", { cwd: folder, exclude: ["**/node_modules"] })
    .filter((name) => ENDINGS.includes(extname(name).slice(1).toLowerCase()))
    .toSorted()
    .map((name) => ({ base, id: name.replaceAll(sep, "/"), path: join(folder, name) }))
    .filter(({ path }) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Those in `<folder>/knowledge/<base>/`. */
export function documentsBeside(folder: string): DocumentFile[] {
  const root = join(folder, KNOWLEDGE_FOLDER);
  const bases = existsSync(root) ? readdirSync(root).filter((name) => !name.startsWith(".")) : [];
  return bases.flatMap((base) => documentsIn(join(root, base), base));
}

const keyOf = ({ base, id }: DocumentFile) => `${base}/${id}`;
const addressOf = ({ base, id }: DocumentFile) => at`/api/knowledge/${base}/documents/${id}`;

/** Gives the results in the files' order. */
export async function eachDocument<R>(files: DocumentFile[], work: (file: DocumentFile) => Promise<R>) {
  const { small = [], large = [] } = Object.groupBy(files.entries(), ([, { path }]) =>
    statSync(path).size > PARALLEL_BYTES ? "large" : "small",
  );
  const results: R[] = [];
  await inParallel(small, async ([index, file]) => (results[index] = await work(file)));
  for (const [index, file] of large) results[index] = await work(file);
  return results;
}

/** Undefined for a file that is too large to send. */
async function bytesOf({ path }: DocumentFile): Promise<Uint8Array | undefined> {
  return statSync(path).size > KNOWLEDGE_LIMITS.fileBytes ? undefined : readFile(path);
}

/** With a ledger, the file and the server count as agreed afterwards. */
export async function upload(client: Client, file: DocumentFile, ledger?: Ledger): Promise<Uploaded> {
  const refused = (reason: string): Uploaded => ({ ...file, status: "refused", notes: [reason] });
  const body = await bytesOf(file);
  if (!body) return refused(`It is over ${KNOWLEDGE_LIMITS.fileBytes / 1e6} MB. Split it.`);
  // With no type of its own, a document is read by the ending of its name.
  const sending = { body, headers: { "Content-Type": "application/octet-stream" } };
  try {
    const saved = await client.call(SavedDocumentSchema, "PUT", addressOf(file), sending);
    const { change, chunks, updatedAt, notes } = saved;
    ledger?.documents.set(keyOf(file), { hash: fingerprint(body), updatedAt });
    return { ...file, status: change, chunks, updatedAt, notes };
  } catch (error) {
    if (!(error instanceof ApiRefusal) || error.status === 403 || error.status >= 500) throw error;
    return refused(error.message);
  }
}

/** Whether `syncDocuments` follows this file, as opposed to one elsewhere that has its name. */
export function isSynced(ledger: Ledger, file: DocumentFile): boolean {
  const key = keyOf(file);
  return ledger.documents.has(key) && resolve(file.path).endsWith(join(sep, KNOWLEDGE_FOLDER, key));
}

async function savedTimes(client: Client, base: string) {
  const pages = await client
    .pages(DocumentPageSchema, at`/api/knowledge/${base}/documents`)
    .catch((error) => {
      // A folder whose name is no base's id: each of its uploads will say so.
      return error instanceof ApiRefusal && error.status === 400 ? undefined : ifAbsent(error);
    });
  return (pages ?? [])
    .flatMap(({ documents }) => documents)
    .map((it) => [`${base}/${it.id}`, it.updatedAt] as const);
}

/**
 * Makes the server's documents follow the folder's, and gives what changed. One that was replaced on
 * the server stays, unless its file is among the `edited`.
 */
export async function syncDocuments(
  client: Client,
  ledger: Ledger,
  folder: string,
  { replace, edited }: { replace: Replace; edited?: Set<string> },
): Promise<Uploaded[]> {
  const files = documentsBeside(folder);
  const keys = new Set(files.map(keyOf));
  const baseOf = (key: string) => key.slice(0, key.indexOf("/"));
  const bases = new Set([...keys, ...ledger.documents.keys()].map(baseOf));
  const saved = new Map<string, number>(
    (await inParallel([...bases], (base) => savedTimes(client, base))).flat(),
  );

  async function update(file: DocumentFile): Promise<Uploaded[]> {
    const [savedAt, agreed] = [saved.get(keyOf(file)), ledger.documents.get(keyOf(file))];
    if (savedAt !== undefined && !edited?.has(file.path)) {
      const bytes = agreed && (await bytesOf(file));
      if (bytes && fingerprint(bytes) === agreed.hash) return [];
      if (agreed ? savedAt !== agreed.updatedAt : replace === "own") {
        const advice = "The server's own copy was left in place. turnpike knowledge add replaces it.";
        return [{ ...file, status: "conflict", notes: [advice] }];
      }
    }
    return [await upload(client, file, ledger)];
  }

  async function forget(key: string): Promise<Uploaded[]> {
    const base = baseOf(key);
    const file = { base, id: key.slice(base.length + 1), path: join(folder, KNOWLEDGE_FOLDER, key) };
    const isOurs = saved.get(key) === ledger.documents.get(key)?.updatedAt;
    if (isOurs) await client.send("DELETE", addressOf(file));
    ledger.documents.delete(key);
    return isOurs ? [{ ...file, status: "removed", notes: [] }] : [];
  }

  // Without its base's folder, a missing file is more likely another set of flows than a deletion.
  const gone = [...ledger.documents.keys()].filter(
    (key) => !keys.has(key) && existsSync(join(folder, KNOWLEDGE_FOLDER, baseOf(key))),
  );
  return [...(await eachDocument(files, update)), ...(await inParallel(gone, forget))].flat();
}

export function describeUpload(result: Uploaded): string {
  const size = "chunks" in result ? `, ${count(result.chunks, "passage")}` : "";
  return plain([`${keyOf(result)}: ${result.status}${size}.`, ...result.notes].join(" "));
}
