import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import type { Attachment, Field } from "../../shared/conversation.ts";
import type { Props } from "../views/context.ts";
import { FieldView } from "./field.tsx";

interface FormProps extends Props {
  id: string;
  form: Extract<Attachment, { type: "form" }>;
  live: boolean;
}

/** What was typed goes as typed, since the server reads it the way people write. A blank field is left out. */
function valueOf({ name, type, options }: Field, data: FormData) {
  if (type === "boolean") return data.has(name);
  const entries = (data.getAll(name) as string[]).filter((entry) => entry.trim());
  const values = entries.map((entry) => options?.find((option) => `${option}` === entry) ?? entry);
  return type === "list" && options && values.length ? values : values[0];
}

export function Form({ context, id, form: { title, submit, fields }, live }: FormProps) {
  const { words, actions } = context;
  const [errors, setErrors] = useState(() => new Map(fields.map((field) => [field.name, field.error])));

  function onSubmit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    // The browser's own words for an empty or malformed field are in the visitor's language.
    const invalid = [...form.querySelectorAll<HTMLInputElement>(":is(input, select):invalid")];
    setErrors(new Map(invalid.map((input) => [input.name, input.validationMessage])));
    if (invalid[0]) return invalid[0].focus();

    const data = new FormData(form);
    const filled = fields.flatMap((field) => {
      const value = valueOf(field, data);
      return value === undefined ? [] : [{ ...field, value }];
    });
    const text = filled.map(({ label, value }) => `${label}: ${[value].flat().join(", ")}`).join("\n");
    actions.answer(id, text, { values: Object.fromEntries(filled.map(({ name, value }) => [name, value])) });
    context.keepFocus();
  }

  return (
    // Hidden rather than removed, so that a send that is refused loses nothing.
    <form
      class="box form"
      part="form"
      hidden={!live}
      noValidate
      aria-label={title ?? words.form}
      onSubmit={onSubmit}
    >
      {title && <strong dir="auto">{title}</strong>}
      {fields.map((field) => (
        <FieldView
          context={context}
          id={`${id}-${field.name}`}
          field={field}
          error={errors.get(field.name)}
          onInput={() => errors.get(field.name) && setErrors(new Map(errors).set(field.name, undefined))}
        />
      ))}
      <button class="submit">{submit ?? words.submit}</button>
    </form>
  );
}
