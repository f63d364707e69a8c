import { hash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { CommandError } from "../errors.ts";
import { readText } from "../files.ts";

const LedgerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    format: v.literal(1),
    flows: v.array(
      v.tuple([v.string(), v.object({ path: v.optional(v.string()), file: v.string(), server: v.string() })]),
    ),
    documents: v.array(v.tuple([v.string(), v.object({ hash: v.string(), updatedAt: v.number() })])),
  }),
);

/** What the files and one server last agreed on. It tells which side has changed since. */
export interface Ledger {
  /** By id: the file's path, the fingerprint of the flow in it, and that of the server's newest and published versions. */
  flows: Map<string, { path?: string; file: string; server: string }>;
  /** By `base/document`. */
  documents: Map<string, { hash: string; updatedAt: number }>;
}

/**
 * What on the server may be replaced: that which came from these files and has not changed since;
 * that too which these files have never been compared with; or anything.
 */
export type Replace = "own" | "unknown" | "any";

export function fingerprint(content: object): string {
  return hash("sha256", content instanceof Uint8Array ? content : JSON.stringify(content));
}

function read(path: string): Ledger {
  if (!existsSync(path)) return { flows: new Map(), documents: new Map() };
  const { success, output } = v.safeParse(LedgerSchema, readText(path));
  if (success) return { flows: new Map(output.flows), documents: new Map(output.documents) };
  throw new CommandError("bad_ledger", `${path} is damaged, or from a newer Turnpike. It is safe to delete.`);
}

/** Saves what the work has recorded, even if it stops half-way. */
export async function withLedger<T>(path: string, work: (ledger: Ledger) => Promise<T>): Promise<T> {
  const ledger = read(path);
  try {
    return await work(ledger);
  } finally {
    const draft = `${path}.${process.pid}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      draft,
      JSON.stringify({ format: 1, flows: [...ledger.flows], documents: [...ledger.documents] }),
    );
    renameSync(draft, path);
  }
}
