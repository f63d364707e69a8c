import { isFilled } from "../../../shared/conditions.ts";
import type { Choice, Field } from "../../../shared/conversation.ts";
import { type JsonObject, own } from "../../../shared/json.ts";
import type { Run, Scene } from "../run.ts";
import type { Draft, VisitorMessage } from "../state.ts";
import { readAs, writeAll } from "../variables.ts";
import { escapeMarkdown } from "./markdown.ts";
import { phrase } from "./phrases.ts";
import { cutLabel } from "./render.ts";

export function fieldsFor({ program }: Scene, names: readonly string[]): Field[] {
  return names.flatMap((name) => {
    const variable = program.variables.get(name);
    if (!variable) return [];
    const { label, description, default: _, scope: __, ...rules } = variable;
    return [{ name, label: label ?? description ?? name, ...rules }];
  });
}

function choicesFor(scene: Scene, { type, options }: Field): Choice[] | undefined {
  if (type === "list") return undefined;
  if (type !== "boolean") return options?.map(String).map((value) => ({ label: cutLabel(value), value }));
  return [
    { label: phrase(scene, "yes"), value: "true" },
    { label: phrase(scene, "no"), value: "false" },
  ];
}

/** Adds what an `ask` node's message needs in order to be answered: a form, or a typed composer. */
export function asQuestion(scene: Scene, draft: Draft, collect: readonly string[]): Draft[] {
  const fields = fieldsFor(scene, collect);
  const { attachment } = draft;
  if (attachment?.type === "form") return [{ ...draft, attachment: { ...attachment, fields } }];
  const [input] = fields;
  if (input && fields.length === 1) {
    return [{ ...draft, input, quickReplies: draft.quickReplies ?? choicesFor(scene, input) }];
  }
  const form = { type: "form", fields } as const;
  return attachment ? [draft, { text: "", attachment: form }] : [{ ...draft, attachment: form }];
}

/** Stores a submitted form, all or nothing. If a value is bad, gives the form to send back. */
export function submitForm(run: Run, { form, values = {} }: VisitorMessage): Draft | undefined {
  if (!form) return undefined;
  const valid: JsonObject = {};
  const fields = form.fields.map((field): Field => {
    const value = own(values, field.name) ?? "";
    const isBlank = !isFilled(value);
    if (isBlank && field.required === false) valid[field.name] = null;
    else if (isBlank) return { ...field, value: undefined, error: phrase(run, "required") };
    else {
      const reading = readAs(run, field, value, "visitor");
      if (!reading.ok) return { ...field, value, error: reading.reason };
      valid[field.name] = reading.value;
    }
    return { ...field, value, error: undefined };
  });

  const reasons = fields.flatMap(({ label, error }) =>
    error ? [`- ${escapeMarkdown(`${label}: ${error}`)}`] : [],
  );
  if (reasons.length === 0) return void writeAll(run, valid, "visitor");
  return { text: `${phrase(run, "fixForm")}\n\n${reasons.join("\n")}`, attachment: { ...form, fields } };
}
