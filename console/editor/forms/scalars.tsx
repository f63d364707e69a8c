import type { InputHTMLAttributes } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ControlProps, Segmented } from "../../ui/field.tsx";
import { textOf } from "../document/values.ts";
import type { Props } from "./props.ts";

interface SelectProps extends ControlProps {
  value: string;
  options: readonly (readonly [value: string, label: string])[];
  /** The label of the empty value, if it may be chosen. */
  none?: string;
  onChange: (value: string) => void;
}

/** A value that is not among the options is shown all the same. */
export function Select({ value, options, none, onChange, ...aria }: SelectProps) {
  const isStray = value !== "" && !options.some(([option]) => option === value);
  return (
    <select
      {...aria}
      value={value}
      onChange={({ currentTarget }) => {
        const chosen = currentTarget.value;
        // The new value comes back as a prop, unless the choice was a command.
        currentTarget.value = value;
        onChange(chosen);
      }}
    >
      {(none !== undefined || value === "") && (
        <option value="" disabled={none === undefined}>
          {none ?? "Choose…"}
        </option>
      )}
      {isStray && <option value={value}>{value}</option>}
      {options.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
}

export const asOptions = (names: readonly string[]) => names.map((name) => [name, name] as const);

interface InputProps extends ControlProps, Pick<InputHTMLAttributes, "placeholder" | "autofocus" | "class"> {
  value: string;
  suggestions?: readonly string[];
  onChange: (value: string) => void;
  onBlur?: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

export function Input({ suggestions = [], onChange, ...rest }: InputProps) {
  const list = useId();
  return (
    <>
      <input
        {...rest}
        list={suggestions[0] && list}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {suggestions[0] && (
        <datalist id={list}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** For names: a change counts once the box is left, or on Enter. Escape takes it back. */
export function NameInput({ value, onChange, ...rest }: InputProps) {
  const [typed, show] = useState<string>();
  // A rename may remove the box, which then blurs before any new state could reach its handler.
  const pending = useRef<string>(undefined);
  const setTyped = (text: string | undefined) => show((pending.current = text));
  function commit() {
    const name = pending.current?.trim();
    setTyped(undefined);
    if (name !== undefined && name !== value) onChange(name);
  }
  return (
    <Input
      {...rest}
      data-own-undo={typed === undefined ? undefined : ""}
      value={typed ?? value}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={({ key, isComposing }) => {
        if (key === "Enter" && !isComposing) commit();
        if (key === "Escape") setTyped(undefined);
      }}
    />
  );
}

export function NumberControl({ shape, value, onChange, aria }: Props<"number">) {
  // What is typed on the way to a number, such as "1." or "-", must stay in the box.
  const [typed, setTyped] = useState<string>();
  useLayoutEffect(() => setTyped((text) => (Number(text) === value ? text : undefined)), [value]);
  return (
    <input
      {...aria}
      type="text"
      inputMode="decimal"
      class="number"
      aria-invalid={aria["aria-invalid"] || Number.isNaN(Number(typed ?? 0))}
      value={typed ?? (typeof value === "number" ? String(value) : "")}
      onBlur={() => setTyped(undefined)}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        if (text.trim() !== "" && Number.isFinite(Number(text))) onChange(Number(text));
        else if (text === "" && shape.optional) onChange(undefined);
      }}
    />
  );
}

const ANSWERS = [
  [undefined, "Default"],
  [true, "Yes"],
  [false, "No"],
] as const;

export function BooleanControl({ shape, value, onChange, label }: Props<"boolean">) {
  return (
    <Segmented
      label={label}
      options={ANSWERS.slice(shape.optional ? 0 : 1)}
      value={value}
      onChange={onChange}
    />
  );
}

export function ChoiceControl({ shape, value, onChange, aria }: Props<"choice">) {
  return (
    <Select
      {...aria}
      value={textOf(value)}
      options={asOptions(shape.options)}
      none={shape.optional ? "Not set" : undefined}
      onChange={(chosen) => onChange(chosen || undefined)}
    />
  );
}
