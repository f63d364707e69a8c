import type { JsonObject } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Usage } from "../../shared/trace.ts";
import type { Completion, FunctionCall } from "../engine/model.ts";
import { CallText } from "./call-text.ts";
import { ModelError } from "./failure.ts";
import { isJson } from "./json.ts";
import { sealOpaque, type Target } from "./targets.ts";
import { ThinkFilter, type ThinkOutput } from "./think.ts";

export interface DraftCall {
  id: string;
  name: string;
  arguments: string;
  fields: JsonObject;
}

/** Far more than any model makes at once, unless it is stuck in a loop. */
const MOST_CALLS = 128;

const encoder = new TextEncoder();

/** One attempt's reply as it arrives, in terms common to both APIs. */
export class Reply {
  readonly calls: DraftCall[] = [];
  /** What the provider wants back with the calls. */
  readonly fields: JsonObject = {};
  /** Set once the provider has said that the reply is whole. */
  finish: Completion["finish"] | undefined;
  isRefusal = false;
  #usage: Usage | undefined;
  #text = "";
  #unsent = "";
  #bytes = 0;
  #reasoningCharacters = 0;
  readonly #filter: ThinkFilter;
  readonly #output: ThinkOutput;
  readonly #speaks: string | undefined;
  /** The first call to the function that speaks. */
  #spoken: { call: object; text: CallText; isShown?: boolean } | undefined;

  constructor(output: ThinkOutput, speaks?: string) {
    this.#output = output;
    this.#speaks = speaks;
    this.#filter = new ThinkFilter({
      show: (text) => {
        // The model's own text is the first message, and takes the place of its call's.
        if (this.#spoken?.isShown && this.#text === "") output.retract();
        this.#text += text;
        output.show(text);
      },
      retract: () => {
        this.#text = "";
        output.retract();
      },
    });
  }

  get hasText(): boolean {
    return this.#text !== "" || this.#spoken?.isShown === true;
  }

  addText(text: string): void {
    this.#unsent += text;
  }

  /** Sends on the text of one network read as one piece. */
  flush(): void {
    if (!this.#unsent) return;
    const text = this.#unsent;
    this.#unsent = "";
    this.count(text);
    this.#filter.push(text);
  }

  addCall(): DraftCall {
    const call = { id: "", name: "", arguments: "", fields: {} };
    if (this.calls.push(call) > MOST_CALLS) throw tooLarge(`${MOST_CALLS} calls`);
    return call;
  }

  /** Takes note of a piece of a call's arguments, which may be all the words that the reply has. */
  hearCall(call: { name: string }, piece: string): void {
    if (call.name !== this.#speaks) return;
    this.flush();
    const spoken = (this.#spoken ??= { call, text: new CallText() });
    const text = spoken.call === call && this.#text === "" ? spoken.text.push(piece) : "";
    if (text === "") return;
    spoken.isShown = true;
    this.#output.show(text);
  }

  /** Servers leave out counts, or send them as text. */
  setUsage(input: unknown, output: unknown, cached: unknown): void {
    this.#usage = { input: Number(input) || 0, output: Number(output) || 0 };
    if (Number(cached) > 0) this.#usage.cached = Number(cached);
  }

  /** Counts text or a part of a call against the limit. */
  count(text: string): void {
    this.#bytes += encoder.encode(text).length;
    if (this.#bytes > LIMITS.messageBytes) throw tooLarge(`${LIMITS.messageBytes} bytes`);
  }

  /** Whether there is room to keep this much more reasoning, which has an allowance of its own. */
  keepsReasoning(characters: number): boolean {
    this.#reasoningCharacters += characters;
    return this.#reasoningCharacters <= LIMITS.messageBytes;
  }

  /** Throws unless the reply is whole and says or does something. */
  complete(target: Target): Completion {
    if (!this.finish) throw new ModelError("cut_off", "The stream ended before the reply was finished.");
    const finish = this.isRefusal ? "refusal" : this.finish;
    this.flush();
    this.#filter.end(finish === "stop");
    const calls = finish === "refusal" ? [] : this.#finishedCalls(target);
    if (!this.#text && calls.length === 0) throw nothingSaid(finish);
    const opaque = calls.length > 0 ? sealOpaque(target, this.fields) : {};
    return { text: this.#text, calls, finish, ...opaque, ...(this.#usage && { usage: this.#usage }) };
  }

  #finishedCalls(target: Target): FunctionCall[] {
    if (this.finish === "length" && !this.calls.every((call) => isJson(call.arguments))) {
      throw new ModelError("call_cut_off", "The reply reached its length limit inside a function call.");
    }
    const drafts = this.calls.filter((call) => call.name || call.arguments);
    const ids = new Set<string>();
    return drafts.map((call) => {
      if (!call.name) throw new ModelError("bad_reply", "The model called a function with no name.");
      const id = call.id && !ids.has(call.id) ? call.id : newCallId();
      ids.add(id);
      const written = call.arguments.trim() ? call.arguments : "{}";
      return { id, name: call.name, arguments: written, ...sealOpaque(target, call.fields) };
    });
  }
}

/** Nine letters and digits, the one form that Mistral takes. */
function newCallId(): string {
  return `c${crypto.randomUUID().slice(0, 8)}`;
}

function tooLarge(limit: string): ModelError {
  return new ModelError("reply_too_large", `The reply went past ${limit}.`);
}

function nothingSaid(finish: Completion["finish"]): ModelError {
  if (finish === "refusal") return new ModelError("refused", "The provider's filter withheld the reply.");
  const advice = finish === "length" ? " It reached its length limit first: raise model.maxTokens." : "";
  return new ModelError("empty_reply", `The model gave neither text nor a function call.${advice}`);
}
