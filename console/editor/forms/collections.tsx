import { ArrowUp, Plus, X } from "lucide-preact";
import type { ComponentChildren, ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatPath } from "../../../shared/checks/path.ts";
import type { Json, JsonObject } from "../../../shared/json.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { blank } from "../document/shape.ts";
import {
  freeName,
  listOf,
  moveItem,
  objectOf,
  renameKey,
  unlessEmpty,
  withItem,
  withKey,
} from "../document/values.ts";
import { Control } from "./field.tsx";
import { ProblemsAt } from "./problem-notes.tsx";
import type { Props } from "./props.ts";
import { ReferenceList } from "./reference.tsx";
import { NameInput } from "./scalars.tsx";

interface RowsProps extends Pick<Props, "path" | "label"> {
  /** The words on the button that adds a row. */
  add?: string;
  onAdd: () => void;
  children: ComponentChildren;
}

/** Rows above a button that adds one, and moves the focus into it. */
function Rows({ path, label, add, onAdd, children }: RowsProps) {
  const frame = useRef<HTMLDivElement>(null);
  const added = useRef(false);
  useLayoutEffect(() => {
    const row = added.current ? frame.current?.lastElementChild?.previousElementSibling : undefined;
    row?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    added.current = false;
  });
  return (
    <div class="rows" role="group" aria-label={label} data-path={formatPath(path)} ref={frame}>
      {children}
      <Button
        compact
        variant="quiet"
        icon={Plus}
        aria-label={add ? undefined : `Add to ${label}`}
        onClick={() => {
          added.current = true;
          onAdd();
        }}
      >
        {add ?? "Add"}
      </Button>
    </div>
  );
}

interface ListProps extends Props<"list"> {
  add?: string;
  /** A new item, and the control for each, where the shape's own would be poor. */
  fresh?: Json;
  custom?: ComponentType<Props>;
}

export function ListControl({ add, fresh, custom, ...props }: ListProps) {
  const { shape, path, value, label } = props;
  const { item } = shape;
  const items = listOf(value);
  if (item.kind === "text" && item.refers && items.every((each) => typeof each === "string")) {
    return <ReferenceList {...props} refers={item.refers} />;
  }
  const onChange = (next: Json[]) => props.onChange(shape.optional ? unlessEmpty(next) : next);
  return (
    <Rows path={path} label={label} add={add} onAdd={() => onChange([...items, fresh ?? blank(item)])}>
      {items.map((each, index) => {
        const name = `${label} ${index + 1}`;
        return (
          <div key={index} class="item">
            <div class="item-body">
              <Control
                shape={item}
                custom={custom}
                path={[...path, index]}
                label={name}
                value={each}
                onChange={(next) => onChange(withItem(items, index, next))}
              />
              <ProblemsAt path={[...path, index]} />
            </div>
            <span class="item-tools">
              {items.length > 1 && (
                <IconButton
                  icon={ArrowUp}
                  label={`Move ${name} up`}
                  disabled={index === 0}
                  onClick={() => onChange(moveItem(items, index, index - 1))}
                />
              )}
              <IconButton
                icon={X}
                label={`Remove ${name}`}
                onClick={() => onChange(withItem(items, index, undefined))}
              />
            </span>
          </div>
        );
      })}
    </Rows>
  );
}

interface RecordProps extends Props<"record"> {
  /** What a key is, and some likely ones. */
  keyName?: string;
  suggestions?: readonly string[];
}

export function RecordControl({
  shape,
  path,
  value,
  label,
  keyName = "Name",
  suggestions,
  ...props
}: RecordProps) {
  const record = objectOf(value);
  const keys = Object.keys(record);
  const onChange = (next: JsonObject) => props.onChange(shape.optional ? unlessEmpty(next) : next);
  return (
    <Rows
      path={path}
      label={label}
      onAdd={() => onChange(withKey(record, freeName("", keys), blank(shape.member)))}
    >
      {keys.map((key, index) => {
        const name = `${label} ${index + 1}`;
        return (
          <div key={index} class="item">
            <div class="pair">
              <NameInput
                aria-label={`${name}: ${keyName.toLowerCase()}`}
                placeholder={keyName}
                suggestions={suggestions}
                value={key}
                onChange={(to) => onChange(renameKey(record, key, freeName(to, keys)))}
              />
              <Control
                shape={shape.member}
                path={[...path, key]}
                label={name}
                value={record[key]}
                onChange={(next) => onChange(withKey(record, key, next))}
              />
            </div>
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => onChange(withKey(record, key, undefined))}
            />
          </div>
        );
      })}
    </Rows>
  );
}
