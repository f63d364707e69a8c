import { useRef, useState } from "preact/hooks";
import type { Appearance } from "../../shared/appearance.ts";
import type { Presence } from "../../shared/protocol.ts";
import { mediaUrl } from "../urls.ts";
import type { Props } from "./context.ts";
import { downloadTranscript } from "./download.ts";
import { Icon, IconButton } from "./icon.tsx";
import * as icons from "./icons.ts";

interface HeaderProps extends Props {
  title: string;
  appearance: Appearance;
  presence: Presence;
}

export function Header({ context, title, appearance, presence }: HeaderProps) {
  const { shell, words } = context;
  const [broken, setBroken] = useState<string>();
  const avatar = mediaUrl(presence.avatar ?? appearance.avatar, shell.origin);
  const subtitle = presence.operator ?? appearance.subtitle;

  return (
    <div class="header" part="header">
      {presence.avatar !== null && (
        <div class="avatar" part="avatar">
          {avatar && avatar !== broken ? (
            <img src={avatar} alt="" loading="lazy" onError={() => setBroken(avatar)} />
          ) : (
            <Icon icon={icons.chat} />
          )}
        </div>
      )}
      <div class="titles">
        <h2 part="title" aria-level={shell.mode === "page" ? 1 : undefined}>
          <bdi>{title}</bdi>
        </h2>
        {subtitle && (
          <p part="subtitle">
            <bdi>{subtitle}</bdi>
          </p>
        )}
      </div>
      <Menu context={context} title={title} />
      {shell.mode === "bubble" && (
        <IconButton icon={icons.close} label={words.minimize} onClick={context.close} />
      )}
    </div>
  );
}

function Menu({ context, title }: Props & { title: string }) {
  const { words, restart } = context;
  const [open, setOpen] = useState(false);
  const menu = useRef<HTMLDivElement>(null);

  function dismiss() {
    menu.current?.querySelector("button")?.focus();
    setOpen(false);
  }

  function dismissOnEscape(event: KeyboardEvent) {
    if (!open || event.key !== "Escape") return;
    event.stopPropagation();
    event.preventDefault();
    dismiss();
  }

  return (
    // Safari's buttons take no focus from a click, so this element does, and losing it closes the menu.
    <div
      ref={menu}
      tabIndex={-1}
      onKeyDown={dismissOnEscape}
      onFocusOut={(event) => menu.current?.contains(event.relatedTarget as Node | null) || setOpen(false)}
    >
      <IconButton
        icon={icons.more}
        label={words.options}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <div class="menu" onClick={dismiss}>
          {restart && (
            <button onClick={restart}>
              <Icon icon={icons.retry} />
              {words.restart}
            </button>
          )}
          <button onClick={() => void downloadTranscript(context, title)}>
            <Icon icon={icons.download} />
            {words.download}
          </button>
        </div>
      )}
    </div>
  );
}
