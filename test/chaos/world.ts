import { setMaxListeners } from "node:events";
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startRelay } from "../support/relay.ts";
import { flowsOf } from "./flows.ts";
import { startUpstream } from "./upstream.ts";
import { startWorkerd } from "./workerd.ts";

const ADMIN_TOKEN = "admin-token";

export type Invariant =
  | "message lost"
  | "message repeated"
  | "out of order"
  | "wrong answer"
  | "answered twice"
  | "sent twice"
  | "call lost"
  | "timer"
  | "stuck"
  | "transcript"
  | "version"
  | "memory"
  | "index"
  | "inbox"
  | "erasure"
  | "refused";

export class Violation extends Error {
  readonly invariant: Invariant;

  constructor(invariant: Invariant, detail: string) {
    super(detail);
    this.invariant = invariant;
  }
}

export function check(holds: unknown, invariant: Invariant, detail: string) {
  if (!holds) throw new Violation(invariant, detail);
}

export type World = Awaited<ReturnType<typeof createWorld>>;

/** The Worker with all that surrounds it, and the run's counts and findings. */
export async function createWorld({ seed, patienceSeconds, patch, stopsAt, onViolation }) {
  const counts = new Map<string, number>();
  const count = (what: string, amount = 1) => void counts.set(what, (counts.get(what) ?? 0) + amount);
  const violations: { invariant: Invariant; where: string; detail: string }[] = [];
  const life = new AbortController();
  const { signal } = life;
  setMaxListeners(0, signal);

  const dataDir = await mkdtemp(join(tmpdir(), "turnpike-chaos-"));
  // On exit, so that an interrupted run leaves nothing either.
  process.once("exit", () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 }));
  const upstream = await startUpstream(seed, count);
  const workerd = await startWorkerd({
    dataDir,
    patch,
    settings: { ...upstream.settings, ADMIN_TOKEN },
    onLog(line: string) {
      const event = /"event":"(\w+)"/.exec(line)?.[1];
      if (event) count(`logged: ${event}`);
      if (process.env.WORKER_LOGS) console.error(line);
    },
  });
  const network = await startRelay(workerd);
  const pause = (ms: number) => sleep(ms, undefined, { signal });

  /** Waits until `look` finds something. Past the run's patience, the invariant is broken. */
  async function until<T>(invariant: Invariant, what: string, look: () => T, everyMs = 20) {
    const deadline = Date.now() + patienceSeconds * 1000;
    for (let waitMs = everyMs; ; waitMs = Math.min(waitMs * 1.4, everyMs * 8)) {
      const isLastLook = Date.now() > deadline;
      const found = await look();
      if (found) return found;
      check(!isLastLook, invariant, `Waited ${patienceSeconds} s for ${what}.`);
      await pause(waitMs);
    }
  }

  /** Calls the API as a careful server does: after a failure, it sends the same request again. */
  async function api(method: string, path: string, body?: unknown, { mayGive = [] } = {}) {
    let tries = 0;
    async function attempt() {
      if (tries++ > 0 && method === "POST") count("HTTP resends");
      try {
        const response = await fetch(network.url + path, {
          method,
          headers: { Authorization: `Bearer ${ADMIN_TOKEN}`, "Content-Type": "application/json" },
          body: JSON.stringify(body),
          signal: AbortSignal.any([signal, AbortSignal.timeout(patienceSeconds * 500)]),
        });
        const answer = { status: response.status, body: JSON.parse((await response.text()) || "{}") };
        return answer.status < 500 && answer;
      } catch {
        return undefined;
      }
    }
    const answer = await until("stuck", `${method} ${path}`, attempt, 250);
    const isExpected = answer.status < 300 || mayGive.includes(answer.body.error.code);
    check(isExpected, "refused", `${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  const world = {
    seed,
    signal,
    workerd,
    network,
    upstream,
    counts,
    count,
    violations,
    pause,
    until,
    api,
    /** The newest edition that every flow is known to have. */
    edition: 0,
    /** The conversations that have begun, and those of them whose visitor is still there. */
    chats: [],
    live: new Set(),

    async pages(path: string, list: string) {
      const items = [];
      for (let after; ;) {
        const page = await api("GET", after === undefined ? path : `${path}?after=${after}`);
        items.push(...page[list]);
        if ((after = page.next) === undefined) return items;
      }
    },

    async publish() {
      const edition = world.edition + 1;
      for (const flow of flowsOf(edition, upstream.url)) await api("PUT", `/api/flows/${flow.name}`, flow);
      world.edition = edition;
    },

    /** Records a broken invariant and goes on. Any other error ends the run. */
    async watch(where: () => string, work: () => Promise<void>) {
      try {
        await work();
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof Violation)) throw error;
        violations.push({ invariant: error.invariant, where: where(), detail: error.message });
        onViolation?.(violations.at(-1));
        if (stopsAt === error.invariant) life.abort();
      }
    },

    end: () => life.abort(),

    async close() {
      await Promise.all([workerd.kill(), network.stop(), upstream.close()]);
    },
  };
  return world;
}
