import { Bot, CircleCheck, Clock, Headset, PhoneMissed, UserRound } from "lucide-preact";
import type { Summary } from "../../shared/conversation.ts";
import { Badge, type Tone } from "../ui/display.tsx";

const SHORT_ID = 6;
const AVATAR_TONES: Tone[] = ["accent", "teal", "purple", "info", "success", "warning"];

type Who = Pick<Summary, "id" | "user">;
type Standing = Pick<Summary, "status" | "operator" | "requestedAt">;

/** A search for the short id finds the conversation. */
export const nameOf = ({ id, user }: Who) => user ?? `Visitor ${id.slice(0, SHORT_ID)}`;

export function Avatar({ id, user }: Who) {
  const tone = AVATAR_TONES[Number.parseInt(id.slice(0, SHORT_ID), 16) % AVATAR_TONES.length];
  return (
    <span class="avatar" data-tone={tone ?? "neutral"} aria-hidden="true">
      {/\p{L}/u.exec(user ?? "")?.[0].toUpperCase() ?? <UserRound />}
    </span>
  );
}

function describe({ status, operator, requestedAt }: Standing) {
  if (operator !== undefined) return { tone: "accent", icon: Headset, text: operator } as const;
  if (status === "human") return { tone: "warning", icon: Clock, text: "Waiting" } as const;
  if (requestedAt !== undefined) return { tone: "danger", icon: PhoneMissed, text: "Missed" } as const;
  if (status === "open") return { tone: "success", icon: Bot, text: "Open" } as const;
  return { tone: "neutral", icon: CircleCheck, text: "Closed" } as const;
}

export function StandingBadge(standing: Standing) {
  const { text, ...look } = describe(standing);
  return (
    <Badge {...look}>
      <bdi class="truncate">{text}</bdi>
    </Badge>
  );
}
