import * as v from "valibot";
import { JsonObjectSchema } from "../json.ts";
import { optional, ProseSchema, reference, required } from "./fields.ts";

export const TextSchema = v.union([ProseSchema, v.record(v.string(), ProseSchema)]);
/** One text, or a text for each language. */
export type Text = v.InferOutput<typeof TextSchema>;

const label = required(TextSchema, "The words on the button, cut at 40 characters.");
const value = required(v.string(), "What a tap sends.");
const url = required(v.string(), "An http(s) address, or a path on this Worker.");

export const QuickReplySchema = v.union([v.string(), v.strictObject({ label, value })]);
const ButtonSchema = v.union([v.strictObject({ label, value }), v.strictObject({ label, url })]);

export const CardSchema = v.strictObject({
  title: required(TextSchema, "The heading."),
  text: optional(TextSchema, "Plain text under the heading."),
  image: optional(v.string(), "The picture's address."),
  buttons: optional(v.array(ButtonSchema), "Choices and links."),
});

export const MEDIA_TYPES = ["image", "video", "audio", "file"] as const;

function media<const T extends (typeof MEDIA_TYPES)[number]>(type: T) {
  return v.strictObject({ type: v.literal(type), url, title: optional(TextSchema, "Its name.") });
}

export const AttachmentSchema = v.variant("type", [
  media("image"),
  media("video"),
  media("audio"),
  media("file"),
  v.strictObject({
    type: v.literal("form"),
    title: optional(TextSchema, "The heading."),
    fields: optional(v.array(reference("variable")), "The variables to fill. The node's collect by default."),
    submit: optional(TextSchema, "The words on the button."),
  }),
  v.strictObject({
    type: v.literal("cards"),
    cards: required(v.pipe(v.array(CardSchema), v.minLength(1)), "One card, or a carousel."),
  }),
]);
export type AuthoredAttachment = v.InferOutput<typeof AttachmentSchema>;

export const RichMessageSchema = v.strictObject({
  text: optional(TextSchema, "Markdown, or Markdown for each language."),
  quickReplies: optional(v.array(QuickReplySchema), "Buttons under the message."),
  attachment: optional(AttachmentSchema, "Media, cards or a form."),
});
export type RichMessage = v.InferOutput<typeof RichMessageSchema>;

export const ArgsSchema = optional(JsonObjectSchema, "The tool's parameters: values or templates.");

export const MessageSchema = v.union([
  ProseSchema,
  RichMessageSchema,
  v.strictObject({ use: required(reference("message"), "A saved message.") }),
  v.strictObject({ tool: required(reference("tool"), "A tool that returns the message."), args: ArgsSchema }),
]);
export type AuthoredMessage = v.InferOutput<typeof MessageSchema>;

/** What an agent's `media` may list beside saved messages. */
export const MESSAGE_KINDS = ["quickReplies", ...MEDIA_TYPES, "cards", "form"] as const;

export const PhrasesSchema = v.strictObject({
  apology: optional(TextSchema, "Sent for an error that no edge takes."),
  nobodyCame: optional(TextSchema, "Sent when a transfer times out with no edge for it."),
  useForm: optional(TextSchema, "Sent when a form is answered with text."),
  fixForm: optional(TextSchema, "Sent with a form that has a bad value."),
  required: optional(TextSchema, "Shown at a form's field that was left blank."),
  yes: optional(TextSchema, "The quick reply for true."),
  no: optional(TextSchema, "The quick reply for false."),
});
export type Phrase = keyof v.InferOutput<typeof PhrasesSchema>;
