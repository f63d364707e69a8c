import { render } from "preact";
import type { Appearance } from "../shared/appearance.ts";
import type { JsonObject } from "../shared/json.ts";
import { loadLocale } from "./locale.ts";
import { keepKeysFromPage } from "./keys.ts";
import { report } from "./report.ts";
import { createActions } from "./session/actions.ts";
import { createSession } from "./session/session.ts";
import { lastSeq } from "./session/state.ts";
import type { Chat, Shell } from "./shell/contract.ts";
import { addStyles, element } from "./shell/dom.ts";
import { createStore } from "./store.ts";
import css from "./styles/chat.css";
import type { Context, View } from "./views/context.ts";
import { PHONE } from "./views/hooks.ts";
import { Panel } from "./views/panel.tsx";

/** Joins the session to its views inside the loader's shell, and returns the page's commands. */
export async function start(shell: Shell, appearance: Appearance): Promise<Chat> {
  const { root, frame, visit, signal, emit } = shell;
  const isBubble = shell.mode === "bubble";
  const locale = await loadLocale(shell.origin, shell.language);
  const view = createStore<View>({ appearance, open: false, takesFocus: false, moves: 0 });
  const session = createSession(shell, () => view.get().open);
  const { store } = session;
  const actions = createActions(session);
  const holder = element("div", "holder");
  /** Where the focus returns on closing. */
  let opener: Element | null = null;

  const context: Context = {
    ...locale,
    shell,
    store,
    view,
    actions,
    wire: session,
    close,
    reconnect: session.wake,
    restart: shell.onRestart ?? (shell.ticket ? undefined : session.restart),
    keepFocus() {
      // On a touch screen the composer would raise the keyboard over the answer.
      const target = matchMedia("(pointer: fine)").matches && root.querySelector("textarea");
      (target || root.querySelector<HTMLElement>(".log"))?.focus({ preventScroll: true });
    },
  };

  function show(takesFocus: boolean) {
    if (view.get().open) return;
    opener = root.activeElement ? null : document.activeElement;
    view.set({ open: true, takesFocus });
    if (isBubble) visit.write({ open: true, teased: true });
    root.querySelector(".teaser")?.remove();
    emit("open", undefined);
  }

  function open() {
    show(shell.mode !== "inline");
    session.wake();
  }

  function close() {
    if (!isBubble || !view.get().open) return;
    const hadFocus = root.activeElement;
    // The microphone is never on out of sight.
    view.set({ open: false, voice: false });
    visit.write({ open: false });
    emit("close", undefined);
    // After the render, because a phone's modal panel holds the focus until then.
    if (hadFocus) setTimeout(() => view.get().open || returnFocus());
  }

  function returnFocus() {
    if (opener instanceof HTMLElement) opener.focus();
    if (document.activeElement !== opener || opener === document.body) shell.launcher.focus();
  }

  function markRead() {
    const state = store.get();
    if (view.get().open && !document.hidden && state.read < lastSeq(state))
      store.set({ read: lastSeq(state) });
  }

  store.subscribe(markRead);
  view.subscribe(markRead);
  document.addEventListener("visibilitychange", markRead, { signal });
  report(context);
  keepKeysFromPage(holder, signal);
  addStyles(root, css);
  frame.append(holder);
  if (!signal.aborted) render(<Panel context={context} />, holder);
  signal.addEventListener("abort", () => render(null, holder));

  return {
    open,
    close,
    toggle: () => (view.get().open ? close() : open()),
    send(text) {
      if (typeof text !== "string" || !text.trim()) return console.error("Turnpike: send needs some text.");
      if (store.get().presence.status === "closed") context.restart?.();
      open();
      actions.sayForPage(text);
    },
    identify: session.identify,
    profile: (profile) => session.setProfile(profile as JsonObject),
    event: (name, data) => actions.postEvent(name, data as JsonObject | undefined),
    reset: session.reset,
    configure: (next) => view.set({ appearance: next }),
    resume() {
      if (visit.read().open && !matchMedia(PHONE).matches) show(false);
      session.wake();
    },
    attached: () => view.set({ moves: view.get().moves + 1 }),
  };
}
