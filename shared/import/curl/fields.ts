import type { Parameter } from "../../flow/variable.ts";
import { isObject, type Json, type JsonObject } from "../../json.ts";
import { compact } from "../compact.ts";
import {
  type Credentials,
  holdsCredential,
  isCredential,
  isCredentialName,
  looksRandom,
  snakeCase,
} from "../credentials.ts";
import { asIdentifier, Names } from "../names.ts";
import { asItems } from "../parameters.ts";
import type { RequestContext } from "../request.ts";

/** `{{name}}`, `${name}`, `$NAME` and `%NAME%`. A lower-case `$filter` or an escape such as `%C3%A9` is none. */
const VARIABLE =
  /\{\{([^{}]*)\}\}|\$\{(\w+)\}|\$([A-Z][A-Z\d_]+)\b|%(?![\dA-F]{2}(?:%|[^A-Z_]))([A-Z][A-Z\d_]{2,})%/g;
/** How API docs mark a part of the path to fill in. */
const PLACEHOLDER = /(?<![{$])\{([\w-]+)\}(?!\})|<([\w-]+)>|(?<=\/):([A-Za-z_]\w*)/g;
/** Digits under such a name are no quantity: they may start with a zero. */
const IDENTIFIER = /(?:^|_)(?:id|zip|postcode|code|phone|number|pin|to|from)$/;
/** A GraphQL document. A model that filled it in could ask for anything that the tool's key allows. */
const GRAPHQL = /^\s*(?:(?:query|mutation|fragment)\b[^{]*)?\{\s*[A-Za-z_.]/;
/** A longer example would crowd the model's prompt. */
const EXAMPLE_CHARACTERS = 200;

export const markPlaceholders = (path: string) => path.replace(PLACEHOLDER, "{{$1$2$3}}");

/** Turns a command's sample values into parameters, and its credentials into secrets. */
export class Fields implements RequestContext {
  readonly parameters = new Map<string, Parameter>();
  readonly credentials: Credentials;
  readonly service: string;
  readonly note: (text: string) => void;
  readonly #names = new Names(asIdentifier);

  constructor(credentials: Credentials, service: string, note: (text: string) => void) {
    this.credentials = credentials;
    this.service = service;
    this.note = note;
  }

  /** A variable named like a credential becomes a secret, and any other a parameter. */
  readonly convert = (text: string) => this.#replaceVariables(text, isCredentialName);

  /** For headers and credentials, which the model must never fill in. */
  readonly convertToSecrets = (text: string) => this.#replaceVariables(text, () => true);

  /** A template of the same shape. In a query or a form, every sample is text and its type is guessed. */
  template(sample: Json, keys: string[], isText: boolean): Json {
    const key = keys.at(-1) ?? "body";
    if (isObject(sample) && Object.keys(sample).length > 0) return this.object(sample, keys, isText);
    if (holdsCredential(key, sample, isOrNamesCredential)) {
      if (Array.isArray(sample)) return sample.map((item) => this.template(item, keys, isText));
      return this.credentials.hide(this.service, key, `${sample as string}`, this.convertToSecrets);
    }
    const name = this.#names.fresh(keys.join("_").replace(/\]|\[\]/g, "") || "body");
    const example = JSON.stringify(sample);
    const isShown = sample !== null && sample !== "" && example.length <= EXAMPLE_CHARACTERS;
    const isPlain = !looksRandom(example) && example.search(VARIABLE) < 0;
    this.parameters.set(
      name,
      compact({
        type: typeOf(sample, key, isText),
        items: Array.isArray(sample) ? itemsOf(sample) : undefined,
        description: isShown && isPlain ? `For example: ${example}` : undefined,
        required: sample === null || sample === "" ? false : undefined,
      }),
    );
    return `{{params.${name}}}`;
  }

  object(sample: JsonObject, keys: string[], isText: boolean): JsonObject {
    const isGraphql = typeof sample.query === "string" && GRAPHQL.test(sample.query);
    if (isGraphql) this.note("The GraphQL query is kept as written. The model fills in its variables.");
    return Object.fromEntries(
      Object.entries(sample).map(([key, member]) => {
        const isFixed =
          isGraphql && (key === "query" || key === "operationName") && typeof member === "string";
        return [
          key,
          isFixed ? withoutCredentials(member, this) : this.template(member, [...keys, key], isText),
        ];
      }),
    );
  }

  #replaceVariables(text: string, isSecret: (name: string) => boolean): string {
    return text.replace(VARIABLE, (_, ...groups: (string | undefined)[]) => {
      const written = groups.slice(0, 4).join("").trim();
      const variable = written.replace(/^(?:secret|params)\./, "");
      if (written.startsWith("secret.") || isSecret(variable))
        return this.credentials.secret(`$${variable}`, variable, "that variable's value");
      const name = this.#names.of(variable, snakeCase(variable));
      this.parameters.set(name, { type: "text" });
      return `{{params.${name}}}`;
    });
  }
}

function isOrNamesCredential(key: string, sample: string): boolean {
  return isCredential(key, sample) || (sample.match(VARIABLE) ?? []).some(isCredentialName);
}

function itemsOf(samples: Json[]): Parameter["items"] {
  const [type, ...others] = new Set(samples.map((sample) => typeOf(sample, "", false)));
  return others.length === 0 ? asItems(type) : undefined;
}

function typeOf(sample: Json, key: string, isText: boolean): Parameter["type"] {
  if (Array.isArray(sample) || (isText && key.endsWith("[]"))) return "list";
  if (isObject(sample)) return "object";
  if (typeof sample === "number") return "number";
  if (typeof sample === "boolean" || (isText && (sample === "true" || sample === "false"))) return "boolean";
  const isQuantity =
    /^-?(?:0|[1-9]\d{0,8})(?:\.\d+)?$/.test(sample ?? "") && !IDENTIFIER.test(snakeCase(key));
  return isText && isQuantity ? "number" : "text";
}

/** Finds `<Password>…<` and `token="…"` in text of no known shape. */
export function withoutCredentials(text: string, { credentials, service }: Fields): string {
  const field = /(?<![\w$-])([\w-]+)((?: [^<>]{0,200})?>|"?\s?[=:]\s?["']?)([^\s<>"'&]+)/g;
  return text.replace(field, (whole, name: string, between: string, value: string) =>
    // In GraphQL, `password: $password` and `$password: String` hold no value.
    isCredential(name, value) && !/^\$[a-z]/.test(value)
      ? name + between + credentials.hide(service, name, value, String)
      : whole,
  );
}
