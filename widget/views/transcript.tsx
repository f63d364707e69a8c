import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { createStreamRenderer } from "../markdown/stream.ts";
import { isOnOffer, type Outgoing, sending, type State } from "../session/state.ts";
import type { Props } from "./context.ts";
import { IconButton } from "./icon.tsx";
import * as icons from "./icons.ts";
import { Bubble, MessageView } from "./message.tsx";
import { useFollow } from "./scroll.ts";

interface TranscriptProps extends Props {
  state: State;
  title: string;
  /** Changes whenever the transcript has been hidden or moved. */
  shown: number;
}

export function Transcript({ context, state, title, shown }: TranscriptProps) {
  const { words, actions, keepFocus } = context;
  const { messages, presence, partial, outbox, ratings, link } = state;
  const { scroller, following, follow, onScroll } = useFollow(shown, messages[0]?.id, actions.loadOlder);
  const newestSent = sending(state).at(-1)?.frame.id;
  const isAwaited = link === "connecting" || (link === "online" && presence.busy);

  useLayoutEffect(() => {
    if (newestSent || !messages.length) follow();
  }, [newestSent, !messages.length]);

  // Untouched while a reply streams in.
  const rows = useMemo(() => {
    const hasSpoken = messages.some((message) => message.role === "visitor");
    return [
      ...messages.map((message, index) => (
        <MessageView
          key={message.id}
          context={context}
          message={message}
          title={title}
          live={isOnOffer(state, message.id)}
          rating={ratings[message.id]}
          latest={hasSpoken && index === messages.length - 1 && !presence.busy && !newestSent}
        />
      )),
      ...outbox.map(
        (item) =>
          item.text !== undefined && <Unsent key={item.frame.id} context={context} item={item} link={link} />,
      ),
    ];
  }, [messages, presence, outbox, ratings, title, link]);
  const list = useMemo(() => <>{rows}</>, [rows]);

  return (
    <div class="transcript">
      <div
        ref={scroller}
        class="log"
        part="log"
        role="log"
        tabIndex={0}
        aria-label={words.transcript}
        aria-live={state.history ? "off" : "polite"}
        onScroll={onScroll}
      >
        <div class="rows">
          {state.more && (
            <button class="pill older" onClick={actions.loadOlder}>
              {words.older}
            </button>
          )}
          {list}
          {partial && <Streaming key={partial.id} context={context} text={partial.text} />}
          {isAwaited && (!partial || presence.progress !== undefined) && (
            <Typing context={context} progress={presence.progress} />
          )}
          {presence.canRetry && !presence.busy && !newestSent && (
            <button
              class="pill"
              onClick={() => {
                actions.retry();
                keepFocus();
              }}
            >
              {words.retry}
            </button>
          )}
        </div>
      </div>
      {!following && (
        <IconButton
          icon={icons.down}
          kind="floating latest"
          label={words.latest}
          onClick={() => {
            follow();
            keepFocus();
          }}
        />
      )}
    </div>
  );
}

/** Hidden from screen readers, which hear the reply once, when it is whole. */
function Streaming({ context, text }: Props & { text: string }) {
  const [draw] = useState(() => createStreamRenderer(context.shell.origin));
  return (
    <div class="row agent streaming" aria-hidden="true">
      <Bubble role="agent">{useMemo(() => draw(text), [text])}</Bubble>
    </div>
  );
}

function Typing({ context: { words }, progress }: Props & { progress: string | undefined }) {
  return (
    <div class="row agent typing" part="typing">
      <div class="bubble" role="img" aria-label={words.typing}>
        <i />
        <i />
        <i />
      </div>
      {progress !== undefined && <span dir="auto">{progress || words.working}</span>}
    </div>
  );
}

function Unsent({ context, item, link }: Props & { item: Outgoing; link: State["link"] }) {
  const { words, actions, keepFocus } = context;
  return (
    // Screen readers hear it when the server has it, or when something is wrong.
    <div class="row visitor" aria-hidden={!item.failed && link !== "offline"}>
      <Bubble role="visitor">{item.text}</Bubble>
      {item.failed ? (
        <p class="meta error">
          {words.unsent}
          <button
            onClick={() => {
              actions.resend(item);
              keepFocus();
            }}
          >
            {words.retry}
          </button>
        </p>
      ) : (
        link === "offline" && <p class="meta">{words.queued}</p>
      )}
    </div>
  );
}
