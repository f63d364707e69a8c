import type { Message } from "../../shared/conversation.ts";
import type { ClientFrame, Presence, Refusal, ServerFrame } from "../../shared/protocol.ts";

/** A message or an event that the server has not acknowledged. */
export interface Outgoing {
  frame: Extract<ClientFrame, { type: "message" | "event" }>;
  /** What the transcript shows meanwhile. */
  text?: string;
  /** The server refused it, and the visitor may send it again. */
  failed?: boolean;
}

export interface State {
  /** Rises when a draft must go with the transcript, as the next to write may be someone else. */
  epoch: number;
  link: "idle" | "connecting" | "online" | "offline";
  messages: Message[];
  /** There are older messages to fetch. */
  more: boolean;
  /** The last change brought earlier messages, which are neither announced nor reported. */
  history: boolean;
  partial: { id: string; text: string } | undefined;
  presence: Presence;
  outbox: Outgoing[];
  ratings: Record<string, number>;
  /** The `seq` of the last message that the visitor has seen. */
  read: number;
  messageLength: number;
  offersVoice?: boolean;
  problem: Refusal["code"] | undefined;
}

export function emptyState(epoch = 0): State {
  return {
    epoch,
    link: "idle",
    messages: [],
    more: false,
    history: false,
    partial: undefined,
    presence: { status: "open", busy: false, offer: [] },
    outbox: [],
    ratings: {},
    read: 0,
    messageLength: Infinity,
    problem: undefined,
  };
}

export const lastSeq = (state: State) => state.messages.at(-1)?.seq ?? 0;

/** Text from the page's `send` command, which answers nothing that the visitor has seen. */
export const isPageText = ({ frame }: Outgoing) => "text" in frame && !("seen" in frame);

/** The visitor's messages that are on their way. */
export const sending = (state: State) =>
  state.outbox.filter((each) => each.text !== undefined && !each.failed);

/** Whether this message's buttons or form can be used. One answer on its way takes them all off offer. */
export const isOnOffer = (state: State, id: string) =>
  state.presence.offer.includes(id) && !sending(state).length;

export const unreadCount = (state: State) =>
  state.messages.filter((each) => each.seq > state.read && each.role !== "visitor").length;

function merge(known: Message[], arrived: Message[]): Message[] {
  if (!arrived.length) return known;
  const bySeq = new Map([...known, ...arrived].map((message) => [message.seq, message]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

function commit(
  state: State,
  known: Message[],
  { messages, presence }: Pick<State, "messages" | "presence">,
) {
  const arrived = (id: string) => messages.some((message) => message.id === id);
  const { partial } = state;
  return {
    messages: merge(known, messages),
    presence,
    partial: partial && partial.id === presence.writing && !arrived(partial.id) ? partial : undefined,
    outbox: state.outbox.filter(({ frame }) => frame.type === "event" || !arrived(frame.id)),
  };
}

/** What a frame from the server changes. */
export function reduce(state: State, frame: ServerFrame): Partial<State> {
  switch (frame.type) {
    case "welcome":
      return {
        // With `more`, a gap lies between what is known and what came, so paging starts over.
        ...commit(state, frame.more ? [] : state.messages, frame),
        more: frame.more || state.more,
        history: !frame.token && !state.messages.length,
        link: "online",
        problem: undefined,
        ratings: { ...state.ratings, ...frame.ratings },
        messageLength: frame.messageLength,
        offersVoice: frame.voice,
      };
    case "update":
      return { ...commit(state, state.messages, frame), history: false };
    case "delta": {
      const before = state.partial?.id === frame.id ? state.partial.text : "";
      return { partial: { id: frame.id, text: before.slice(0, frame.from) + frame.text }, history: false };
    }
    case "older":
      return { messages: merge(state.messages, frame.messages), more: frame.more, history: true };
    case "ack":
      return { outbox: state.outbox.filter((each) => each.frame.id !== frame.id) };
    case "error": {
      const refused = state.outbox.find((each) => each.frame.id === frame.id);
      // Typed text is kept for another try; a button or a form is still there to be used again.
      const typed = refused && "text" in refused.frame;
      return {
        outbox: state.outbox.flatMap((each) =>
          each !== refused ? each : typed ? { ...each, failed: true } : [],
        ),
        problem: frame.fatal || refused?.frame.type === "message" ? frame.code : state.problem,
      };
    }
    default:
      // A newer server may know more kinds of frame.
      return {};
  }
}
