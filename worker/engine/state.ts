import type { Attachment, Choice, Message, Status } from "../../shared/conversation.ts";
import type { AuthoredMessage } from "../../shared/flow/message.ts";
import type { Json, JsonObject } from "../../shared/json.ts";
import type { Failure } from "../../shared/trace.ts";
import type { FunctionCall } from "./model.ts";

/** The part of the state that is large and seldom changes. It is replaced, never edited, so storage can tell. */
export interface Facts {
  id: string;
  channel: string;
  language: string;
  pageUrl?: string;
  /** A trial run: its trace holds whole prompts, and it leaves nothing in memory, lists or the inbox. */
  preview?: boolean;
  user: JsonObject;
  profile: JsonObject;
  variables: JsonObject;
  /** Addresses from tool results, which the model may show as media. */
  trustedUrls: string[];
  /** Calls whose outcome is unknown, and which must not be sent again. */
  unknownCalls: string[];
  /** The first responses and `once` hooks that have had their turn. */
  spent: string[];
  keptEvents: PostedEvent[];
  ratings: Record<string, number>;
}

export interface State {
  /** One counter numbers commits, messages, effects and visits. */
  seq: number;
  facts: Facts;
  status: Status;
  main: Thread;
  /** The `agent` node whose settings are active. */
  agent?: string;
  avatar?: string | null;
  visit: Visit;
  turn: Turn;
  /** True while the node has nothing left to do until input comes. */
  waiting: boolean;
  lastWaited?: Place;
  backStack: Place[];
  queue: Input[];
  offer: Offer[];
  /** When each timer is due. */
  timers: { hooks?: number; silence?: number; timeout?: number; timeoutIsHeld?: boolean };
  /** Set while the visitor has voice on. */
  voice?: VoiceMode;
  model?: ModelEffect;
  memoryWrite?: MemoryEffect;
  /** Since the last outside input. */
  modelCalls: number;
  runaways: number;
  /** The history itself is append-only and lives outside the state. */
  history: { tokens: number; lastVisitorAt: number; awaitsReply: boolean };
  turns: number;
  lastMessage?: string;
  lastEvent?: string;
  lastError?: Failure;
  requestedAt?: number;
  operator?: string;
}

export interface VoiceMode {
  /** The messages that the visitor has yet to hear out, each with the place whose voice speaks it. */
  unplayed: { id: string; node: string; agent?: string; entry?: Wording }[];
  talking?: boolean;
}

/** The first `length` characters of the history's entry at `at`. */
export interface Wording {
  at: number;
  length: number;
}

/** A position in a graph. The conversation has one, and so does each running workflow. */
export interface Thread {
  workflow?: string;
  params?: JsonObject;
  node: string;
  hops: number;
  /** What to do next, first to last. It waits while a call has no outcome. */
  agenda: Task[];
  calls: Call[];
  /** How a workflow ended. */
  outcome?: Outcome;
}

export type Outcome = { ok: true; result: Json } | { ok: false; error: Failure };

export interface Call {
  id: string;
  tool: string;
  by: "agent" | "node" | "hook" | "message";
  params: JsonObject;
  storeIn: string[];
  /** The entry of `spent` that a `once` hook earns. */
  once?: string;
  /** Zero until it starts. */
  attempts: number;
  startedAt: number;
  /** Tells an unrepeatable call from others of the same tool. */
  signature?: string;
  thread?: Thread;
  outcome?: Outcome;
}

export interface Place {
  node: string;
  agent?: string;
  avatar?: string | null;
  jumped?: boolean;
}

export interface Visit {
  id: number;
  /** The node's own `when` led here. */
  jumped?: boolean;
  turns: number;
  silences: number;
  failedAnswers?: number;
  /** The `seq` of an `ask` node's question. */
  askedAt?: number;
  /** Its message had quick replies or a form. */
  invited?: boolean;
  /** `forceTool` has been called. */
  forced?: boolean;
  spoke?: boolean;
}

export interface Turn {
  /** The id of the visitor's message that began it. */
  message?: string;
  answered?: boolean;
  /** The nodes that this message has entered by `when`. */
  entered: string[];
  /** Model calls on the current node. */
  iterations: number;
  /** The last of them held something for the visitor. */
  modelSpoke?: boolean;
  /** What a `silentExit` node has written and not yet sent. */
  held: Task[];
  /** The directory entry that the model named. */
  callee?: string;
  canRetry?: boolean;
}

export type Form = Extract<Attachment, { type: "form" }>;

export interface Offer {
  message: string;
  choices: Choice[];
  form?: Form;
}

export interface VisitorMessage {
  type: "message";
  id: string;
  at: number;
  seq: number;
  /** The last `seq` that the visitor can have seen when they sent it. */
  seen: number;
  text: string;
  choice?: string;
  values?: JsonObject;
  /** The message whose button or form this answers, and that form. */
  offer?: string;
  form?: Form;
}

export interface PostedEvent {
  type: "event";
  at: number;
  name: string;
  data?: JsonObject;
  /** A server's event waits for an edge; a page's does not. */
  keep: boolean;
}

export type Input = VisitorMessage | PostedEvent;

/** A message before it has a place in the transcript. */
export type Draft = Omit<Message, "id" | "seq" | "at" | "role" | "answers"> & { id?: string };

/** One function call of a model's reply, on its way to a result. */
export interface Slot extends FunctionCall {
  /** Set once the engine has answered it, or has refused it. */
  result?: string;
  refused?: boolean;
  /** The flow's tool to run, or the exit that it asks for. */
  args?: JsonObject;
  exit?: boolean;
  /** Why values among its arguments were not stored. */
  problems?: string[];
}

export interface Reply {
  slots: Slot[];
  opaque?: Json;
  /** It holds something for the visitor. */
  spoke: boolean;
  wrote: boolean;
  cue?: Cue;
}

/** Why the model is called when the visitor has said nothing new. */
export type Cue = "silence";

/** How a scripted message is sent. */
export interface Manner {
  /** It is an `ask` node's question. */
  asks?: boolean;
  prefix?: string;
  /** It is an error edge's, which a failure would only lead back to. */
  skipsFailure?: boolean;
}

/** The few steps that every node is lowered onto. */
export type Task =
  | { do: "enter"; node: string; jumped?: boolean }
  | { do: "back" }
  | ({ do: "say"; message: AuthoredMessage } & Manner)
  | ({ do: "sayResult" } & Manner)
  | { do: "deliver"; draft: Draft }
  | { do: "proceed" }
  | { do: "wait" }
  | { do: "think"; cue?: Cue }
  | { do: "callTools"; reply: Reply }
  | { do: "conclude"; reply: Reply; interrupted?: boolean }
  | { do: "awaitAlarm" }
  | { do: "hook"; index: number }
  | { do: "afterHooks" }
  | { do: "close" };

export interface ModelEffect {
  type: "model";
  /** Also the id of the message that it writes, so a second attempt replaces the first one's text. */
  id: string;
  attempts: number;
  purpose: "reply" | "route" | "goodbye";
  stream: boolean;
  cue?: Cue;
  force?: string;
  /** The message that a `route` call is to place. */
  input?: VisitorMessage;
}

export interface MemoryEffect {
  type: "remember";
  id: string;
  attempts: number;
  names: string[];
}

export interface ToolEffect {
  type: "tool";
  id: string;
  tool: string;
  params: JsonObject;
  vars: JsonObject;
}

export type Effect = ModelEffect | MemoryEffect | ToolEffect;

/** What the model remembers of the conversation. `at` is the number of tokens before the entry. */
export type HistoryEntry = { at: number; visit: number } & (
  | { role: "user"; text: string }
  | { role: "cue" }
  | {
      role: "assistant";
      text: string;
      calls?: (FunctionCall & { result: string })[];
      opaque?: Json;
      replaces?: Wording;
    }
);
