import { ThumbsDown, ThumbsUp } from "lucide-preact";
import { memo } from "preact/compat";
import type { Message } from "../../shared/conversation.ts";
import { lex } from "../../widget/markdown/lex.ts";
import { renderTokens } from "../../widget/markdown/render.tsx";
import { formatDate, formatTime } from "../lib/format.ts";
import { Badge } from "../ui/display.tsx";
import { AttachmentView, Choices, Link, loadable } from "./attachment.tsx";

/** Messages further apart than this each show who wrote them, and when. */
const RUN_MS = 5 * 60_000;

const dayOf = (at: number) => new Date(at).toDateString();
const speakerOf = ({ role, author }: Message) => author ?? (role === "visitor" ? "Visitor" : "Bot");

interface SaidProps {
  message: Message;
  previous: Message | undefined;
  rating: number | undefined;
}

export const Said = memo(function Said({ message, previous, rating }: SaidProps) {
  const { role, author, text, at, attachment, quickReplies = [], sources = [], stopped } = message;
  const images = message.images?.filter(loadable);
  const continues = previous?.role === role && previous.author === author && at - previous.at < RUN_MS;
  const isSameDay = previous && dayOf(previous.at) === dayOf(at);
  return (
    <div class="said" data-role={role}>
      <div class={continues ? "visually-hidden" : "said-by"}>
        <bdi>{speakerOf(message)}</bdi>{" "}
        <time dateTime={new Date(at).toISOString()} title={formatDate(at)}>
          {isSameDay ? formatTime(at) : formatDate(at)}
        </time>
      </div>
      {text && (
        <div class="said-text" dir="auto">
          {role === "agent" ? renderTokens(lex(text), { origin: location.origin, images }) : text}
        </div>
      )}
      {attachment && <AttachmentView attachment={attachment} />}
      {quickReplies.length > 0 && <Choices choices={quickReplies} label="Quick replies" />}
      {sources.length > 0 && (
        <ul class="plain-list row wrap small" aria-label="Sources">
          {sources.map((source) => (
            <li key={source.url}>
              <Link {...source} />
            </li>
          ))}
        </ul>
      )}
      {stopped && <Badge>Stopped part-way</Badge>}
      {rating === 1 && (
        <Badge tone="success" icon={ThumbsUp}>
          Rated helpful
        </Badge>
      )}
      {rating === -1 && (
        <Badge tone="danger" icon={ThumbsDown}>
          Rated unhelpful
        </Badge>
      )}
    </div>
  );
});
