import type { ToolOf } from "../../../shared/flow/tool.ts";
import { isObject, type Json, own } from "../../../shared/json.ts";
import {
  asText,
  parseTemplate,
  resolveToken,
  type Token,
  valueAt,
  wholeToken,
} from "../../../shared/templates.ts";
import type { ToolCall } from "../../runtime/ports.ts";
import { ToolError } from "../failure.ts";
import { isRawJson } from "./json.ts";
import type { Secrets } from "./secrets.ts";

/** Makes a value's text safe for its place. */
export type Encode = (text: string, token: Token) => string;

/** Fills the templates of one request. Unlike a message's, each of these must have a value. */
export class Values {
  readonly #tool: ToolOf<"http">;
  readonly #call: ToolCall;
  readonly #secrets: Secrets;
  readonly #literals = new Map<string, Json>();

  constructor(tool: ToolOf<"http">, call: ToolCall, secrets: Secrets) {
    this.#tool = tool;
    this.#call = call;
    this.#secrets = secrets;
  }

  /** A template that stands for this value, which may have no name that a template could hold. */
  templateFor(value: Json): string {
    const path = `system.literal.${this.#literals.size}`;
    this.#literals.set(path, value);
    return `{{${path}}}`;
  }

  text(template: string, encode: Encode = (text) => text): string {
    return parseTemplate(template)
      .map((part) =>
        typeof part === "string" ? part : encode(asText(this.#need(part)).toWellFormed(), part),
      )
      .join("");
  }

  /** A whole token keeps its JSON type. */
  json(template: Json): Json {
    if (typeof template === "string") {
      const token = wholeToken(template);
      return token ? this.#need(token) : this.text(template);
    }
    if (Array.isArray(template)) {
      return template.filter((item) => !this.isLeftOut(item)).map((item) => this.json(item));
    }
    if (!isObject(template) || isRawJson(template)) return template;
    return Object.fromEntries(this.kept(template).map(([key, member]) => [key, this.json(member)]));
  }

  kept<T extends Json>(templates: Record<string, T>): [string, T][] {
    return Object.entries(templates).filter(([, template]) => !this.isLeftOut(template));
  }

  /** Whether this is just an optional value that was not given. */
  isLeftOut(template: Json): boolean {
    const token = typeof template === "string" ? wholeToken(template) : undefined;
    if (!token || this.#find(token) !== undefined) return false;
    const [root = "", name = ""] = token.path.split(".");
    return root === "params"
      ? own(this.#tool.parameters, name)?.required === false
      : this.#call.optionalVars.has(root);
  }

  #find(token: Token): Json | undefined {
    if (this.#literals.has(token.path)) return this.#literals.get(token.path);
    const [root, ...rest] = token.path.split(".");
    if (root === "secret") return this.#secrets.read(rest.join("."), token.fallback);
    const { params, vars } = this.#call;
    return resolveToken(token, (path) =>
      root === "params" ? valueAt(params, rest) : valueAt(vars, path.split(".")),
    );
  }

  #need(token: Token): Json {
    const value = this.#find(token);
    if (value !== undefined) return value;
    throw new ToolError("missing_value", `${token.source} has no value, so nothing was sent.`);
  }
}

export function badRequest(problem: string): ToolError {
  return new ToolError("bad_request", `${problem} Nothing was sent.`);
}

/** Splits where the author wrote a separator, never inside a token's fallback. */
export function splitTemplate(template: string, separator: string): string[] {
  const pieces = [""];
  for (const part of parseTemplate(template)) {
    const [first = "", ...rest] = typeof part === "string" ? part.split(separator) : [part.source];
    pieces.push(`${pieces.pop()}${first}`);
    for (const piece of rest) pieces.push(piece);
  }
  return pieces;
}

/** What comes before the first separator, and what follows it if there is one. */
export function cutTemplate(template: string, separator: string): [string, string | undefined] {
  const [head = ""] = splitTemplate(template, separator);
  return [head, head === template ? undefined : template.slice(head.length + separator.length)];
}
