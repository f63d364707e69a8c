import { METHODS, type ToolOf } from "../flow/tool.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { compact } from "./compact.ts";
import { isCredentialName } from "./credentials.ts";
import type { Draft } from "./draft.ts";
import { ImportError } from "./error.ts";
import {
  type Address,
  groupPairs,
  importHeaders,
  importUrl,
  importValue,
  readAddress,
  type RequestContext,
  serviceOf,
  timeoutOf,
} from "./request.ts";
import type { Source } from "./source.ts";

/** Never resolves, so a tool that still has it calls nobody. */
const PLACEHOLDER_URL = "https://example.invalid";

/** A request as another product describes it, in its own template syntax. */
export interface ForeignRequest {
  url: string;
  headers: [string, string][];
  query?: [string, string][];
  /** For a GET, more of the query. */
  body: Json | undefined;
  seconds?: number;
  convert: (text: string) => string;
}

/** `source` is the tool's settings, with `method` among them. */
export function importRequest(draft: Draft, source: Source, request: ForeignRequest): ToolOf<"http"> {
  const note = (text: string) => draft.note(source, text);
  const address = addressOf(request.url, note);
  const { credentials } = draft;
  const context: RequestContext = {
    credentials,
    service: serviceOf(address),
    convert: request.convert,
    note,
  };
  const written = source.at("method").peek;
  const known = METHODS.find((each) => typeof written === "string" && each === written.toUpperCase());
  if (known) source.at("method").take();
  const method = known ?? "POST";

  const template = (key: string, value: Json): Json => {
    if (Array.isArray(value)) return value.map((item) => template(key, item));
    if (isObject(value)) return members(value);
    const isText = typeof value === "string" || (typeof value === "number" && isCredentialName(key));
    return isText ? importValue(key, String(value), context) : value;
  };
  const members = (object: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(object).map(([key, member]) => [key, template(key, member)]));

  const query = groupPairs([...address.query, ...(request.query ?? [])]);
  const tool = compact<ToolOf<"http">>({
    type: "http",
    method,
    url: importUrl(address, context),
    query: members({ ...query, ...(method === "GET" && isObject(request.body) && request.body) }),
    headers: importHeaders(request.headers, address.login, context),
    timeoutSeconds: timeoutOf(request.seconds, note),
  });
  return method === "GET" || request.body === undefined
    ? tool
    : { ...tool, body: template("", request.body) };
}

function addressOf(url: string, note: (text: string) => void): Address {
  try {
    return readAddress(url);
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    note(`${error.message} Until then, the tool has ${PLACEHOLDER_URL} and fails.`);
    return readAddress(PLACEHOLDER_URL + url.replace(/^(?:[a-z]+:\/\/)?[^/?#]*/i, ""));
  }
}

export function textPairs(source: Source): [string, string][] {
  return source.entries().flatMap(([name, member]) => {
    const value = member.text() ?? member.number();
    return value === undefined ? [] : [[name, String(value)]];
  });
}
