import * as v from "valibot";
import { MEDIA_TYPES, MESSAGE_KINDS, RichMessageSchema } from "../../../shared/flow/message.ts";
import { isObject, type JsonObject, own } from "../../../shared/json.ts";
import type { Program } from "../compile.ts";
import { render } from "../messages/render.ts";
import type { Scene } from "../run.ts";
import type { Task } from "../state.ts";
import type { Offered } from "./functions.ts";

export const SEND_MESSAGE = "send_message";

const string = { type: "string" };
const listOf = (items: JsonObject) => ({ type: "array", items });
const objectOf = (properties: JsonObject, ...required: string[]) => ({
  type: "object",
  properties,
  required,
});

const CARD = objectOf(
  {
    title: string,
    text: string,
    image: { ...string, description: "URL" },
    buttons: listOf(objectOf({ label: string, value: string, url: string }, "label")),
  },
  "title",
);

/**
 * The one function with which the model sends anything but text, cut down to the agent's `media`.
 * Beside exits it also takes text alone, or a small model that has begun a call could only leave.
 */
export function richMessageFunction(
  { flow }: Program,
  media: readonly string[] = MESSAGE_KINDS,
  collect: string[],
  hasExits: boolean,
): Offered[] {
  const saved = media.filter((name) => own(flow.messages, name) !== undefined);
  const files = MEDIA_TYPES.filter((type) => media.includes(type));
  const hasForm = media.includes("form") && collect.length > 0;
  const types = [...files, ...(media.includes("cards") ? ["cards"] : []), ...(hasForm ? ["form"] : [])];
  const attachment = {
    type: { ...string, enum: types },
    ...(files.length > 0 && { url: string, title: string }),
    ...(types.includes("cards") && { cards: listOf(CARD) }),
    ...(hasForm && { fields: listOf({ ...string, enum: collect }) }),
  };
  const properties = {
    ...(media.includes("quickReplies") && { quickReplies: listOf(string) }),
    ...(types.length > 0 && { attachment: objectOf(attachment, "type") }),
    ...(saved.length > 0 && { use: { ...string, enum: saved, description: "A saved message to send" } }),
  };
  const isRich = Object.keys(properties).length > 0;
  if (!isRich && !hasExits) return [];
  const purpose = hasExits
    ? `Reply to the visitor when no other function fits${isRich ? ", with buttons or an attachment if they help" : ""}.`
    : "Reply with buttons or an attachment. For plain text, just write it.";
  const description = isRich ? `${purpose} Use only URLs that you were given.` : purpose;
  const parameters = { type: "object", properties: { text: string, ...properties } };
  return [{ kind: "message", media, name: SEND_MESSAGE, description, parameters }];
}

/** A form alone needs no more than its type. */
const isBare = ({ type, ...content }: JsonObject) => type !== "form" && Object.keys(content).length === 0;

/** Models fill unused fields with null or nothing, and give a button a label alone. */
function tidy(args: JsonObject): unknown {
  return JSON.parse(JSON.stringify(args), (key, value: unknown) => {
    if (value === null || value === "") return undefined;
    if (key === "attachment" && isObject(value) && isBare(value)) return undefined;
    if (!Array.isArray(value)) return value;
    if (key !== "buttons") return value.length > 0 ? value : undefined;
    return value
      .filter(isObject)
      .map(({ label, url, value = label }) => (url ? { label, url } : { label, value }));
  });
}

interface Permissions {
  media: readonly string[];
  collect: string[];
  mayLoad: (url: string) => boolean;
}

/** What the model's call sends, or why it cannot be sent. */
export function readRichMessage(
  scene: Scene,
  args: JsonObject,
  { media, collect, mayLoad }: Permissions,
): Task[] | string {
  const { use, ...rest } = args;
  const parsed = v.safeParse(RichMessageSchema, tidy(rest));
  if (!parsed.success) return v.summarize(parsed.issues);
  const message = parsed.output;
  const { attachment } = message;
  const forbidden = [message.quickReplies && "quickReplies", attachment?.type].find(
    (kind) => kind && !media.includes(kind),
  );
  if (forbidden) return `You may not send ${forbidden}.`;
  if (attachment?.type === "form") {
    attachment.fields ??= collect;
    if (collect.length === 0 || attachment.fields.some((name) => !collect.includes(name))) {
      return "A form may hold only the values that you collect.";
    }
  }

  const draft = render(scene, message, { mayLoad });
  if (attachment && !draft.attachment) return "That URL is not one that you were given.";
  const tasks: Task[] =
    draft.text || draft.quickReplies || draft.attachment ? [{ do: "deliver", draft }] : [];
  if (use) {
    const isSaved =
      typeof use === "string" && media.includes(use) && own(scene.program.flow.messages, use) !== undefined;
    if (!isSaved) return "There is no such saved message.";
    tasks.push({ do: "say", message: { use } });
  }
  return tasks.length > 0 ? tasks : "The message is empty.";
}
