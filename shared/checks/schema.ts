import * as v from "valibot";
import { isObject, type JsonObject, own, SPECIAL_KEYS } from "../json.ts";
import type { ErrorCode } from "./codes.ts";
import type { Path } from "./path.ts";
import { either, quote, type Report } from "./report.ts";

type Entries = Record<string, Schema>;

/** The parts of valibot's schemas that this walk reads. */
interface Schema extends v.GenericSchema {
  pipe?: { kind: string; description?: string }[];
  wrapped?: Schema;
  getter?: (input: unknown) => Schema;
  entries?: Entries;
  item?: Schema;
  key?: Schema | string;
  value?: Schema;
  options?: Schema[];
  literal?: unknown;
}

const KINDS: Record<string, string> = {
  string: "text in quotes",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  null: "null",
};

const kindOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
const kindFor = ({ type, entries }: Schema) =>
  entries || type === "record" || type === "variant" ? "object" : type;
const actionsOf = (schema: Schema): NonNullable<Schema["pipe"]> =>
  (schema.pipe ?? []).flatMap((step) => (step.kind === "schema" ? actionsOf(step as Schema) : step));
const isOptional = (schema: Schema) => v.is(schema, undefined) && schema.type !== "any";

function wrongKind(kinds: string[], value: unknown): string {
  const wanted = either([...new Set(kinds)].map((kind) => KINDS[kind] ?? kind));
  const found = typeof value === "boolean" ? value : (KINDS[kindOf(value)] ?? "nothing");
  return `Write ${wanted} here, not ${found}.`;
}

function describe(issue: v.GenericIssue): string {
  const bound = String(issue.requirement);
  const isText = typeof issue.input === "string";
  const advice: Record<string, string> = {
    non_empty: "This is empty. Fill it in.",
    min_length: isText ? `Write at least ${bound} characters.` : `List at least ${bound}.`,
    max_length: isText ? `Shorten this to ${bound} characters.` : `List at most ${bound}.`,
    min_value: `Use a number of at least ${bound}.`,
    max_value: `Use a number of at most ${bound}.`,
    gt_value: `Use a number above ${bound}.`,
    integer: "Use a whole number.",
  };
  return advice[issue.type] ?? (issue.type in KINDS ? wrongKind([issue.type], issue.input) : issue.message);
}

/** How well an object fits one option of a union. */
function fit({ entries }: Schema, value: JsonObject, report: Report): number {
  if (!entries) return 0;
  const keys = Object.keys(value);
  const known = keys.filter((key) => Object.hasOwn(entries, key)).length;
  return known || (keys[0] && report.nearest(keys[0], Object.keys(entries)) ? 0.5 : 0);
}

/**
 * Reports everything that a schema refuses, and gives the paths. valibot alone names one unknown key an
 * object, blames a whole union and takes a list for an object; so it judges the leaves, and this the rest.
 */
export function checkSchema(root: v.GenericSchema, document: unknown, report: Report): Path[] {
  const faults: Path[] = [];
  function fault(code: ErrorCode, path: Path, message: string) {
    faults.push(path);
    report.error(code, path, message);
  }

  function leaf(schema: Schema, value: unknown, path: Path, ownOnly = false) {
    for (const issue of v.safeParse(schema, value, { abortPipeEarly: true }).issues ?? []) {
      const keys = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
      if (ownOnly && issue.path) continue;
      fault(issue.kind === "schema" ? "wrong_type" : "invalid_value", [...path, ...keys], describe(issue));
    }
  }

  function oneOf(names: string[], value: unknown, path: Path) {
    const advice = `Use ${either(names.map(quote))}.`;
    if (value === undefined) fault("missing_key", path, `Add ${quote(String(path.at(-1)))}. ${advice}`);
    else if (typeof value !== "string") fault("invalid_value", path, advice);
    else
      fault(
        "invalid_value",
        path,
        `${quote(value)} is not allowed here. ${report.suggest(value, names, advice)}`,
      );
  }

  function object(entries: Entries, value: JsonObject, path: Path, isStrict: boolean) {
    const absent = () => Object.keys(entries).filter((key) => value[key] === undefined);
    const meant = new Set<string | undefined>();
    for (const [key, member] of Object.entries(value)) {
      const schema = own(entries, key);
      if (schema && member !== undefined) walk(schema, member, [...path, key]);
      if (schema || !isStrict) continue;
      const nearest = report.nearest(key, absent());
      meant.add(nearest);
      const advice = nearest
        ? `Did you mean ${quote(nearest)}?`
        : `Remove it, or use ${either(Object.keys(entries))}.`;
      fault("unknown_key", [...path, key], `${quote(key)} is not a key here. ${advice}`);
    }
    for (const [key, schema] of Object.entries(entries)) {
      if (value[key] !== undefined || schema.type === "optional" || meant.has(key) || isOptional(schema))
        continue;
      const help = actionsOf(schema).findLast((action) => action.description)?.description ?? "";
      fault("missing_key", [...path, key], `Add ${quote(key)}. ${help}`.trim());
    }
  }

  function record(keys: Schema, members: Schema, value: JsonObject, path: Path) {
    for (const [key, member] of Object.entries(value)) {
      const [issue] = v.safeParse(keys, key).issues ?? [];
      if (SPECIAL_KEYS.includes(key))
        fault("reserved_name", [...path, key], `${quote(key)} is reserved. Rename it.`);
      else if (issue) fault("invalid_name", [...path, key], `Rename this. ${describe(issue)}`);
      walk(members, member, [...path, key]);
    }
  }

  function variant(key: string, options: Schema[], value: JsonObject, path: Path) {
    const tags = options.map((option) => option.entries?.[key]?.literal);
    const option = options[tags.indexOf(value[key])];
    if (option) walk(option, value, path);
    else oneOf(tags.map(String), value[key], [...path, key]);
  }

  function union(options: Schema[], value: unknown, path: Path) {
    const candidates = options.filter((option) => kindFor(option) === kindOf(value));
    const scores = candidates.map((option) =>
      isObject(value) && candidates[1] ? fit(option, value, report) : 0,
    );
    const best = candidates[scores.indexOf(Math.max(...scores))];
    if (best) walk(best, value, path);
    else fault("wrong_type", path, wrongKind(options.map(kindFor), value));
  }

  function walk(schema: Schema, value: unknown, path: Path): void {
    const { type, wrapped, getter, entries, item, key, options = [] } = schema;
    if (type === "optional" && wrapped) return walk(wrapped, value, path);
    if (getter) return walk(getter(value), value, path);
    // JSON.parse reads 1e999 as Infinity, which would be stored as null.
    if (typeof value === "number" && !Number.isFinite(value))
      return fault("invalid_value", path, "Use a smaller number.");
    if (type === "picklist") return v.is(schema, value) ? undefined : oneOf(options.map(String), value, path);

    const kind = kindFor(schema);
    if (type === "union" && options.every((option) => kindFor(option) in KINDS)) union(options, value, path);
    else if (kind === "object" && isObject(value)) {
      if (entries) object(entries, value, path, type === "strict_object");
      else if (typeof key === "string") variant(key, options, value, path);
      else if (key && schema.value) record(key, schema.value, value, path);
    } else if (item && Array.isArray(value)) {
      for (const [index, each] of value.entries()) walk(item, each, [...path, index]);
    } else if (kind === "object" || item) return fault("wrong_type", path, wrongKind([kind], value));
    else return leaf(schema, value, path);

    if (actionsOf(schema).some((action) => action.kind === "validation")) leaf(schema, value, path, true);
  }

  walk(root, document, []);
  return faults;
}
