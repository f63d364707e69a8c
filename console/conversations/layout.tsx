import "./conversations.css";
import { MessagesSquare } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { classes } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";

interface LayoutProps {
  title: string;
  level: 1 | 2;
  actions: ComponentChildren;
  list: ComponentChildren;
  /** What to do, while no conversation is open. */
  hint: string;
  pane: ComponentChildren;
}

/** A list beside the open conversation. A narrow screen shows one or the other. */
export function TalkLayout({ title, level, actions, list, hint, pane }: LayoutProps) {
  const Heading = `h${level}` as const;
  return (
    <div class={classes("talk", Boolean(pane) && "is-open")} data-own-undo>
      <div class="talk-side">
        <div class="row talk-head">
          <Heading class="grow">{title}</Heading>
          {actions}
        </div>
        {list}
      </div>
      {pane || (
        <div class="talk-pane">
          <Empty icon={MessagesSquare} tone="neutral" title="No conversation is open">
            {hint}
          </Empty>
        </div>
      )}
    </div>
  );
}
