import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Card, Choice } from "../../shared/conversation.ts";
import { EXTERNAL, linkUrl, mediaUrl } from "../urls.ts";
import type { Props } from "../views/context.ts";
import { IconButton } from "../views/icon.tsx";
import * as icons from "../views/icons.ts";

interface CardsProps extends Props {
  cards: Card[];
  live: boolean;
  choose: (choice: Choice) => (event: MouseEvent) => void;
}

/** One card, or a carousel with arrows for those who cannot swipe. */
export function Cards({ context, cards, live, choose }: CardsProps) {
  const { words, shell, dir } = context;
  const strip = useRef<HTMLDivElement>(null);
  const [before, setBefore] = useState(false);
  const [after, setAfter] = useState(false);

  function measure() {
    const { scrollLeft = 0, scrollWidth = 0, clientWidth = 0 } = strip.current ?? {};
    setBefore(Math.abs(scrollLeft) > 1);
    setAfter(Math.abs(scrollLeft) + clientWidth < scrollWidth - 1);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (strip.current) observer.observe(strip.current);
    return () => observer.disconnect();
  }, []);

  // The strip itself scrolls by keyboard, so the arrows stay out of the tab order.
  const arrow = (name: "previous" | "next", step: number) => (
    <IconButton
      icon={icons.next}
      kind={`floating ${name}`}
      label={words[name]}
      tabIndex={-1}
      onClick={() => {
        const width = strip.current?.firstElementChild?.clientWidth ?? 0;
        strip.current?.scrollBy(width * (dir === "rtl" ? -step : step), 0);
      }}
    />
  );

  return (
    <div class="carousel">
      <div ref={strip} class="cards" tabIndex={before || after ? 0 : undefined} onScroll={measure}>
        {cards.map(({ title, text, image, buttons }) => {
          const src = mediaUrl(image, shell.origin);
          return (
            <div class="box card" part="card" role="group" aria-label={title}>
              {src && <img src={src} alt="" loading="lazy" referrerpolicy="no-referrer" />}
              <div dir="auto">
                <strong>{title}</strong>
                {text && <p>{text}</p>}
              </div>
              {buttons?.map((button) =>
                "url" in button ? (
                  <a href={linkUrl(button.url, shell.origin)} dir="auto" {...EXTERNAL}>
                    {button.label}
                  </a>
                ) : (
                  <button disabled={!live} dir="auto" onClick={choose(button)}>
                    {button.label}
                  </button>
                ),
              )}
            </div>
          );
        })}
      </div>
      {before && arrow("previous", -1)}
      {after && arrow("next", 1)}
    </div>
  );
}
