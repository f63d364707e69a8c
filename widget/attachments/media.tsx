import { useState } from "preact/hooks";
import type { Attachment } from "../../shared/conversation.ts";
import { EXTERNAL, mediaUrl } from "../urls.ts";
import type { Props } from "../views/context.ts";
import { Icon } from "../views/icon.tsx";
import * as icons from "../views/icons.ts";

/** An image, a video, a sound or a file. Whatever the browser cannot show is offered as a file. */
export function Media({ context, media }: Props & { media: Extract<Attachment, { url: string }> }) {
  const { type, title } = media;
  const src = mediaUrl(media.url, context.shell.origin);
  const [broken, setBroken] = useState(false);
  const onError = () => setBroken(true);
  if (!src) return null;
  const { pathname, host } = new URL(src);
  const name = title || pathname.split("/").at(-1) || host;

  if (type === "file" || broken) {
    return (
      <a class="box file" part="attachment" href={src} {...EXTERNAL}>
        <Icon icon={icons.file} />
        <span>
          <bdi>{name}</bdi>
        </span>
        <Icon icon={icons.download} />
      </a>
    );
  }

  const Player = type as "audio";
  return (
    <figure class="box" part="attachment">
      {type === "image" ? (
        <a href={src} {...EXTERNAL}>
          <img src={src} alt={name} loading="lazy" referrerpolicy="no-referrer" onError={onError} />
        </a>
      ) : (
        <Player src={src} controls preload="metadata" aria-label={name} onError={onError} />
      )}
      {title && (
        <figcaption dir="auto" aria-hidden="true">
          {title}
        </figcaption>
      )}
    </figure>
  );
}
