import { LIMITS } from "../../shared/limits.ts";
import { isJson } from "./json.ts";

const OPENING = /^\s*\{\s*"text"\s*:\s*"/;
/** Past any opening that a model writes. */
const OPENING_CHARACTERS = 64;
/** Whole characters of a JSON string. The first half of a pair waits for its second. */
const CHARACTERS = /^(?:[^"\\]|\\[^u]|\\u(?!d[89ab])[\da-f]{4}|\\ud[89ab][\da-f]{2}\\u[\da-f]{4})*/i;
const LONGEST_ESCAPE = String.raw`\ud83c\udf3f`.length;

/**
 * Reads the leading `text` argument of a function call while the call is still being written.
 * Parsers of partial JSON start again with each piece, which costs the square of a reply's length.
 */
export class CallText {
  #state: "before" | "inside" | "after" = "before";
  #held = "";
  #characters = 0;

  /** Gives the text that this piece of the arguments adds. */
  push(piece: string): string {
    if ((this.#characters += piece.length) > LIMITS.messageBytes) this.#state = "after";
    if (this.#state === "after") return "";
    this.#held += piece;
    if (this.#state === "before") {
      const opening = OPENING.exec(this.#held)?.[0];
      if (!opening) return this.#held.length > OPENING_CHARACTERS ? this.#end() : "";
      this.#held = this.#held.slice(opening.length);
      this.#state = "inside";
    }
    const written = CHARACTERS.exec(this.#held)?.[0] ?? "";
    this.#held = this.#held.slice(written.length);
    const quoted = `"${written}"`;
    if (!isJson(quoted)) return this.#end();
    if (this.#held.startsWith('"') || this.#held.length > LONGEST_ESCAPE) this.#end();
    return JSON.parse(quoted) as string;
  }

  #end(): "" {
    this.#state = "after";
    return "";
  }
}
