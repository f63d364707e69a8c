import type { Access } from "../../../shared/flow/access.ts";
import type { Flow } from "../../../shared/flow/flow.ts";
import { compile, type Program } from "../../engine/compile.ts";
import type { Env } from "../../env.ts";
import { logError } from "../../log.ts";

// These caches serve every conversation in the isolate. They hold values and never promises,
// because one object may not wait on another's I/O.

/** A compiled flow takes several times its text in memory, and an isolate has 128 MB. */
const CACHED_CHARACTERS = 4_000_000;
const programs = new Map<string, { program: Program; characters: number }>();

/** Versions never change, so a cached one is never stale. Nothing once its flow is deleted. */
export async function loadProgram(env: Env, flowId: string, version: number): Promise<Program | undefined> {
  const key = `${flowId}/${version}`;
  const cached = programs.get(key);
  if (cached) return cached.program;
  const document = await env.FLOWS.getByName(flowId).document(version);
  if (document === undefined) return undefined;

  const program = compile(JSON.parse(document) as Flow);
  programs.set(key, { program, characters: document.length });
  let total = 0;
  for (const [name, { characters }] of [...programs].reverse()) {
    if ((total += characters) > CACHED_CHARACTERS) programs.delete(name);
  }
  return program;
}

export interface Release {
  version: number;
  access: Access;
  /** Versions up to this one belong to a deleted flow of the same id. */
  generation: number;
}

/** `access` must follow the published version within a minute; a refresh starts well before. */
const REFRESH_AFTER_MS = 20_000;
const STALE_AFTER_MS = 55_000;
const published = new Map<string, { release: Release; readAt: number; isRefreshing?: boolean }>();

/** Asks the flow itself, so that a new conversation starts on what was just published. */
export async function readPublished(env: Env, flowId: string): Promise<Release | undefined> {
  const readAt = Date.now();
  const found = await env.FLOWS.getByName(flowId).published();
  const release = found && { version: found.version, access: found.access, generation: found.generation };
  if (release) published.set(flowId, { release, readAt });
  else published.delete(flowId);
  return release;
}

export async function recentlyPublished(env: Env, flowId: string): Promise<Release | undefined> {
  const cached = published.get(flowId);
  const age = Date.now() - (cached?.readAt ?? 0);
  if (!cached || age > STALE_AFTER_MS) return readPublished(env, flowId);
  if (age > REFRESH_AFTER_MS && !cached.isRefreshing) {
    cached.isRefreshing = true;
    readPublished(env, flowId).catch((error: unknown) =>
      logError("access_not_refreshed", error, { flow: flowId }),
    );
  }
  return cached.release;
}

/** Longer than a client takes to say hello, and too short for one to hold on to a flow's old rules. */
const READ_AHEAD_MS = 2_000;

export type ReadRelease = () => Promise<Release | undefined>;

/** Starts to read the published flow while a new socket's `hello` is on its way. */
export function readAhead(env: Env, flowId: string): ReadRelease {
  const read = () => readPublished(env, flowId);
  const until = Date.now() + READ_AHEAD_MS;
  // The wait lets the answer to the upgrade go out first.
  const early = scheduler
    .wait(0)
    .then(read)
    .catch(() => undefined);
  return async () => (Date.now() < until && (await early)) || read();
}
