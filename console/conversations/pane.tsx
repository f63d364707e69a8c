import { ArrowLeft, Download, Info, MessageSquareOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Desk } from "../inbox/desk.tsx";
import { markRead } from "../inbox/feed.ts";
import { hasStatus } from "../lib/api.ts";
import { download } from "../lib/download.ts";
import { formatJson } from "../lib/format.ts";
import { navigate } from "../lib/router.ts";
import { session } from "../lib/session.ts";
import { Button, classes, IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/display.tsx";
import { Await, Empty } from "../ui/states.tsx";
import { Details } from "./details.tsx";
import { Erase } from "./erase.tsx";
import { Avatar, nameOf, StandingBadge } from "./labels.tsx";
import { TranscriptView } from "./transcript.tsx";
import { type Transcript, useConversation, useSummary } from "./use-conversation.ts";

interface PaneProps {
  id: string;
  /** The address of the list alone. */
  back: string;
  withTrace: boolean;
  /** The screen's own buttons, for the admin. */
  actions: (transcript: Transcript) => ComponentChildren;
}

function save(transcript: Transcript) {
  const { seq: _, trace, ...view } = transcript;
  const text = formatJson(trace.length > 0 ? { ...view, trace } : view);
  download(`conversation-${view.id}.json`, new Blob([text], { type: "application/json" }));
}

/** One conversation: what was said, what is known, and the means to step in. Key it by `id`. */
export function ConversationPane({ id, back, withTrace, actions }: PaneProps) {
  const { live, entry } = useConversation(id, withTrace);
  const listed = useSummary(id, live.data?.flow);
  const summary = entry ?? listed;
  const who = { id, user: summary?.user };
  const [showsDetails, setShowsDetails] = useState(false);
  useEffect(() => {
    if (!document.hidden) markRead(id);
  });

  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    // On a narrow screen the pane has replaced the list, and the link that had the focus.
    if (document.activeElement?.checkVisibility() === false) heading.current?.focus();
  }, []);

  return (
    <section class={classes("talk-pane", showsDetails && "with-details")} aria-label="Conversation">
      <div class="row talk-head">
        <a class="button quiet icon-only talk-back" href={back} aria-label="Back to the list">
          <ArrowLeft />
        </a>
        <Avatar {...who} />
        <h2 class="truncate" tabIndex={-1} ref={heading}>
          <bdi>{live.error ? "Conversation" : nameOf(who)}</bdi>
        </h2>
        {live.data && <StandingBadge {...live.data} requestedAt={entry?.requestedAt} />}
        <span class="grow" />
        {live.data && (
          <IconButton
            icon={Info}
            label="Details"
            compact={false}
            class="icon-only talk-toggle"
            aria-pressed={showsDetails}
            onClick={() => setShowsDetails(!showsDetails)}
          />
        )}
      </div>
      {hasStatus(live.error, 404) ? (
        <Empty icon={MessageSquareOff} tone="neutral" title="This conversation is gone">
          It has been erased, or the address is wrong.
        </Empty>
      ) : (
        <Await loaded={live}>
          {(transcript) => (
            <div class="talk-body">
              <div class="talk-main">
                <TranscriptView {...transcript} />
                {live.isStale && <Notice tone="warning">New messages cannot be read. Trying again…</Notice>}
                <Desk view={transcript} requestedAt={entry?.requestedAt} refresh={live.refresh} />
              </div>
              <Details transcript={transcript} summary={summary}>
                {session.get()?.role === "admin" && (
                  <>
                    {actions(transcript)}
                    <Button variant="quiet" icon={Download} onClick={() => save(transcript)}>
                      Download as JSON
                    </Button>
                    <Erase id={id} onErased={() => navigate(back, { replace: true })} />
                  </>
                )}
              </Details>
            </div>
          )}
        </Await>
      )}
    </section>
  );
}
