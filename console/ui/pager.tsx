import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button } from "./button.tsx";

interface PagerProps {
  label: string;
  /** The cursor of the page in view, and that of the page after it. */
  after: string | undefined;
  next: string | undefined;
  onPage: (after: string | undefined) => void;
  words?: [back: string, on: string];
}

/** Cursors only lead on, so it remembers the way back. Where it cannot know that, it goes to the first page. */
export function Pager({ label, after, next, onPage, words = ["Previous", "Next"] }: PagerProps) {
  const cameFrom = useRef(new Map<string | undefined, string | undefined>()).current;
  if (after === undefined && next === undefined) return null;
  function goOn() {
    // A second click, while the page before is still in view.
    if (next === after) return;
    cameFrom.set(next, after);
    onPage(next);
  }
  return (
    <nav class="row pager" aria-label={label}>
      <Button compact icon={ChevronLeft} disabled={!after} onClick={() => onPage(cameFrom.get(after))}>
        {words[0]}
      </Button>
      <span class="grow" />
      <Button compact disabled={!next} onClick={goOn}>
        {words[1]}
        <ChevronRight />
      </Button>
    </nav>
  );
}
