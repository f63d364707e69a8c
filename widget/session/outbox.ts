import type { ClientFrame } from "../../shared/protocol.ts";
import type { Store } from "../store.ts";
import { isPageText, type Outgoing, type State } from "./state.ts";

/** `randomUUID` is missing on pages served over plain HTTP. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");

/**
 * Sends the outbox in order, each item once a socket. Nothing goes before `welcome`: were that
 * frame lost, the item would be answered in a conversation that this browser cannot find again.
 */
export function deliverOutbox(store: Store<State>, send: (frame: ClientFrame) => void) {
  let sent = new WeakSet<Outgoing>();
  let settled = false;

  store.subscribe(() => {
    const { link, presence, outbox } = store.get();
    if (link !== "online") {
      sent = new WeakSet();
      settled = false;
      return;
    }
    settled ||= !presence.busy;
    for (const item of outbox) {
      // The page's own text is meant for whatever the opening ends up asking.
      if (!settled && isPageText(item)) return;
      if (item.failed || sent.has(item)) continue;
      sent.add(item);
      send(item.frame);
    }
  });
}
