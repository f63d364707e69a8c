import { createActions } from "../../widget/session/actions.ts";
import { createSession } from "../../widget/session/session.ts";
import { REF } from "./upstream.ts";
import type { World } from "./world.ts";

// The little of a page that the widget's session touches.
Object.assign(globalThis, {
  addEventListener() {},
  document: { addEventListener() {} },
  location: { href: "https://shop.example/" },
});

/** The widget's own client, without its view. A browser's tabs share `saved`, as they share localStorage. */
export function openTab(world: World, flow: string, saved) {
  const life = new AbortController();
  const signal = AbortSignal.any([life.signal, world.signal]);
  /** What the visitor should never have seen. */
  const wrongs: string[] = [];
  const emit = (name, detail) => name === "error" && wrongs.push(`The error ${detail.code}`);
  const session = createSession(
    { origin: world.network.url, flow, language: "en", saved, signal, emit },
    () => true,
  );
  const { store } = session;
  const actions = createActions(session);

  let connections = 0;
  let before = store.get();
  store.subscribe(() => {
    const now = store.get();
    const { partial, link, outbox } = now;
    if (link === "online" && before.link !== "online") {
      connections++;
      world.count("socket connections");
      world.count("socket resends", outbox.length);
    }
    if (partial?.text && partial !== before.partial) {
      const written = world.upstream.modelCalls(REF.exec(partial.text)?.[0]);
      if (!written.some(({ text }) => text?.startsWith(partial.text))) wrongs.push(`"${partial.text}"`);
    }
    before = now;
  });

  /** Presses Stop or Try again until that has had its effect. Neither is resent, so it does so once a connection. */
  async function press(button: "stop" | "retry", isShown: (state) => unknown, isDone: (state) => unknown) {
    let pressedOn: number | undefined;
    await world.until("stuck", `the effect of ${button}`, () => {
      const state = store.get();
      if (isDone(state)) return true;
      if (state.link !== "online" || pressedOn === connections || !isShown(state)) return false;
      pressedOn = connections;
      return actions[button]();
    });
  }

  session.wake();
  return { ...actions, press, state: () => store.get(), wrongs, close: () => life.abort() };
}
