import { MEDIA_TYPES } from "../../../shared/flow/message.ts";
import type { Draft } from "../state.ts";

// The history tells the model in bracketed notes what came with a message. A small model copies them into its own.

const SHOWN = ["Options", "Cards", "form", ...MEDIA_TYPES] as const;
const shownOpener = (what: (typeof SHOWN)[number]) => `[${what} shown:`;
const OPERATOR_OPENER = "[A human colleague wrote:";

const OPENERS = [...SHOWN.map(shownOpener), OPERATOR_OPENER].map((opener) => opener.toLowerCase());
/** A note ends with its bracket or its line. */
const NOTE = new RegExp(`(${OPENERS.map((opener) => `\\${opener}`).join("|")})[^\\]\\n]*\\]?`, "gi");

function shown(what: (typeof SHOWN)[number], items: string[]): string {
  const words = items.join("; ").replaceAll("[", "(").replaceAll("]", ")").replace(/\s+/g, " ");
  return `${shownOpener(what)} ${words}]`;
}

/** What the model is told that the visitor saw. */
export function withNotes({ text, quickReplies, attachment }: Draft): string {
  const parts = [text];
  if (attachment?.type === "cards") {
    const cards = attachment.cards.map((card) => [card.title, card.text].filter(Boolean).join(": "));
    parts.push(shown("Cards", cards));
  } else if (attachment) parts.push(shown(attachment.type, [attachment.title ?? "untitled"]));
  const labels = quickReplies?.map(({ label }) => label);
  if (labels) parts.push(shown("Options", labels));
  return parts.filter(Boolean).join("\n");
}

export function withOperatorNote(text: string): string {
  return `${OPERATOR_OPENER}] ${text}`;
}

export function withoutNotes(text: string): string {
  return text.replace(NOTE, "").trim();
}

/** Takes the notes out of a reply as it streams. Only what may be the start of one is held back. */
export class NoteFilter {
  #held = "";

  /** Gives the text that can be shown now. */
  push(piece: string): string {
    const text = this.#held + piece;
    this.#held = "";
    if (!text.includes("[")) return text;

    let visible = "";
    let position = 0;
    for (const { 0: note, 1: opener = "", index } of text.matchAll(NOTE)) {
      visible += text.slice(position, index);
      position = index + note.length;
      // The rest of an unfinished note is known by its opener.
      if (position === text.length && !note.endsWith("]")) this.#held = opener;
    }
    const last = text.lastIndexOf("[");
    const ending = text.slice(last).toLowerCase();
    const mayOpen = last >= position && OPENERS.some((opener) => opener.startsWith(ending));
    if (mayOpen) this.#held = text.slice(last);
    return visible + text.slice(position, mayOpen ? last : undefined);
  }
}
