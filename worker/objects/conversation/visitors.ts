import type { Access } from "../../../shared/flow/access.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type { ClientFrame, Refusal } from "../../../shared/protocol.ts";
import { offersVoice } from "../../engine/voice/settings.ts";
import type { Env } from "../../env.ts";
import { readAhead, type ReadRelease } from "./flow-cache.ts";
import { type FrameRefusal, readFrame } from "./frames.ts";
import { checkAccess, greet } from "./greeting.ts";
import type { Journal } from "./journal.ts";
import { type Lifecycle, NO_CONVERSATION } from "./lifecycle.ts";
import { messageRate } from "./message-rate.ts";
import type { Resident } from "./resident.ts";
import { type Caller, callerOf, send, type Sockets, turnAway } from "./sockets.ts";
import { isCounted, type VoiceSwitch } from "./voice.ts";

/** A few screens of chat. */
const MESSAGES_IN_FRAME = 50;
const RATE_LIMITED: Refusal = { code: "rate_limited", message: "Too many messages. Try again in a minute." };

type FrameOf<T extends ClientFrame["type"]> = Extract<ClientFrame, { type: T }>;

/** Answers the frames that browsers send. */
export class Visitors {
  readonly #env: Env;
  readonly #lifecycle: Lifecycle;
  readonly #journal: Journal;
  readonly #sockets: Sockets;
  readonly #voice: VoiceSwitch;
  /** The `access` under which each socket was last let in. */
  readonly #admitted = new WeakMap<WebSocket, Access>();
  #readRelease: ReadRelease | undefined;

  constructor(env: Env, lifecycle: Lifecycle, journal: Journal, sockets: Sockets, voice: VoiceSwitch) {
    this.#env = env;
    this.#lifecycle = lifecycle;
    this.#journal = journal;
    this.#sockets = sockets;
    this.#voice = voice;
  }

  accept(caller: Caller): Response {
    if (!caller.resumes) this.#readRelease = readAhead(this.#env, caller.flow);
    return this.#sockets.accept(caller);
  }

  async receive(socket: WebSocket, data: string | ArrayBuffer): Promise<void> {
    if (typeof data !== "string" && this.#voice.record(socket, data)) return;
    const frame = readFrame(data);
    const refusal = "code" in frame ? frame : await this.#handle(socket, frame);
    if (refusal) send(socket, { type: "error", id: "id" in frame ? frame.id : undefined, ...refusal });
  }

  async #handle(socket: WebSocket, frame: ClientFrame): Promise<FrameRefusal | void> {
    const caller = callerOf(socket);
    if (frame.type === "hello") {
      return caller.welcomed
        ? { code: "invalid_frame", message: "Say hello once." }
        : this.#hello(socket, caller, frame);
    }
    if (!caller.welcomed) return { code: "invalid_frame", message: "Say hello first." };
    const resident = await this.#lifecycle.wake();
    if (!resident || resident.isStale) return turnAway(socket, NO_CONVERSATION);
    const { access, session } = resident;
    if (this.#admitted.get(socket) !== access) {
      const refusal = checkAccess(access, caller, session.state.facts.user.id !== undefined);
      if (refusal) return turnAway(socket, refusal);
      this.#admitted.set(socket, access);
    }

    if (frame.type === "stop") return session.stopReply();
    if (frame.type === "voice" && !isCounted(frame)) return this.#voice.take(socket, resident, frame);
    if (frame.type === "older") {
      const { items, more } = this.#journal.messagesBetween(0, frame.before, MESSAGES_IN_FRAME);
      return send(socket, { type: "older", messages: items, more });
    }
    // A resent input costs nothing, so it is acknowledged even past the rate limit.
    if ("id" in frame && this.#journal.before(`${frame.type}:${frame.id}`) !== undefined) {
      return send(socket, { type: "ack", id: frame.id });
    }
    const isAdmitted = await messageRate.admit(
      this.#env,
      caller.flow,
      caller.address,
      access.limits.messagesPerMinute,
    );
    if (!isAdmitted) return RATE_LIMITED;
    return frame.type === "voice"
      ? this.#voice.take(socket, resident, frame)
      : this.#take(socket, resident, frame);
  }

  #take(
    socket: WebSocket,
    { session, access }: Resident,
    frame: FrameOf<"message" | "event" | "profile" | "retry" | "rate">,
  ) {
    if (frame.type === "message") return session.dispatch(frame, `message:${frame.id}`);
    if (frame.type === "rate") {
      const { items } = this.#journal.messagesBetween(0, session.state.seq, LIMITS.pageSize);
      const isReply = items.some(({ id, role }) => id === frame.message && role !== "visitor");
      if (!isReply) return { code: "invalid_message", message: "Only a recent reply can be rated." } as const;
    }
    if (frame.type !== "event") return session.dispatch(frame);
    if (!access.events.includes(frame.name)) {
      const message = `Add "${frame.name}" to access.events in the flow to let pages post it.`;
      return { code: "event_not_allowed", message } as const;
    }
    return (
      session.dispatch({ ...frame, keep: false }, `event:${frame.id}`) ??
      send(socket, { type: "ack", id: frame.id })
    );
  }

  async #hello(socket: WebSocket, caller: Caller, hello: FrameOf<"hello">): Promise<void> {
    if (socket.readyState !== WebSocket.OPEN) return;
    const greeter = { env: this.#env, lifecycle: this.#lifecycle, readRelease: this.#readRelease };
    this.#readRelease = undefined;
    const greeting = await greet(greeter, caller, hello);
    if ("code" in greeting) return turnAway(socket, greeting);

    const { resident, token, visitor } = greeting;
    const { state, presence, partial } = resident.session;
    const after = caller.resumes ? (hello.after ?? 0) : 0;
    const { items: messages, more } = this.#journal.messagesBetween(after, state.seq, MESSAGES_IN_FRAME);
    const { id: conversation, ratings } = state.facts;
    const { messageLength } = resident.access.limits;
    this.#sockets.welcome(socket, caller);
    this.#admitted.set(socket, resident.access);
    send(socket, {
      type: "welcome",
      conversation,
      token,
      visitor,
      messages,
      more,
      ratings,
      presence,
      messageLength,
      voice: offersVoice(resident.session.program) || undefined,
    });
    if (partial) send(socket, partial);
  }
}
