import type { AuthoredMessage, Text } from "../../shared/flow/message.ts";
import type { SpeechModel } from "../../shared/flow/voice.ts";
import { own } from "../../shared/json.ts";
import { localize } from "../../shared/language.ts";
import { derive, type Node, type Program } from "../engine/compile.ts";
import { expandMarkdown } from "../engine/messages/markdown.ts";
import { modelsFor, type Spot, voiceAt } from "../engine/voice/settings.ts";
import { sentencesIn, spokenText } from "./text.ts";

/** Stands for a template's value. A capital, so that it may begin a sentence. */
const UNKNOWN = "Ꞥ";

/** A sentence that is known before any conversation, and the voices that may speak it, in fallback order. */
export interface Line {
  text: string;
  models: SpeechModel[];
}

function textOf(program: Program, message: AuthoredMessage | undefined): Text | undefined {
  if (typeof message !== "object") return message;
  if ("use" in message) return textOf(program, own(program.flow.messages, message.use));
  return "tool" in message ? undefined : message.text;
}

function textsOn(program: Program, node: Node): Text[] {
  const fields: Partial<Record<"message" | "retryMessage" | "firstResponse", AuthoredMessage>> & {
    id: string;
  } = node;
  const messages = [
    fields.message,
    fields.firstResponse,
    fields.retryMessage,
    ...node.exits.map(({ say }) => say),
  ];
  return messages.map((message) => textOf(program, message)).filter((text) => text !== undefined);
}

/** The sentences that hold no template, or only ones that may fall back. */
function fixedSentences(markdown: string): string[] {
  const versions = new Set([UNKNOWN, undefined].map((value) => expandMarkdown(markdown, () => value)));
  return [...versions]
    .flatMap((version) => sentencesIn(spokenText(version)))
    .map(({ text }) => text)
    .filter((text) => !text.includes(UNKNOWN) && !text.includes("{{"));
}

/** The nodes within some edges of a spot, nearest first, once for each voice that can reach them. */
function* nodesFrom(program: Program, start: Spot, depth: number): Generator<[Node, SpeechModel[]]> {
  const seen = new Set<string>();
  const queue = [{ ...start, left: depth }];
  for (const { left, ...from } of queue) {
    const node = program.nodes.get(from.node);
    if (!node) continue;
    const agent = node.type === "agent" ? node.id : from.agent;
    const { tts = [] } = voiceAt(program, { node: agent ?? "", agent });
    const voice = JSON.stringify(tts);
    const isNewVoice = !seen.has(voice);
    if (seen.has(voice + node.id)) continue;
    seen.add(voice).add(voice + node.id);
    yield [node, tts];
    if (left === 0) continue;
    for (const { to } of isNewVoice ? [...node.exits, ...program.jumps] : node.exits) {
      queue.push({ node: to, agent, left: left - 1 });
    }
  }
}

/** Without `language`, the lines for every language that a text or a voice names. */
function* linesFrom(program: Program, start: Spot, depth: number, language?: string): Generator<Line> {
  const fallback = program.flow.language ?? "en";
  for (const [node, tts] of nodesFrom(program, start, depth)) {
    for (const written of tts.length > 0 ? textsOn(program, node) : []) {
      const named = [
        ...Object.keys(typeof written === "string" ? {} : written),
        ...tts.flatMap((model) => model.language ?? []),
      ];
      // The empty tag stands for every other language.
      for (const wanted of language === undefined ? new Set([fallback, ...named, ""]) : [language]) {
        const languages = [wanted, fallback];
        const markdown = localize(written, languages);
        const models = modelsFor(tts, languages);
        for (const text of derive(program, `sentences of ${markdown}`, () => fixedSentences(markdown)))
          yield { text, models };
      }
    }
  }
}

/** Every line of a flow, with repeats. */
export function scriptOf(program: Program): Iterable<Line> {
  return linesFrom(program, { node: program.flow.start }, Infinity);
}

export function isScripted(program: Program, sentence: string): boolean {
  const all = derive(
    program,
    "scripted sentences",
    () => new Set(Array.from(scriptOf(program), ({ text }) => text)),
  );
  return all.has(sentence);
}

const EDGES_AHEAD = 3;
const LINES_AHEAD = 32;

/** The lines that a conversation is likely to need next. */
export function linesAhead(program: Program, spot: Spot, language: string): Line[] {
  const lines: Line[] = [];
  for (const line of linesFrom(program, spot, EDGES_AHEAD, language)) {
    if (lines.push(line) === LINES_AHEAD) break;
  }
  return lines;
}

/** What a clip is kept by. */
export function clipKey({ provider, model, voice, language, format }: SpeechModel, text: string): string {
  return JSON.stringify([text, provider, model, voice, language, format]);
}
