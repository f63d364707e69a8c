import type { Appearance } from "../../shared/appearance.ts";
import type { Locale } from "../locale.ts";
import type { Actions } from "../session/actions.ts";
import type { Session } from "../session/session.ts";
import type { State } from "../session/state.ts";
import type { Shell } from "../shell/contract.ts";
import type { Store } from "../store.ts";

export interface View {
  appearance: Appearance;
  open: boolean;
  /** Whether opening moves the focus into the chat. */
  takesFocus: boolean;
  /** Counts the times that the widget was put back on the page, which loses its scroll position. */
  moves: number;
  /** Voice mode is on. */
  voice?: boolean;
}

/** What every view is given. It never changes; the two stores do. */
export interface Context extends Locale {
  shell: Shell;
  store: Store<State>;
  view: Store<View>;
  actions: Actions;
  wire: Pick<Session, "send" | "watch">;
  close: () => void;
  reconnect: () => void;
  restart: (() => void) | undefined;
  /** Call when the control that has the focus is about to go. */
  keepFocus: () => void;
}

export interface Props {
  context: Context;
}
