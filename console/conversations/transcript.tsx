import "./transcript.css";
import { ChevronRight, CircleAlert, Route } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { joinFacts, plural } from "../lib/format.ts";
import { isNearEnd } from "../lib/scroll.ts";
import { totals } from "../trace/describe.ts";
import { TraceSteps } from "../trace/index.tsx";
import { Said } from "./message.tsx";
import { ratingsOf, type Turn, turnsOf } from "./turns.ts";
import type { Transcript } from "./use-conversation.ts";

const NODES_NAMED = 4;

export function TranscriptView({ messages, trace, status }: Transcript) {
  const turns = useMemo(() => turnsOf(messages, trace), [messages, trace]);
  const ratings = useMemo(() => ratingsOf(trace), [trace]);
  const before = new Map(messages.map((message, index) => [message, messages[index - 1]]));

  // One that has ended is read from its start, and a live one from its end.
  const isFollowing = useRef(status !== "closed");
  const scroller = useRef<HTMLDivElement>(null);
  const follow = () => {
    if (isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  };
  useLayoutEffect(() => {
    if (messages.at(-1)?.role === "operator" && status !== "closed") isFollowing.current = true;
    follow();
  }, [messages]);
  useLayoutEffect(() => {
    // The composer and a phone's keyboard take room from it.
    const observer = new ResizeObserver(follow);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div
      class="transcript"
      role="log"
      aria-label="Transcript"
      tabIndex={0}
      ref={scroller}
      onLoadCapture={follow}
      onScroll={(event) => (isFollowing.current = isNearEnd(event.currentTarget))}
    >
      {messages.length === 0 && <p class="muted">Nothing has been said yet.</p>}
      {turns.map((turn) => (
        <Fragment key={turn.number}>
          {turn.messages.map((message) => (
            <Said
              key={message.seq}
              message={message}
              previous={before.get(message)}
              rating={ratings.get(message.id)}
            />
          ))}
          {turn.steps.length > 0 && <Steps {...turn} />}
        </Fragment>
      ))}
    </div>
  );
}

function Steps({ steps }: Turn) {
  const [isOpen, setOpen] = useState(false);
  const fold = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (isOpen) fold.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  const hasFailed = steps.some((step) => "error" in step && step.error);
  const entered = steps.flatMap(({ type, node, workflow }) => (type === "enter" && !workflow ? [node] : []));
  const way = entered.length > NODES_NAMED ? ["…", ...entered.slice(1 - NODES_NAMED)] : entered;
  const facts = [plural(steps.length, "step"), way.join(" → "), totals(steps), hasFailed && "with an error"];
  return (
    <details class="steps" ref={fold} aria-live="off" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row small toned" data-tone={hasFailed ? "danger" : "neutral"}>
        {hasFailed ? <CircleAlert /> : <Route />}
        <span class="truncate">{joinFacts(...facts)}</span>
        <ChevronRight class="trace-chevron" />
      </summary>
      {isOpen && <TraceSteps entries={steps} />}
    </details>
  );
}
