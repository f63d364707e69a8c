import type { JsonObject } from "../../../shared/json.ts";
import type { Env } from "../../env.ts";
import { createKnowledgePort } from "../../knowledge/index.ts";
import { logError } from "../../log.ts";
import { createModelPort } from "../../models/index.ts";
import type { Ledger } from "../../runtime/budget.ts";
import { withDeadline } from "../../runtime/deadline.ts";
import type { Ports } from "../../runtime/ports.ts";
import { withRetries } from "../../runtime/retries.ts";
import { createToolPort } from "../../tools/index.ts";
import type { Header } from "./journal.ts";

const MEMORY_DEADLINE_MS = 3_000;

type Owner = Pick<Header, "flow" | "version" | "memoryKey">;

export function memoryOf(env: Env, { flow, memoryKey }: Omit<Owner, "version">) {
  return memoryKey === undefined ? undefined : env.MEMORIES.getByName(`${flow}/${memoryKey}`);
}

/** A visitor whose memory is out of reach is served as a new one. */
export async function readMemory(env: Env, owner: Owner): Promise<JsonObject> {
  const read = async () => {
    const memory = memoryOf(env, owner) as { read(flow: string): Promise<JsonObject> } | undefined;
    return memory ? memory.read(owner.flow) : {};
  };
  try {
    return await withDeadline(withRetries(read), MEMORY_DEADLINE_MS);
  } catch (error) {
    logError("memory_not_read", error, { flow: owner.flow });
    return {};
  }
}

/** The real model, tools, knowledge and memory. */
export function createPorts(env: Env, owner: Owner): Ports {
  const knowledge = createKnowledgePort(env);
  return {
    model: createModelPort(env),
    tools: createToolPort({ settings: env, assets: env.ASSETS, knowledge }),
    knowledge,
    memory: {
      async write(values) {
        const memory = memoryOf(env, owner);
        const { flow, version } = owner;
        if (memory) await withDeadline(memory.write({ flow, version }, values), MEMORY_DEADLINE_MS);
      },
    },
  };
}

export function createLedger(env: Env, flow: string): Ledger {
  return {
    // A lease whose answer is lost only leaves the day a few calls short, so asking again is safe.
    lease: (ask) => withRetries(() => env.METERS.getByName(flow).leaseModelCalls(ask)),
    refund: (day, count) => env.METERS.getByName(flow).refundModelCalls(day, count),
  };
}
