import { ClipboardList, ExternalLink, File, Image, Music, Video } from "lucide-preact";
import { useState } from "preact/hooks";
import { isFilled } from "../../shared/conditions.ts";
import type { Attachment, Card, Choice, Field } from "../../shared/conversation.ts";
import { asText } from "../../shared/templates.ts";
import { EXTERNAL, linkUrl, mediaUrl } from "../../widget/urls.ts";
import { joinFacts } from "../lib/format.ts";

const MEDIA_ICONS = { image: Image, video: Video, audio: Music, file: File };

/** The address, if the console's Content Security Policy lets it load. */
export function loadable(address: string | undefined): string | undefined {
  const url = mediaUrl(address, location.origin);
  return url?.startsWith("https:") || url?.startsWith(`${location.origin}/`) ? url : undefined;
}

/** What the visitor was shown, for reading: nothing in it answers for them. */
export function AttachmentView({ attachment }: { attachment: Attachment }) {
  if (attachment.type === "form") return <Form {...attachment} />;
  if (attachment.type !== "cards") return <Media {...attachment} />;
  return (
    <ul class="plain-list said-cards" aria-label="Cards">
      {attachment.cards.map((card, index) => (
        <CardView key={index} {...card} />
      ))}
    </ul>
  );
}

export function Link({ url, title }: { url: string; title: string }) {
  return (
    <a class="said-link" href={linkUrl(url, location.origin)} title={url} {...EXTERNAL}>
      <bdi>{title}</bdi>
      <ExternalLink />
    </a>
  );
}

export function Choices({ choices, label }: { choices: NonNullable<Card["buttons"]>; label: string }) {
  const valueOf = ({ value }: Choice) => `Sends ${value}`;
  return (
    <ul class="plain-list row wrap said-choices" aria-label={label}>
      {choices.map((choice, index) => (
        <li key={index} dir="auto" title={"value" in choice ? valueOf(choice) : undefined}>
          {"url" in choice ? <Link url={choice.url} title={choice.label} /> : choice.label}
        </li>
      ))}
    </ul>
  );
}

function Media({ type, url, title }: Extract<Attachment, { url: string }>) {
  const [isBroken, setBroken] = useState(false);
  const src = isBroken ? undefined : loadable(url);
  const onError = () => setBroken(true);
  const name = title || url;
  const Icon = MEDIA_ICONS[type];
  const Player = type as "audio";
  return (
    <figure class="said-box">
      {src && type === "image" && <img src={src} alt={title ?? ""} loading="lazy" onError={onError} />}
      {src && (type === "video" || type === "audio") && (
        <Player src={src} controls preload="metadata" aria-label={name} onError={onError} />
      )}
      <figcaption class="row">
        <Icon class="muted" role="img" aria-label={type} />
        <Link url={url} title={name} />
      </figcaption>
    </figure>
  );
}

function CardView({ title, text, image, buttons = [] }: Card) {
  const [isBroken, setBroken] = useState(false);
  const src = isBroken ? undefined : loadable(image);
  return (
    <li class="said-box" dir="auto">
      {src && <img src={src} alt="" loading="lazy" onError={() => setBroken(true)} />}
      <strong>{title}</strong>
      {text && <p class="muted small">{text}</p>}
      {image && !src && <Link url={image} title="Picture" />}
      {buttons.length > 0 && <Choices choices={buttons} label="Buttons" />}
    </li>
  );
}

function hintOf({ options, format, type, required }: Field): string {
  return joinFacts(
    options?.map(asText).join(", ") ?? format ?? (type === "boolean" ? "yes or no" : type),
    required === false && "optional",
  );
}

function Form({ title = "Form", fields }: Extract<Attachment, { type: "form" }>) {
  return (
    <div class="said-box said-form">
      <strong class="row">
        <ClipboardList class="muted" />
        <bdi>{title}</bdi>
      </strong>
      <dl>
        {fields.map((field) => (
          <div key={field.name} dir="auto">
            <dt>{field.label}</dt>
            {!isFilled(field.value ?? null) ? (
              <dd class="muted">{hintOf(field)}</dd>
            ) : (
              <dd>{asText(field.value ?? null)}</dd>
            )}
            {field.error && <dd class="field-error">{field.error}</dd>}
          </div>
        ))}
      </dl>
    </div>
  );
}
