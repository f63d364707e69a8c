import { isObject, type Json } from "../json.ts";
import { wholeToken } from "../templates.ts";
import { asIdentifier, Names } from "./names.ts";

const CREDENTIAL_WORD =
  /(?:^|_)(?:auth|authorization|authentication|bearer|cookie|credentials?|jwt|pass|passcode|passphrase|passwd|pwd|session|sessionid|sig|signature|csrf|xsrf|appid)$|(?:token|secret|password)(?:$|_(?:key|id|value))|(?:api|access|app|application|auth|client|consumer|developer|functions|license|master|private|service|subscription|user)_?key|^(?:x_(?:\w+_)?)?key$/;
const NOT_CREDENTIAL = /idempotency|(?:page|next|continuation|sync)_?token/;
/** A JWT, and the prefixes that well-known services give their keys. */
const CREDENTIAL_SHAPE =
  /^(?:(?:Bearer|Basic) \S{8,}$|eyJ[\w-]+\.[\w-]+\.|[sr]k[-_][\w-]{12}|xox[a-z]-|gh[pousr]_|github_pat_|glpat-|shpat_|whsec_|AKIA[A-Z\d]{16}|AIza[\w-]{30}|SG\.[\w-]{16})/;

/** `apiKey`, `X-Api-Key` and `user[api_key]` all end in `api_key`. */
export function snakeCase(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();
  return (words.match(/[a-z\d]+/g) ?? []).join("_");
}

export function isCredentialName(name: string): boolean {
  const words = snakeCase(name).slice(-100);
  return CREDENTIAL_WORD.test(words) && !NOT_CREDENTIAL.test(words);
}

export function isCredential(name: string, value: string): boolean {
  return value !== "" && (isCredentialName(name) || CREDENTIAL_SHAPE.test(value));
}

/** Whether a value holds one at any depth. */
export function holdsCredential(name: string, value: Json, test = isCredential): boolean {
  if (Array.isArray(value)) return value.some((item) => holdsCredential(name, item, test));
  if (isObject(value)) return Object.entries(value).some((entry) => holdsCredential(...entry, test));
  return value !== null && typeof value !== "boolean" && test(name, String(value));
}

/** A long run of letters and digits, which could be a key under any name. */
export function looksRandom(text: string): boolean {
  return (text.match(/[\w+=-]{20,}/g) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

/** Replaces credentials by `{{secret.NAME}}`, and notes which secrets to set. */
export class Credentials {
  readonly #names = new Names((text) => asIdentifier(snakeCase(text)).toUpperCase());
  readonly #notes: Set<string>;

  constructor(notes: Set<string>) {
    this.#notes = notes;
  }

  /** One value gets one secret, wherever it stands. `what` tells the author what to put in it. */
  secret(value: string, wanted: string, what: string): string {
    const name = this.#names.of(value, wanted);
    this.#notes.add(`Set the secret SECRET_${name} to ${what}.`);
    return `{{secret.${name}}}`;
  }

  /**
   * Hides a field's value, but for a scheme such as `Bearer`. `convert` rewrites the source's own
   * templates; a value that is just one of those holds no credential itself, and stays.
   */
  hide(service: string, field: string, value: string, convert: (text: string) => string): string {
    const [, scheme = "", rest = value] =
      /^((?:Bearer|Basic|Token|Bot|Api-?Key|Key) +)(\S.*)$/is.exec(value) ?? [];
    const converted = convert(rest);
    if (wholeToken(converted)) return scheme + converted;
    const wanted = `${service}_${/^authorization$/i.test(field) ? "token" : field.replace(/^x-/i, "")}`;
    const after = scheme && `, without "${scheme.trim()}"`;
    return scheme + this.secret(rest, wanted, `the value of ${field}${after}`);
  }
}
