import { useLayoutEffect, useRef } from "preact/hooks";
import { Composer } from "./composer.tsx";
import type { Props } from "./context.ts";
import { Header } from "./header.tsx";
import { PHONE, useMedia, useStore, useVisualViewport } from "./hooks.ts";
import { lazyView } from "./lazy.tsx";
import { Notice } from "./notice.tsx";
import { Transcript } from "./transcript.tsx";

const Voice = lazyView<Props>("voice");

export function Panel({ context }: Props) {
  const { shell, words, close } = context;
  const { appearance, open, takesFocus, moves, voice } = useStore(context.view);
  const state = useStore(context.store, (each) => each.partial);
  const panel = useRef<HTMLDialogElement>(null);
  const isBubble = shell.mode === "bubble";
  const isPhone = useMedia(PHONE) && isBubble;
  const prefersDark = useMedia("(prefers-color-scheme: dark)");
  const isDark = appearance.theme === "dark" || (appearance.theme !== "light" && prefersDark);
  const title = appearance.title || words.title;
  const Tag = (isBubble ? "dialog" : "section") as "dialog";

  useVisualViewport(panel);

  useLayoutEffect(() => {
    const dialog = panel.current;
    if (!isBubble || !dialog?.isConnected) return;
    if (dialog.matches(":modal")) dialog.close();
    // On a phone it covers the page, so it is modal. `show` is no use otherwise, as it takes the focus.
    dialog.open = open && !isPhone;
    if (open && isPhone) dialog.showModal();
  }, [open, isPhone, moves]);

  useLayoutEffect(() => {
    if (open && takesFocus) context.keepFocus();
  }, [open]);

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.isComposing || !isBubble) return;
    event.stopPropagation();
    close();
  }

  return (
    <Tag
      ref={panel}
      part="panel"
      class={`panel ${shell.mode}-mode${isPhone ? " phone" : ""}${isDark ? " dark" : ""}`}
      lang={context.lang}
      dir={context.dir}
      aria-label={title}
      onKeyDown={closeOnEscape}
      onClose={() => panel.current?.open || close()}
    >
      <Header context={context} title={title} appearance={appearance} presence={state.presence} />
      <Transcript context={context} state={state} title={title} shown={open ? moves : -1} />
      <Notice context={context} state={state} />
      {voice && <Voice context={context} />}
      {state.presence.status !== "closed" && (
        <Composer context={context} state={state} placeholder={appearance.placeholder || words.placeholder} />
      )}
    </Tag>
  );
}
