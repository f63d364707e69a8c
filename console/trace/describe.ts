import {
  ArrowRight,
  Ban,
  CircleAlert,
  CircleDot,
  Flag,
  type LucideIcon,
  MessageSquare,
  Mic,
  Play,
  Sparkles,
  ThumbsDown,
  ThumbsUp,
  Timer,
  Variable,
  Volume2,
  Wrench,
  Zap,
} from "lucide-preact";
import * as v from "valibot";
import { ConditionSchema } from "../../shared/flow/condition.ts";
import type { Json } from "../../shared/json.ts";
import type { TraceEntry } from "../../shared/trace.ts";
import { summarizeCondition } from "../editor/document/summary.ts";
import { unlessEmpty } from "../editor/document/values.ts";
import { formatMs, formatNumber, joinFacts } from "../lib/format.ts";
import type { Tone } from "../ui/display.tsx";

/** One line of a trace. */
export interface Line {
  icon: LucideIcon;
  tone?: Tone;
  text: string;
  /** A second, quieter line. */
  note?: string;
  /** What opening the line shows, by heading. Undefined values are left out. */
  details?: Record<string, unknown>;
}

type EntryOf<T> = Extract<TraceEntry, { type: T }>;

const REASONS: Record<string, string> = {
  choice: "the visitor chose",
  if: "the condition held",
  when: "the model judged",
  tool: "the tool succeeded",
  event: "the event came",
  response: "after one reply",
  timeout: "the wait timed out",
  error: "an error",
  default: "the default edge",
};

/** A condition is traced as its JSON. */
function whyOf({ trigger, why }: EntryOf<"edge">): string | undefined {
  const condition = v.safeParse(v.pipe(v.string(), v.parseJson(), ConditionSchema), why);
  return trigger === "if" && condition.success ? summarizeCondition(condition.output as Json) : why;
}

function describeModel(entry: EntryOf<"model">): Line {
  const { usage, error } = entry;
  return {
    icon: Sparkles,
    tone: error ? "danger" : "info",
    text: error ? `The model failed: ${error.message}` : "Model call",
    note: joinFacts(
      entry.model,
      formatMs(entry.ms),
      entry.firstWordMs !== undefined && `first word ${formatMs(entry.firstWordMs)}`,
      usage && `${formatNumber(usage.input)} tokens in, ${formatNumber(usage.output)} out`,
      usage?.cached ? `${formatNumber(usage.cached)} cached` : false,
      entry.attempts > 1 && `${entry.attempts} attempts`,
      entry.finish !== "stop" && entry.finish,
    ),
    details: {
      Reply: entry.text || undefined,
      Calls: entry.calls.map((call) => `${call.name}(${call.arguments})`).join("\n") || undefined,
      Knowledge: entry.documents?.join("\n") || undefined,
      ...promptParts(entry.prompt),
    },
  };
}

/** The system prompt is prose, which JSON's escapes would make hard to read. */
function promptParts(prompt: EntryOf<"model">["prompt"]) {
  if (typeof prompt !== "object" || prompt === null || Array.isArray(prompt)) return { Prompt: prompt };
  const { system, messages, ...rest } = prompt;
  return { Prompt: system, Messages: messages, "Functions and settings": unlessEmpty(rest) };
}

export function describe(entry: TraceEntry): Line {
  switch (entry.type) {
    case "start":
      return { icon: Play, text: "Started", details: { Variables: unlessEmpty(entry.variables) } };
    case "message":
      return { icon: MessageSquare, text: `Visitor: ${entry.text}`, details: { Values: entry.values } };
    case "event":
      return { icon: Zap, tone: "warning", text: `Event ${entry.name}`, details: { Data: entry.data } };
    case "timer":
      return {
        icon: Timer,
        text: `${entry.timer === "silence" ? "Silence" : "Timeout"} after ${entry.seconds} s`,
      };
    case "enter":
      return { icon: CircleDot, tone: "accent", text: `Entered ${entry.node}` };
    case "edge":
      return {
        icon: ArrowRight,
        tone: "accent",
        text: `${entry.node} → ${entry.to}`,
        note: joinFacts(entry.name, REASONS[entry.trigger] ?? entry.trigger, whyOf(entry)),
      };
    case "set":
      return typeof entry.value === "object" && entry.value !== null
        ? { icon: Variable, tone: "teal", text: `Set ${entry.name}`, details: { Value: entry.value } }
        : { icon: Variable, tone: "teal", text: `${entry.name} = ${JSON.stringify(entry.value)}` };
    case "model":
      return describeModel(entry);
    case "tool":
      return {
        icon: Wrench,
        tone: entry.error ? "danger" : "success",
        text: `${entry.by === "hook" ? "Hook" : "Tool"} ${entry.tool}${entry.error ? " failed" : ""}`,
        note: joinFacts(formatMs(entry.ms), entry.error?.message),
        details: { Parameters: entry.params, Request: entry.request, Result: entry.result },
      };
    case "speech":
      return {
        icon: entry.kind === "stt" ? Mic : Volume2,
        tone: entry.error && "danger",
        text: `${entry.kind === "stt" ? "Speech to text" : "Text to speech"}${entry.error ? " failed" : ""}`,
        note: joinFacts(entry.model, formatMs(entry.ms), entry.error?.message),
        details: { Text: entry.text || undefined },
      };
    case "interrupted":
      return {
        icon: Mic,
        tone: "warning",
        text: "Interrupted",
        note: entry.heard || "before the first word",
      };
    case "refused":
      return { icon: Ban, tone: "warning", text: entry.reason };
    case "error":
      return { icon: CircleAlert, tone: "danger", text: entry.error.message, note: entry.error.code };
    case "status":
      return { icon: Flag, text: `Status: ${entry.status}`, note: entry.operator };
    case "rating":
      return {
        icon: entry.value < 0 ? ThumbsDown : ThumbsUp,
        text: entry.value === 0 ? "Rating withdrawn" : `Rated ${entry.value > 0 ? "helpful" : "unhelpful"}`,
      };
  }
}

/** The time and tokens that a turn's model and tool calls took. */
export function totals(entries: readonly TraceEntry[]): string {
  let [ms, tokens] = [0, 0];
  for (const entry of entries) {
    if (entry.type === "model" || entry.type === "tool") ms += entry.workflow ? 0 : entry.ms;
    if (entry.type === "model" && entry.usage) tokens += entry.usage.input + entry.usage.output;
  }
  return joinFacts(ms > 0 && formatMs(ms), tokens > 0 && `${formatNumber(tokens)} tokens`);
}
