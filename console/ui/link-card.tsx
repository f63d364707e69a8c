import "./link-card.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Time, type Tone } from "./display.tsx";

interface LinkCardProps {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  href: string;
  about: ComponentChildren;
  updatedAt: number;
  children?: ComponentChildren;
}

/** An item of a `link-cards` list. All of it is the link. */
export function LinkCard({ icon: Icon, tone, title, href, about, updatedAt, children }: LinkCardProps) {
  return (
    <li class="card stack link-card">
      <span class="type-icon" data-tone={tone}>
        <Icon />
      </span>
      <div>
        <h2 class="truncate">
          <a href={href}>{title}</a>
        </h2>
        <p class="muted small">
          {about} · <Time at={updatedAt} />
        </p>
      </div>
      {children}
    </li>
  );
}
