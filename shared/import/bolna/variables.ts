import type { Text } from "../../flow/message.ts";
import { isObject, own } from "../../json.ts";
import { holdsCredential, isCredentialName } from "../credentials.ts";
import type { Draft } from "../draft.ts";
import { readType } from "../parameters.ts";
import type { Source } from "../source.ts";

const BUILT_IN: Record<string, string> = {
  _node_turns: "system.node_turns",
  _total_turns: "system.total_turns",
  _silence_repeats: "system.silence_repeats",
  _last_event: "system.last_event",
  detected_language: "system.language",
  current_date: "system.date",
  current_time: "system.time",
  current_hour: "system.hour",
  current_minute: "system.minute",
  current_weekday: "system.weekday",
  call_sid: "system.conversation_id",
  execution_id: "system.conversation_id",
};
const NOT_PROVIDED = /^(?:current_(?:day|month|year)|(?:from|to)_number|timezone|agent_id)$/;

/** The flow's path for one of Bolna's. What a call was started with and what it collects share one space. */
export function pathOf(draft: Draft, written: string): string {
  const [name = "", ...keys] = written.replace(/^recipient_data\./, "").split(".");
  const builtIn = own(BUILT_IN, name);
  if (builtIn) return builtIn;
  if (NOT_PROVIDED.test(name)) {
    draft.notes.add(`Bolna sets ${name} by itself. Here, pass it in variables when a conversation starts.`);
  }
  const root = draft.variables.use(name);
  if (keys.length > 0) draft.variables.suggest(root, "object", "fixed");
  return [root, ...keys].join(".");
}

/** Bolna writes `{name}`, and puts nothing for a missing value. Doubled braces around a name are read alike. */
function convertText(draft: Draft, text: string, fallback = ""): string {
  return text.replace(
    /\{\{ *([A-Za-z_][\w.-]*) *(?:\|[^{}]*)?\}\}|\{([A-Za-z_]\w*)\}/g,
    (_, doubled: string | undefined, single: string) => {
      const path = pathOf(draft, doubled ?? single);
      if (path === "system.weekday") draft.notes.add("In text, the weekday is now a number: 1 is Monday.");
      return `{{${path}${path.startsWith("system.") ? "" : fallback}}}`;
    },
  );
}

export function readPrompt(draft: Draft, source: Source): string | undefined {
  const text = source.text();
  return text && convertText(draft, text);
}

/** Text, or text for each language. English goes first, being the fallback in Bolna. */
export function readMessage(draft: Draft, source: Source): Text | undefined {
  const convert = (text: string | undefined) => text && convertText(draft, text, "|");
  if (!isObject(source.peek)) return convert(source.text());
  const texts = source.entries().flatMap(([language, member]) => {
    const text = convert(member.text());
    return text === undefined ? [] : [[language, text] as const];
  });
  texts.sort(([a], [b]) => Number(b === "en") - Number(a === "en"));
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

/** Reads `variable_types`, and takes `context_data` as defaults. */
export function declareVariables(draft: Draft, graph: Source): void {
  for (const [name, member] of graph.at("variable_types").entries()) {
    const type = readType(member);
    if (type) draft.variables.suggest(pathOf(draft, name), type, "fixed");
  }
  const context = graph.at("context_data");
  for (const [name, member] of [...context.entries(), ...context.at("recipient_data").entries()]) {
    if (["recipient_data", "timezone"].includes(name) || own(BUILT_IN, name)) continue;
    if (isCredentialName(name) || holdsCredential(name, member.peek ?? null)) continue;
    const value = member.take();
    if (value === undefined) continue;
    const path = draft.variables.use(name, { default: value });
    if (typeof value === "object")
      draft.variables.suggest(path, Array.isArray(value) ? "list" : "object", "declaration");
    else if (typeof value !== "string")
      draft.variables.suggest(path, typeof value === "number" ? "number" : "boolean", "default");
  }
}
