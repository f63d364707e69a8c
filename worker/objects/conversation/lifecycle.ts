import type { JsonObject } from "../../../shared/json.ts";
import type { Refusal } from "../../../shared/protocol.ts";
import type { Program } from "../../engine/compile.ts";
import { initialState, type Origin } from "../../engine/start.ts";
import { logError } from "../../log.ts";
import type { Spending } from "../../runtime/budget.ts";
import { createLine } from "../../runtime/line.ts";
import { loadProgram } from "./flow-cache.ts";
import type { Header } from "./journal.ts";
import { createLedger, readMemory } from "./ports.ts";
import { accessFor, expiryOf, type Facilities, Resident } from "./resident.ts";

export const NO_FLOW: Refusal = {
  code: "flow_not_found",
  message: "There is no published flow with this id.",
};
export const NO_CONVERSATION: Refusal = {
  code: "conversation_not_found",
  message: "There is no such conversation.",
};

export interface Opening extends Omit<Origin, "id"> {
  flow: string;
  version: number;
  variables?: JsonObject;
  tokenHash?: string;
  /** The hash of the browser's lasting token. */
  visitorHash?: string;
}

/** Never the page's `profile`, which anyone can claim. */
function memoryKeyOf({ preview, user, visitorHash }: Opening): string | undefined {
  if (preview) return undefined;
  // A server may well send a blank id for every guest.
  const id = user?.id;
  if (typeof id === "number" || (typeof id === "string" && id.trim() !== "")) return `user:${id}`;
  return visitorHash && `browser:${visitorHash}`;
}

const isPast = (time = Infinity) => time <= Date.now();

/** Starts, wakes and erases the object's conversation, one caller at a time. */
export class Lifecycle {
  /** Handlers interleave at every `await`, so inputs would otherwise overtake one another. */
  readonly inOrder = createLine();
  readonly #id: string;
  readonly #facilities: Facilities;
  #resident: Resident | undefined;

  constructor(id: string, facilities: Facilities) {
    this.#id = id;
    this.#facilities = facilities;
  }

  async start(opening: Opening): Promise<Resident | Refusal> {
    const { env } = this.#facilities;
    const { flow, version, variables, tokenHash, visitorHash: _, ...origin } = opening;
    const program = await loadProgram(env, flow, version);
    const access = program && (await accessFor(env, opening, program, origin.preview));
    if (!program || !access) return NO_FLOW;

    const now = Date.now();
    const header = { flow, version, startedAt: now, tokenHash, memoryKey: memoryKeyOf(opening) };
    const memory = program.memoryVariables.length > 0 ? await readMemory(env, header) : undefined;
    const state = initialState(program, { ...origin, id: this.#id });
    const books = { spending: { calls: 0 }, activeAt: now, lastText: "" };
    const resident = new Resident(this.#facilities, program, { header, state, books }, access);
    return resident.session.dispatch({ type: "start", variables, memory }) ?? (this.#resident = resident);
  }

  /** The conversation with its flow's current `access`. Nothing if it was never started, or is erased. */
  async wake(): Promise<Resident | undefined> {
    const resident = this.#resident ?? (await this.#load());
    if (!resident) return undefined;
    const { program, state } = resident.session;
    const access = await this.#accessOrErase(resident.header, program, state.facts.preview);
    if (!access) return undefined;
    resident.access = access;
    if (!isPast(resident.eraseAt)) return resident;
    await this.erase();
    return undefined;
  }

  /**
   * Whether it is still kept. This asks the flow itself, and erases a conversation whose flow is deleted
   * or whose time is up. It takes its own place in the line, so that no turn waits for the answer.
   */
  async review(): Promise<boolean> {
    const { env, journal } = this.#facilities;
    const header = this.#resident?.header ?? journal.load()?.header;
    if (!header) return false;
    const keeping = await env.FLOWS.getByName(header.flow).keeping();
    return this.inOrder(async () => {
      const stored = journal.load();
      if (!stored) return false;
      const isExpired = !stored.state.facts.preview && isPast(expiryOf(stored.books, keeping));
      const isKept = header.version > keeping.generation && !isExpired;
      if (!isKept) await this.erase();
      return isKept;
    });
  }

  /** The lists go first, so that a failure leaves a conversation that can be erased again. */
  async erase(): Promise<boolean> {
    const { env, journal, broadcast } = this.#facilities;
    const stored = journal.load();
    if (!stored) return false;
    if (!stored.state.facts.preview) {
      await env.CONVERSATION_INDEXES.getByName(stored.header.flow).remove(this.#id);
      // Read again, since a reply that was under way may have asked for a person meanwhile.
      if (journal.load()?.books.wasInInbox) await env.INBOX.getByName("inbox").remove(this.#id);
    }
    const spending = this.#resident?.spending ?? stored.books.spending;
    this.#resident?.session.end();
    this.#resident = undefined;
    await journal.erase();
    broadcast({ type: "error", fatal: true, ...NO_CONVERSATION });
    await this.#refund(stored.header.flow, spending);
    return true;
  }

  /** The model calls that an erased conversation held in reserve go back to the day's budget. */
  async #refund(flow: string, { lease }: Spending): Promise<void> {
    if (!lease?.left) return;
    await createLedger(this.#facilities.env, flow)
      .refund(lease.day, lease.left)
      .catch((error: unknown) => logError("lease_not_refunded", error, { flow }));
  }

  async #load(): Promise<Resident | undefined> {
    const { env, journal, alarm } = this.#facilities;
    const stored = journal.load();
    if (!stored) return undefined;
    const { flow, version } = stored.header;
    const [program] = await Promise.all([loadProgram(env, flow, version), alarm.load()]);
    const access = await this.#accessOrErase(stored.header, program, stored.state.facts.preview);
    if (!program || !access) return undefined;
    this.#resident = new Resident(this.#facilities, program, stored, access);
    this.#resident.session.recover();
    return this.#resident;
  }

  /** A conversation goes with its flow. */
  async #accessOrErase(header: Header, program?: Program, isPreview?: boolean) {
    const access = program && (await accessFor(this.#facilities.env, header, program, isPreview));
    if (!access) await this.erase();
    return access;
  }
}
