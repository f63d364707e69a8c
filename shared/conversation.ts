import * as v from "valibot";
import { MEDIA_TYPES } from "./flow/message.ts";
import { ParameterSchema } from "./flow/variable.ts";
import { JsonObjectSchema, JsonSchema } from "./json.ts";
import { LIMITS } from "./limits.ts";

const text = v.optional(v.string());

const ChoiceSchema = v.object({ label: v.string(), value: v.string() });
export type Choice = v.InferOutput<typeof ChoiceSchema>;

const FieldSchema = v.object({
  name: v.string(),
  label: v.string(),
  ...v.omit(ParameterSchema, ["description", "default"]).entries,
  /** What the visitor sent on their last try, and why it was refused. */
  value: v.optional(JsonSchema),
  error: text,
});
export type Field = v.InferOutput<typeof FieldSchema>;

const CardSchema = v.object({
  title: v.string(),
  text,
  image: text,
  buttons: v.optional(v.array(v.union([ChoiceSchema, v.object({ label: v.string(), url: v.string() })]))),
});
export type Card = v.InferOutput<typeof CardSchema>;

const AttachmentSchema = v.variant("type", [
  v.object({ type: v.picklist(MEDIA_TYPES), url: v.string(), title: text }),
  v.object({ type: v.literal("form"), title: text, submit: text, fields: v.array(FieldSchema) }),
  v.object({ type: v.literal("cards"), cards: v.array(CardSchema) }),
]);
/** Its strings are plain text. A URL that starts with a slash is on the Worker's origin. */
export type Attachment = v.InferOutput<typeof AttachmentSchema>;

export const MessageSchema = v.object({
  id: v.string(),
  /** Rises through the transcript, with gaps. */
  seq: v.number(),
  at: v.number(),
  role: v.picklist(["visitor", "agent", "operator"]),
  /** Markdown from an agent; plain text from a visitor or an operator. */
  text: v.string(),
  quickReplies: v.optional(v.array(ChoiceSchema)),
  attachment: v.optional(AttachmentSchema),
  /** The value that the composer is asked for. */
  input: v.optional(FieldSchema),
  /** The only Markdown images in the text that may load. */
  images: v.optional(v.array(v.string())),
  sources: v.optional(v.array(v.object({ title: v.string(), url: v.string() }))),
  /** The id of the visitor's message whose turn this belongs to. */
  answers: text,
  /** An operator's name. */
  author: text,
  /** The visitor stopped this reply part-way. */
  stopped: v.optional(v.boolean()),
});
export type Message = v.InferOutput<typeof MessageSchema>;

export const StatusSchema = v.picklist(["open", "human", "closed"]);
export type Status = v.InferOutput<typeof StatusSchema>;

export const ViewSchema = v.object({
  id: v.string(),
  status: StatusSchema,
  node: v.string(),
  variables: JsonObjectSchema,
  flow: v.string(),
  version: v.number(),
  /** Who holds the conversation. */
  operator: text,
  messages: v.array(MessageSchema),
  /** Pass as `after` for the next page. */
  next: v.optional(v.number()),
});
export type View = v.InferOutput<typeof ViewSchema>;

export const InputIdSchema = v.pipe(v.string(), v.nonEmpty(), v.maxLength(LIMITS.idCharacters));

/** A visitor's message has exactly one of these. */
export const answerEntries = {
  text,
  choice: text,
  values: v.optional(JsonObjectSchema),
};

export const eventEntries = {
  name: InputIdSchema,
  data: v.optional(JsonObjectSchema),
};

const operator = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(80));

export const OperatorCommandSchema = v.variant("action", [
  v.strictObject({ action: v.literal("claim"), operator, force: v.optional(v.boolean()) }),
  v.strictObject({ action: v.literal("reply"), operator, id: v.optional(InputIdSchema), text: v.string() }),
  v.strictObject({ action: v.literal("handBack"), operator }),
  v.strictObject({ action: v.literal("close"), operator }),
]);
/** `claim` answers a transfer or takes over; `force` takes it from another operator. */
export type OperatorCommand = v.InferOutput<typeof OperatorCommandSchema>;

export const SummarySchema = v.object({
  id: v.string(),
  flow: v.string(),
  version: v.number(),
  /** Rises with every change, so that a late report never replaces a newer one. */
  seq: v.number(),
  status: StatusSchema,
  node: v.string(),
  channel: v.string(),
  /** The verified user's id. */
  user: v.optional(v.string()),
  startedAt: v.number(),
  updatedAt: v.number(),
  turns: v.number(),
  /** The start of what the visitor last wrote. */
  lastMessage: v.string(),
  /** When a person was asked for. It outlasts a timeout, until an operator hands back or closes. */
  requestedAt: v.optional(v.number()),
  operator: v.optional(v.string()),
});
export type Summary = v.InferOutput<typeof SummarySchema>;
