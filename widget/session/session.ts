import type { JsonObject } from "../../shared/json.ts";
import type { ClientFrame, ServerFrame } from "../../shared/protocol.ts";
import type { Saved, Shell, Ticket } from "../shell/contract.ts";
import { createStore } from "../store.ts";
import { connect, type Connection } from "./connection.ts";
import { subjectOf } from "./identity.ts";
import { deliverOutbox } from "./outbox.ts";
import { emptyState, isPageText, lastSeq, reduce, sending } from "./state.ts";
import { saveProgress, type Slot } from "./tickets.ts";

/** How long a browser that last held an identified conversation waits for the page to call `identify`. */
const IDENTIFY_GRACE_MS = 2_000;
/** The longest address that `hello` may carry. */
const PAGE_URL_CHARACTERS = 4_000;

/** Sees the socket's frames, each before it is acted on or sent. */
export interface Watcher {
  onReceived(frame: ServerFrame | ArrayBuffer): void;
  onSending(frame: ClientFrame): void;
}

export type Session = ReturnType<typeof createSession>;

/** Decides which conversation this page is in, and keeps the store in step with it. It has no view. */
export function createSession(shell: Shell, isOpen: () => boolean) {
  const { saved, emit, signal } = shell;
  const store = createStore(emptyState());
  const graceEnds = Date.now() + IDENTIFY_GRACE_MS;
  let connection: Connection | undefined;
  let timer: number | undefined;
  let ticket: Ticket | undefined;
  let identity: string | undefined;
  let profile: JsonObject | undefined;
  /** The profile as it was in `hello`. */
  let greetedWith: JsonObject | undefined;
  /** Whether a missing conversation is replaced. Never when following another tab, or two would take turns. */
  let mayStart = false;
  let woken = false;

  const slot = (): Slot => (identity ? "identified" : "anonymous");
  const watchers = new Set<Watcher>();

  /** Writes only if there is something to drop, since nothing may be stored before the chat is opened. */
  function forget(key: keyof Saved) {
    if (saved.read()[key]) saved.write({ [key]: undefined });
  }

  function send(frame: ClientFrame | ArrayBuffer) {
    if ("type" in frame) for (const watcher of watchers) watcher.onSending(frame);
    connection?.send(frame);
  }

  function watch(watcher: Watcher) {
    watchers.add(watcher);
    return () => watchers.delete(watcher);
  }

  /** Connects, once the commands that the page gave together have all been taken. */
  function wake(start = isOpen()) {
    woken = true;
    mayStart ||= start && store.get().link !== "online";
    if (connection || signal.aborted) return;
    const { anonymous, identified } = saved.read();
    clearTimeout(timer);
    timer = setTimeout(dial, !identity && identified && !anonymous ? graceEnds - Date.now() : 0);
    store.set({ link: "connecting", problem: undefined });
  }

  function dial() {
    ticket ??= shell.ticket ?? saved.read()[slot()];
    if (!ticket && !mayStart) return store.set({ link: "idle" });
    connection = connect({
      url: () =>
        `${shell.origin.replace("http", "ws")}/chat/${shell.flow}/socket${ticket ? `?conversation=${ticket.conversation}` : ""}`,
      isWaiting: () => store.get().presence.busy || store.get().outbox.some((each) => !each.failed),
      onOpen: () =>
        send({
          type: "hello",
          token: ticket?.token,
          visitor: saved.read().visitor,
          identity,
          profile: (greetedWith = profile),
          language: shell.language,
          pageUrl: location.href.slice(0, PAGE_URL_CHARACTERS),
          after: lastSeq(store.get()) || undefined,
        }),
      onFrame: receive,
      onDown: () => store.set({ link: "offline" }),
    });
  }

  function receive(frame: ServerFrame | ArrayBuffer) {
    for (const watcher of watchers) watcher.onReceived(frame);
    if (frame instanceof ArrayBuffer) return;
    if (!shell.ticket && isDeadEnd(frame)) return replace();
    if (frame.type === "welcome") welcome(frame);
    // Before `welcome` only `hello` can be at fault, and saying it again would not help.
    if (frame.type === "error") frame.fatal ||= store.get().link !== "online";
    store.set(reduce(store.get(), frame));
    if (frame.type !== "error") return;
    if (frame.fatal) disconnect();
    console.warn(`Turnpike: ${frame.message}`);
    emit("error", { code: frame.code, message: frame.message });
  }

  /** The conversation is gone, is someone else's, or ended on an earlier page and this one has text to send. */
  function isDeadEnd(frame: ServerFrame) {
    if (frame.type === "error") return frame.code === "conversation_not_found";
    const { messages, outbox } = store.get();
    const hasEnded = frame.type === "welcome" && !frame.token && frame.presence.status === "closed";
    return hasEnded && !messages.length && outbox.some(isPageText);
  }

  function welcome({ conversation, token, visitor }: Extract<ServerFrame, { type: "welcome" }>) {
    if (visitor) saved.write({ visitor });
    if (token) {
      ticket = { conversation, token };
      saved.write({ [slot()]: ticket });
      emit("conversation", { id: conversation });
    } else if (ticket && !store.get().messages.length) {
      // Only now is it certain that what was left unsent is this visitor's.
      const { outbox } = store.get();
      const unsent = ticket.unsent?.filter((old) => !outbox.some((each) => each.frame.id === old.frame.id));
      store.set({ read: ticket.read ?? 0, outbox: [...(unsent ?? []), ...outbox] });
    }
    mayStart = false;
    if (profile && profile !== greetedWith) send({ type: "profile", profile });
  }

  /** Leaves a conversation that cannot go on. What this visitor typed goes to a new one. */
  function replace() {
    const { outbox, messages } = store.get();
    const start = mayStart || sending(store.get()).length > 0 || (isOpen() && messages.length > 0);
    if (start && saved.read()[slot()]?.conversation === ticket?.conversation) forget(slot());
    leave();
    store.set({
      outbox: outbox
        .filter(({ frame }) => !("replyTo" in frame))
        .map((each) => ("seen" in each.frame ? { ...each, frame: { ...each.frame, seen: 0 } } : each)),
    });
    if (start) wake(true);
  }

  function disconnect() {
    clearTimeout(timer);
    connection?.close();
    connection = undefined;
    mayStart = false;
    store.set({ link: "idle" });
  }

  function leave(forgetsDraft = false) {
    ticket = undefined;
    disconnect();
    store.set(emptyState(store.get().epoch + Number(forgetsDraft)));
  }

  function restart() {
    leave(true);
    forget(slot());
    wake();
  }

  function reset() {
    identity = profile = undefined;
    forget("identified");
    forget("activeAt");
    restart();
  }

  function identify(token: string | null) {
    if (!token) {
      if (identity || saved.read().identified) reset();
      return;
    }
    if (subjectOf(token) !== subjectOf(identity)) {
      if (identity) reset();
      // What was typed or queued before any conversation began belongs to this visitor.
      else if (store.get().messages.length) leave();
      disconnect();
      ticket = undefined;
      forget("anonymous");
    }
    identity = token;
    if (woken) wake();
  }

  function setProfile(next: JsonObject) {
    profile = { ...profile, ...next };
    if (store.get().link === "online") send({ type: "profile", profile });
  }

  /** Another tab has read, begun, replaced or forgotten the conversation. */
  function follow() {
    const stored = saved.read()[slot()];
    if (!woken || shell.ticket) return;
    if (stored?.conversation === ticket?.conversation) {
      if (stored?.read && stored.read > store.get().read) store.set({ read: stored.read });
      return;
    }
    if (!ticket && (connection || mayStart)) return;
    leave(true);
    wake(false);
  }

  let before = store.get();
  store.subscribe(() => {
    const now = store.get();
    // Until the server has let this identity in, the ticket may be the last visitor's.
    if (ticket && (!identity || now.messages.length)) saveProgress(saved, slot(), ticket, before, now);
    before = now;
  });
  deliverOutbox(store, send);
  addEventListener("storage", follow, { signal });
  signal.addEventListener("abort", disconnect);

  return { store, send, watch, wake, restart, reset, identify, setProfile };
}
