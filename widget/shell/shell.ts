import type { Appearance } from "../../shared/appearance.ts";
import { loadChunk } from "../chunks.ts";
import { createShelf } from "../storage.ts";
import css from "../styles/launcher.css";
import type { Chat, ChatModule, Emit, Options, Saved, Visit } from "./contract.ts";
import { addStyles, element } from "./dom.ts";
import { createLauncher } from "./launcher.ts";

/** For this long after its last message, a conversation is followed from page to page for its unread count. */
const FOLLOW_MS = 30 * 60_000;

export type Run = (command: string, ...args: unknown[]) => void;
type Listener = (detail: unknown) => void;

/**
 * Puts the widget on the page and takes its commands, keeping them until the chat has loaded.
 * Nothing shows before the first `configure`.
 */
export function createShell(options: Options, findParent: () => Element | null, remembers: boolean): Run {
  const { origin, flow, mode } = options;
  const name = `${origin}/${flow}`;
  const saved = createShelf<Saved>(remembers ? "localStorage" : undefined, name);
  const visit = createShelf<Visit>(remembers ? "sessionStorage" : undefined, name);
  const host = document.createElement("turnpike-chat");
  const root = host.attachShadow({ mode: "open" });
  const frame = element("div", "frame");
  const { launcher, configure } = createLauncher(visit, run);
  const life = new AbortController();
  const { signal } = life;
  const listeners: Record<string, Set<Listener>> = {};
  const queue: Parameters<Run>[] = [];
  let appearance: Appearance | undefined;
  let chat: Chat | undefined;
  let loading = false;
  let wanted = false;

  // A listener runs on its own, so that one that throws or gives a command cannot upset the chat.
  const emit: Emit = (event, detail) =>
    listeners[event]?.forEach((listener) => queueMicrotask(() => listener(detail)));

  async function load() {
    wanted = true;
    if (loading || !appearance) return;
    loading = true;
    try {
      const module = await loadChunk<ChatModule>(origin, "chat");
      chat = await module.start(
        { ...options, root, frame, launcher, saved, visit, signal, emit },
        appearance,
      );
    } catch (error) {
      loading = false;
      return console.error("Turnpike: the chat did not load.", error);
    }
    for (const call of queue.splice(0)) run(...call);
  }

  function attach() {
    const parent = appearance && !host.isConnected && findParent();
    if (!parent) return;
    parent.append(host);
    chat?.attached();
  }

  function show(next: Appearance) {
    appearance = next;
    frame.dataset.position = next.position;
    frame.dataset.theme = next.theme;
    frame.style.setProperty("--color", next.color ?? "");
    if (mode === "bubble") configure(next);
    attach();
    if (wanted) void load();
  }

  function run(command: string, ...args: unknown[]) {
    if (signal.aborted) return;
    if (command === "on" || command === "off") {
      const [event, listener] = args as [string, Listener];
      (listeners[event] ??= new Set())[command === "on" ? "add" : "delete"](listener);
      return;
    }
    if (command === "destroy") {
      life.abort();
      removals.disconnect();
      sight.disconnect();
      return host.remove();
    }
    if (command === "configure") show(args[0] as Appearance);
    if (chat) {
      const method = chat[command as keyof Chat] as ((...args: unknown[]) => void) | undefined;
      return method ? method(...args) : console.error(`Turnpike: there is no command "${command}".`);
    }
    queue.push([command, ...args]);
    const { activeAt, anonymous, identified } = saved.read();
    // A page that signs its visitor out may be gone before the chat could load.
    if (command === "reset" ? anonymous || identified : command === "identify" && !args[0] && identified)
      saved.write({ anonymous: undefined, identified: undefined, activeAt: undefined });
    if (/^(open|toggle|send|resume)$/.test(command) || (command === "event" && activeAt)) void load();
  }

  // Page routers replace the body, and frameworks render the container late.
  const removals = new MutationObserver(attach);
  const sight = new IntersectionObserver(
    (entries) => entries.some((each) => each.isIntersecting) && run("open"),
  );
  removals.observe(document, { childList: true, subtree: true });

  addStyles(root, css);
  root.append(frame);
  host.dataset.mode = mode;
  frame.onpointerover = launcher.onfocus = load;
  if (mode === "inline") sight.observe(host);
  else if (mode === "page") run("open");
  else {
    frame.append(launcher);
    if (Date.now() - (saved.read().activeAt ?? 0) < FOLLOW_MS) run("resume");
  }
  return run;
}
