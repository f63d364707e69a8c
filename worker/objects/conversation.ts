import { DurableObject } from "cloudflare:workers";
import type { TracePage } from "../../shared/api/conversations.ts";
import type { Message, OperatorCommand, View } from "../../shared/conversation.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Refusal } from "../../shared/protocol.ts";
import type { EventOf } from "../engine/events.ts";
import type { Env } from "../env.ts";
import { logError } from "../log.ts";
import { Alarm } from "./conversation/alarm.ts";
import { Journal, type Stored } from "./conversation/journal.ts";
import { Lifecycle, NO_CONVERSATION, type Opening } from "./conversation/lifecycle.ts";
import { memoryOf } from "./conversation/ports.ts";
import type { Resident } from "./conversation/resident.ts";
import { type Caller, CALLER_HEADER, Sockets } from "./conversation/sockets.ts";
import { Visitors } from "./conversation/visitors.ts";
import { VoiceSwitch } from "./conversation/voice.ts";

const INTERNAL_ERROR = 1011;
/** The runtime gives up on an alarm that throws six times, so a failed one is set again instead. */
const ALARM_RETRY_MS = 5_000;

function viewOf({ header, state }: Omit<Stored, "books">, messages: Message[], more = false): View {
  const { status, operator, facts, main } = state;
  const { flow, version } = header;
  const next = more ? messages.at(-1)?.seq : undefined;
  return {
    id: facts.id,
    status,
    node: main.node,
    variables: facts.variables,
    messages,
    flow,
    version,
    operator,
    next,
  };
}

/** One conversation: its sockets, its journal and its alarm. */
export class Conversation extends DurableObject<Env> {
  readonly #journal = new Journal(this.ctx.storage);
  readonly #alarm = new Alarm(this.ctx.storage);
  readonly #sockets = new Sockets(this.ctx);
  readonly #voice = new VoiceSwitch(this.ctx, this.env, this.#journal);
  readonly #lifecycle = new Lifecycle(this.ctx.id.toString(), {
    env: this.env,
    journal: this.#journal,
    alarm: this.#alarm,
    voice: this.#voice,
    broadcast: (frame) => this.#sockets.broadcast(frame),
  });
  readonly #visitors = new Visitors(this.env, this.#lifecycle, this.#journal, this.#sockets, this.#voice);
  /** A frame of each has failed, and those behind it must not overtake it. */
  readonly #failed = new WeakSet<WebSocket>();

  /** Answers once the opening turn has settled. A second start gets the conversation that the first began. */
  async start(opening: Opening): Promise<View | Refusal> {
    const resident = await this.#lifecycle.inOrder(async () =>
      this.#journal.load()
        ? ((await this.#lifecycle.wake()) ?? NO_CONVERSATION)
        : this.#lifecycle.start(opening),
    );
    return "code" in resident ? resident : this.#turn(resident, 0, undefined);
  }

  /** Answers once the message's turn has settled, with what that turn added. */
  async message(event: EventOf<"message">): Promise<View | Refusal> {
    const taken = await this.#take(event, `message:${event.id}`);
    return "code" in taken ? taken : this.#turn(taken.resident, taken.after, event.id);
  }

  async event(event: EventOf<"event">, id: string | undefined): Promise<Refusal | undefined> {
    const taken = await this.#take(event, id && `event:${id}`);
    return "code" in taken ? taken : undefined;
  }

  async operate(command: OperatorCommand): Promise<View | Refusal> {
    const key = command.action === "reply" ? command.id && `reply:${command.id}` : undefined;
    const taken = await this.#take({ type: "operator", command }, key);
    return "code" in taken ? taken : this.view(taken.after);
  }

  view(after = 0, limit: number = LIMITS.pageSize): View | Refusal {
    const stored = this.#journal.load();
    if (!stored) return NO_CONVERSATION;
    const { items, more } = this.#journal.messagesAfter(after, limit);
    return viewOf(stored, items, more);
  }

  // Not `trace`, which the runtime keeps for a handler.
  readTrace(after = 0, limit: number = LIMITS.pageSize): TracePage | Refusal {
    if (!this.#journal.load()) return NO_CONVERSATION;
    const { items, more } = this.#journal.commitsAfter(after, limit);
    const seq = items.at(-1)?.seq ?? after;
    return { trace: items.flatMap(({ trace }) => trace), seq, next: more ? seq : undefined };
  }

  /** Whether it is still kept, by its flow's rules as they are now. */
  review(): Promise<boolean> {
    return this.#lifecycle.review();
  }

  async eraseMemory(): Promise<void> {
    const stored = this.#journal.load();
    if (stored) await memoryOf(this.env, stored.header)?.erase();
  }

  /** False if there was nothing to erase. */
  erase(): Promise<boolean> {
    return this.#lifecycle.inOrder(() => this.#lifecycle.erase());
  }

  override fetch(request: Request): Response {
    return this.#visitors.accept(JSON.parse(request.headers.get(CALLER_HEADER) ?? "") as Caller);
  }

  override webSocketMessage(socket: WebSocket, data: string | ArrayBuffer): Promise<void> {
    return this.#lifecycle.inOrder(async () => {
      if (this.#failed.has(socket)) return;
      try {
        await this.#visitors.receive(socket, data);
      } catch (error) {
        logError("frame_failed", error, { conversation: this.ctx.id.toString() });
        // The client reconnects, and resends what was not acknowledged.
        this.#failed.add(socket);
        socket.close(INTERNAL_ERROR);
      }
    });
  }

  override webSocketClose(socket: WebSocket): Promise<void> {
    socket.close();
    return this.webSocketError(socket);
  }

  override async webSocketError(socket: WebSocket): Promise<void> {
    this.#sockets.forget(socket);
    if (!this.#voice.has(socket)) return;
    await this.#lifecycle.inOrder(async () => this.#voice.leave(socket, await this.#lifecycle.wake()));
  }

  override alarm(info?: AlarmInvocationInfo): Promise<void> {
    return this.#alarm.ring(info?.scheduledTime, async () => {
      try {
        const resident = await this.#lifecycle.inOrder(() => this.#lifecycle.wake());
        await resident?.onAlarm();
      } catch (error) {
        logError("alarm_failed", error, { conversation: this.ctx.id.toString() });
        this.#alarm.ringBy(Date.now() + ALARM_RETRY_MS);
      }
    });
  }

  #take(...input: Parameters<Resident["takeOnce"]>) {
    return this.#lifecycle.inOrder(async () => {
      const resident = await this.#lifecycle.wake();
      if (!resident) return NO_CONVERSATION;
      const taken = resident.takeOnce(...input);
      return "code" in taken ? taken : { resident, after: taken.after };
    });
  }

  async #turn(
    { header, session }: Resident,
    after: number,
    message: string | undefined,
  ): Promise<View | Refusal> {
    await session.settled(message);
    if (session.hasEnded) return NO_CONVERSATION;
    const { items } = this.#journal.messagesAfter(after, LIMITS.pageSize);
    const added = items.filter(
      ({ id, answers }) => message === undefined || id === message || answers === message,
    );
    return viewOf({ header, state: session.state }, added);
  }
}
