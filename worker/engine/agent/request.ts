import { LIMITS } from "../../../shared/limits.ts";
import { CONTINUE, type ModelMessage, type ModelRequest, type Passage } from "../model.ts";
import { currentNode, isStage, type Scene } from "../run.ts";
import { lookupIn } from "../scope.ts";
import { cutToBytes, estimateTokens } from "../size.ts";
import type { HistoryEntry, ModelEffect } from "../state.ts";
import { asHeard, voiceNote } from "../voice/prompt.ts";
import { functionsAt, isOpen } from "./functions.ts";
import { selectHistory, windowFloor } from "./history.ts";
import { promptAt } from "./prompt.ts";

const DEFAULT_CONTEXT_TOKENS = 32_000;
/** Enough for a routing call to see the question that the visitor is answering. */
const ROUTE_HISTORY = 4;

/** Nobody but the system may open or close a context block. */
const defused = (text: string) => text.replace(/<(?=\/?context)/gi, "‹");

/** The search that should come before this call, if any. */
export function knowledgeQuery(
  scene: Scene,
  effect: ModelEffect,
): { bases: string[]; query: string } | undefined {
  const { knowledge: bases = [] } = promptAt(scene).settings;
  const { turn, lastMessage: query } = scene.state;
  const isWanted = effect.purpose === "reply" && bases.length > 0 && turn.message !== undefined;
  return isWanted && query !== undefined ? { bases, query } : undefined;
}

function contextBlock(scene: Scene, paths: string[], passages: readonly Passage[]): string {
  const lookup = lookupIn(scene);
  // A model may copy what stands for a missing value into its arguments, where null is passed over.
  const values = paths.map(
    (path) => `${path}: ${cutToBytes(JSON.stringify(lookup(path) ?? null), LIMITS.toolResultForModelBytes)}`,
  );
  const sources = passages.map(({ title, document, text }) => `\nFrom "${title ?? document}":\n${text}`);
  const lines = [...values, ...sources];
  return lines.length > 0 ? `<context>\n${defused(lines.join("\n"))}\n</context>` : "";
}

function cueText({ state }: Scene, { cue }: ModelEffect): string {
  if (cue === "silence") return "[The visitor has been silent. Prompt them again, briefly.]";
  if (state.lastMessage === undefined) return "[The visitor has opened the chat. Write your first message.]";
  if (state.turn.message === undefined) return "[Continue with the current step.]";
  return `[Continue with the current step. The visitor's last message was:]\n${defused(state.lastMessage)}`;
}

function toMessage(entry: HistoryEntry): ModelMessage {
  if (entry.role === "assistant")
    return { role: "assistant", text: entry.text, calls: entry.calls, opaque: entry.opaque };
  return { role: "user", text: entry.role === "cue" ? CONTINUE : defused(entry.text) };
}

/** Some chat templates insist that the speakers take turns. */
function alternating(messages: ModelMessage[]): ModelMessage[] {
  const merged: ModelMessage[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role !== message.role || (last.role === "assistant" && last.calls)) merged.push(message);
    else
      merged[merged.length - 1] = {
        ...message,
        text: [last.text, message.text].filter(Boolean).join("\n\n"),
      };
  }
  return merged;
}

/**
 * Everything that changes from turn to turn goes into the last user message, so that what comes
 * before it stays byte for byte the same. `historyFrom` gives the entries from a position on.
 */
export function buildRequest(
  scene: Scene,
  effect: ModelEffect,
  historyFrom: (at: number) => readonly HistoryEntry[],
  passages: readonly Passage[] = [],
): ModelRequest {
  const { state } = scene;
  const node = currentNode(scene);
  const stage = isStage(node) ? node : undefined;
  const { settings, system, paths, tokens } = promptAt(scene);
  const { model = {} } = settings;

  const opens = stage?.opener !== undefined && stage.firstResponse === undefined && !state.visit.spoke;
  const opener = opens ? `[For your first message: ${stage.opener}]` : "";
  const context = contextBlock(scene, paths, passages);
  const window = {
    keep: stage?.history ?? (effect.purpose === "route" ? ROUTE_HISTORY : true),
    tokens: (model.contextTokens ?? DEFAULT_CONTEXT_TOKENS) - tokens - estimateTokens(context),
  };
  const { earlier, current } = selectHistory(state, asHeard(historyFrom(windowFloor(state, window))), window);

  const turn = current.map(toMessage);
  const index = turn.findLastIndex(({ role }) => role === "user");
  const words = current[index]?.role === "user" && !effect.cue ? turn[index]?.text : cueText(scene, effect);
  const prompt: ModelMessage = {
    role: "user",
    text: [context, effect.input ? "" : voiceNote(state), opener, words].filter(Boolean).join("\n\n"),
  };
  if (index < 0) turn.unshift(prompt);
  else if (effect.cue && current[index]?.role === "user") turn.splice(index + 1, 0, prompt);
  else turn[index] = prompt;

  const before = alternating(earlier.map(toMessage));
  // Gemini refuses a function call that follows no user message.
  if (before[0]?.role === "assistant" && before[0].calls) before.unshift({ role: "user", text: CONTINUE });
  const turnStart = before.at(-1)?.role === turn[0]?.role ? before.length - 1 : before.length;
  const functions = functionsAt(scene).filter((offered) => isOpen(scene, offered));
  return {
    settings: model,
    system,
    messages: alternating([...before, ...turn]),
    turnStart,
    functions: functions.map(({ name, description, parameters }) => ({ name, description, parameters })),
    force: effect.force,
    speaks: functions.find(({ kind }) => kind === "message")?.name,
  };
}
