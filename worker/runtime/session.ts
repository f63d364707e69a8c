import type { Access } from "../../shared/flow/access.ts";
import type { Presence, Refusal } from "../../shared/protocol.ts";
import { CLOSED } from "../engine/accept.ts";
import type { Program } from "../engine/compile.ts";
import type { Event, Surroundings, Transition } from "../engine/events.ts";
import { isTurnRunning, presenceOf } from "../engine/presence.ts";
import { hasPendingEffects } from "../engine/recovery.ts";
import type { Effect, HistoryEntry, State } from "../engine/state.ts";
import { step } from "../engine/step.ts";
import { logError } from "../log.ts";
import { createLine } from "./line.ts";
import { type Delta, PartialReply } from "./partial-reply.ts";
import { perform } from "./perform.ts";
import type { MemoryPort, Ports } from "./ports.ts";

/** Where a session lives: a Durable Object, or memory for a trial run. */
export interface Host {
  ports: Ports;
  now(): number;
  access(): Access;
  /** Stores the state with what the step added, all or nothing. `input` is the key that makes it happen once. */
  commit(transition: Transition, input: string | undefined): void;
  /** The model's history from a position on. It may start earlier. */
  historyFrom(at: number): readonly HistoryEntry[];
  /** Pays for one attempt at a model call. */
  spend(): Promise<boolean>;
  onDelta(delta: Delta): void;
}

/** Two writes that are on their way together may arrive in either order, and leave the older value. */
function oneAtATime(memory: MemoryPort): MemoryPort {
  const inOrder = createLine();
  return { write: (values) => inOrder(() => memory.write(values)) };
}

/** Drives the engine: each event is stepped and committed, and only then do its effects run. */
export class Session {
  readonly program: Program;
  readonly #host: Host;
  readonly #ports: Ports;
  readonly #running = new Set<string>();
  #state: State;
  #reply: PartialReply | undefined;
  #watchers: (() => void)[] = [];
  #ended = false;

  constructor(program: Program, state: State, host: Host) {
    this.program = program;
    this.#state = state;
    this.#host = host;
    this.#ports = { ...host.ports, memory: oneAtATime(host.ports.memory) };
  }

  get state(): State {
    return this.#state;
  }

  get hasEnded(): boolean {
    return this.#ended;
  }

  get presence(): Presence {
    return presenceOf(this.program, this.#state);
  }

  /** The reply so far, for a socket that joins part-way. */
  get partial(): Delta | undefined {
    const reply = this.#reply;
    return reply?.text ? { type: "delta", id: reply.id, from: 0, text: reply.text } : undefined;
  }

  dispatch(event: Event, input?: string): Refusal | undefined {
    if (this.#ended) return CLOSED;
    const surroundings = this.#surroundings();
    const result = step(this.program, this.#state, event, surroundings);
    if ("refusal" in result) return result.refusal;
    this.#host.commit(result, input);
    this.#state = result.state;

    if (this.#reply && this.#reply.id !== result.state.model?.id) this.#cancelReply();
    for (const effect of result.effects) void this.#run(effect, surroundings);
    this.#notify();
    return undefined;
  }

  /** Goes on with effects that were committed and that nothing is running, as after a crash. */
  recover(): void {
    if (this.#running.size === 0 && hasPendingEffects(this.#state)) this.dispatch({ type: "recover" });
  }

  stopReply(): void {
    if (this.#reply) this.dispatch({ type: "stop", id: this.#reply.id, text: this.#reply.text });
  }

  /** Drops everything under way, for erasure. */
  end(): void {
    this.#ended = true;
    this.#cancelReply();
    this.#notify();
  }

  /** Resolves once a message's turn, or with no id the current one, has sent all that it will. */
  settled(message?: string): Promise<void> {
    return this.#until(({ queue, turn, memoryWrite }) => {
      if (queue.some((input) => input.type === "message" && input.id === message)) return false;
      if (memoryWrite && this.#running.has(memoryWrite.id)) return false;
      return turn.message !== message || !isTurnRunning(this.program, this.#state);
    });
  }

  /** Resolves once no effect is running. Only input or a `tick` can then move the conversation. */
  idle(): Promise<void> {
    return this.#until(() => this.#running.size === 0);
  }

  async #until(isMet: (state: State) => boolean): Promise<void> {
    while (!this.#ended && !isMet(this.#state)) await new Promise<void>((wake) => this.#watchers.push(wake));
  }

  #notify(): void {
    for (const wake of this.#watchers.splice(0)) wake();
  }

  #cancelReply(): void {
    this.#reply?.cancel();
    this.#reply = undefined;
  }

  #surroundings(): Surroundings {
    const { mediaHosts, limits } = this.#host.access();
    const modelReady = this.#host.ports.model.isReady(this.program.flow.model ?? {});
    return { now: this.#host.now(), modelReady, mediaHosts, messageLength: limits.messageLength };
  }

  async #run(effect: Effect, surroundings: Surroundings): Promise<void> {
    const host = this.#host;
    const state = this.#state;
    const reply = new PartialReply(effect.id, (delta) => host.onDelta(delta));
    if (effect.type === "model") this.#reply = reply;
    this.#running.add(effect.id);
    try {
      const event = await perform(effect, {
        scene: { ...surroundings, program: this.program, state, thread: state.main },
        ports: this.#ports,
        now: () => host.now(),
        historyFrom: (at) => host.historyFrom(at),
        modelCall: {
          signal: reply.signal,
          onText: (text) => reply.add(text),
          onRestart: () => reply.restart(),
          spend: () => host.spend(),
        },
      });
      reply.finish();
      if (this.#reply === reply) this.#reply = undefined;
      if (!reply.signal.aborted) this.dispatch(event);
    } catch (error) {
      // The effect stays pending, so the alarm tries it again and in the end fails it.
      logError("effect_failed", error, { conversation: state.facts.id, effect: effect.type });
    } finally {
      this.#running.delete(effect.id);
      this.#notify();
    }
  }
}
