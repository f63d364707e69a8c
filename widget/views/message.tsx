import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Choice, Message } from "../../shared/conversation.ts";
import type { AttachmentProps } from "../attachments/index.tsx";
import { lex } from "../markdown/lex.ts";
import { renderTokens } from "../markdown/render.tsx";
import { EXTERNAL, linkUrl } from "../urls.ts";
import type { Props } from "./context.ts";
import { once } from "./hooks.ts";
import { IconButton } from "./icon.tsx";
import * as icons from "./icons.ts";
import { lazyView } from "./lazy.tsx";

const COPIED_MS = 1_500;

const AttachmentView = lazyView<AttachmentProps>("attachments");

interface MessageProps extends Props {
  message: Message;
  title: string;
  /** Its buttons or form can be used. */
  live: boolean;
  rating: number | undefined;
  /** It is the reply that the visitor is reading, so its tools show without a hover. */
  latest: boolean;
}

/** Draws a message again only when something about it has changed. */
export function MessageView(props: MessageProps) {
  return useMemo(() => <Row {...props} />, Object.values(props));
}

export function Bubble({ role, children }: { role: Message["role"]; children: ComponentChildren }) {
  return (
    <div class="bubble" part={`message ${role}`} dir="auto">
      {children}
    </div>
  );
}

function Row({ context, message, title, live, rating, latest }: MessageProps) {
  const { words, shell, actions } = context;
  const { id, role, text, attachment, quickReplies, sources, author } = message;
  const body = useMemo(
    () =>
      role === "agent" ? renderTokens(lex(text), { origin: shell.origin, images: message.images }) : text,
    [message],
  );

  const choose = ({ label, value }: Choice) =>
    once(() => {
      actions.answer(id, label, { choice: value });
      context.keepFocus();
    });

  return (
    <div class={`row ${role}`}>
      <span class={author ? "meta" : "unseen"}>{role === "visitor" ? words.you : (author ?? title)} </span>
      {text && (
        <div class="text">
          <Bubble role={role}>{body}</Bubble>
          {role === "agent" && (
            <Tools
              context={context}
              id={id}
              rating={rating}
              shown={latest && !live && !attachment && !message.input}
            />
          )}
        </div>
      )}
      {message.stopped && <p class="meta">{words.stopped}</p>}
      {attachment && (
        <AttachmentView context={context} id={id} attachment={attachment} live={live} choose={choose} />
      )}
      {sources?.[0] && (
        <p class="meta sources">
          {words.sources}
          {sources.map((source) => (
            <a href={linkUrl(source.url, shell.origin)} dir="auto" {...EXTERNAL}>
              {source.title}
            </a>
          ))}
        </p>
      )}
      {live && quickReplies && (
        <div class="replies">
          {quickReplies.map((choice) => (
            <button class="pill" part="quick-reply" dir="auto" onClick={choose(choice)}>
              {choice.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function Tools({ context, id, rating, shown }: Props & { id: string; rating?: number; shown: boolean }) {
  const { words, actions } = context;
  const [copied, setCopied] = useState(false);
  const tools = useRef<HTMLDivElement>(null);

  /** Copies what is shown, without Markdown's marks and escapes. */
  async function copy() {
    const bubble = tools.current?.previousSibling as HTMLElement;
    await navigator.clipboard.writeText(bubble.innerText);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <div ref={tools} class={shown ? "tools" : "tools on-hover"} aria-live="off">
      {isSecureContext && (
        <IconButton
          icon={copied ? icons.check : icons.copy}
          label={copied ? words.copied : words.copy}
          onClick={() => void copy().catch(console.warn)}
        />
      )}
      {([1, -1] as const).map((value) => (
        <IconButton
          icon={icons.thumb}
          kind={value < 0 ? "flipped" : ""}
          label={value > 0 ? words.helpful : words.unhelpful}
          aria-pressed={rating === value}
          onClick={() => actions.rate(id, rating === value ? 0 : value)}
        />
      ))}
    </div>
  );
}
