import type { InboxFrame } from "../../shared/api/inbox.ts";
import type { Summary } from "../../shared/conversation.ts";

export type Entries = ReadonlyMap<string, Summary>;
export type QueueFrame = Exclude<InboxFrame, { type: "error" }>;

export function entriesAfter(entries: Entries, frame: QueueFrame): Entries {
  if (frame.type === "welcome") return new Map(frame.conversations.map((entry) => [entry.id, entry]));
  const next = new Map(entries);
  if (frame.type === "remove") next.delete(frame.id);
  else next.set(frame.conversation.id, frame.conversation);
  return next;
}

export interface News {
  kind: "request" | "message";
  entry: Summary;
}

/** What a frame has for this operator. A `welcome` has what happened while the socket was down. */
export function newsIn(before: Entries, frame: QueueFrame, me: string | undefined): News[] {
  if (frame.type === "remove") return [];
  return (frame.type === "update" ? [frame.conversation] : frame.conversations).flatMap((entry): News[] => {
    const old = before.get(entry.id);
    if (entry.operator !== undefined) {
      return old && old.operator === me && entry.operator === me && entry.turns > old.turns
        ? [{ kind: "message", entry }]
        : [];
    }
    const waits = entry.status === "human" && (old?.status !== "human" || old.operator !== undefined);
    return (frame.type === "update" ? frame.requested : waits) ? [{ kind: "request", entry }] : [];
  });
}

const GROUPS = ["Yours", "Waiting", "Missed", "With colleagues"] as const;

function groupOf({ operator, status }: Summary, me: string | undefined): (typeof GROUPS)[number] {
  if (operator !== undefined) return operator === me ? "Yours" : "With colleagues";
  return status === "human" ? "Waiting" : "Missed";
}

export const askedAt = ({ requestedAt, startedAt }: Summary) => requestedAt ?? startedAt;

/** The groups that have entries. Whoever has waited longest comes first, but of missed requests the latest. */
export function grouped(entries: Entries, me: string | undefined) {
  const oldestFirst = [...entries.values()].sort((a, b) => askedAt(a) - askedAt(b));
  const groups = Map.groupBy(oldestFirst, (entry) => groupOf(entry, me));
  groups.get("Missed")?.reverse();
  return GROUPS.map((name) => ({ name, members: groups.get(name) ?? [] })).filter(
    ({ members }) => members[0],
  );
}
