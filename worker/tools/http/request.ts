import { HEADER_NAME, type ToolOf } from "../../../shared/flow/tool.ts";
import { isObject, type JsonObject, stringsIn } from "../../../shared/json.ts";
import { tokensIn } from "../../../shared/templates.ts";
import type { ToolCall } from "../../runtime/ports.ts";
import { buildBody } from "./body.ts";
import { keysInPairs, withoutKeys } from "./fields.ts";
import type { Secrets } from "./secrets.ts";
import { buildUrl, isAssetUrl } from "./url.ts";
import { badRequest, cutTemplate, type Encode, Values } from "./values.ts";

export interface Outgoing {
  method: string;
  url: URL;
  headers: Headers;
  body: string | undefined;
  isAsset: boolean;
}

export function buildRequest(tool: ToolOf<"http">, call: ToolCall, secrets: Secrets): Outgoing {
  const method = tool.method ?? "GET";
  const isAsset = isAssetUrl(tool.url);
  if (isAsset && method !== "GET") throw badRequest("A static file can only be read with GET.");
  if (method === "GET" && tool.body !== undefined) throw badRequest("A GET has no body. Use query, or POST.");

  const values = new Values(tool, call, secrets);
  const headers = buildHeaders(tool.headers ?? {}, values);
  const unplaced = unplacedParams(tool, call.params, values);
  const [forQuery, forBody] = method === "GET" || method === "DELETE" ? [unplaced, {}] : [{}, unplaced];
  const template = tool.body ?? (Object.keys(forBody).length > 0 ? {} : undefined);
  const body =
    template === undefined ? undefined : buildBody(template, headers.get("Content-Type"), forBody, values);
  if (body) headers.set("Content-Type", body.type);

  // Workers send no User-Agent of their own, and some APIs refuse a request without one.
  const defaults = { "Idempotency-Key": call.idempotencyKey, "User-Agent": "Turnpike" };
  for (const [name, value] of Object.entries(defaults)) {
    if (!headers.has(name)) headers.set(name, printable(value));
  }
  const url = buildUrl(tool, { ...forQuery, ...body?.rest }, values);
  return { method, url, headers, body: body?.content, isAsset };
}

export function describeRequest({ method, url, headers, body, isAsset }: Outgoing): JsonObject {
  return {
    method,
    url: isAsset ? url.pathname + url.search : url.href,
    headers: Object.fromEntries(headers),
    ...(body !== undefined && { body }),
  };
}

/**
 * A template for each parameter that the author placed nowhere, so that all values take one path.
 * None may share a name with a key that the author wrote: many servers merge the query and the body.
 */
function unplacedParams(
  { url, query, headers, body }: ToolOf<"http">,
  params: JsonObject,
  values: Values,
): JsonObject {
  const tokens = stringsIn([url, query, headers, body]).flatMap(tokensIn);
  const placed = new Set(tokens.map(({ path }) => path.split(".", 2).join(".")));
  if (placed.has("params")) return {};
  const templates = Object.entries(params)
    .filter(([name, value]) => value !== null && !placed.has(`params.${name}`))
    .map(([name, value]) => [name, values.templateFor(value)]);
  return withoutKeys(Object.fromEntries(templates), [
    ...keysInPairs(cutTemplate(url, "?")[1] ?? ""),
    ...Object.keys({ ...query, ...(isObject(body) && body) }),
  ]);
}

const printable = (text: string) => text.toWellFormed().replace(/[^ -~]+/g, encodeURIComponent);

/** A secret is the author's own, and may be a whole cookie. */
const encodeCookie: Encode = (text, { path }) =>
  path.startsWith("secret.") ? text : encodeURIComponent(text);

function buildHeaders(templates: Record<string, string>, values: Values): Headers {
  const headers = new Headers();
  for (const [name, template] of values.kept(templates)) {
    if (!HEADER_NAME.test(name)) throw badRequest(`${JSON.stringify(name)} is not a header's name.`);
    const lowerName = name.toLowerCase();
    if (lowerName === "host" && tokensIn(template).length > 0) {
      throw badRequest("Write the Host header in full, with no template.");
    }
    headers.set(name, printable(values.text(template, lowerName === "cookie" ? encodeCookie : undefined)));
  }
  // The runtime counts the body that is really sent.
  headers.delete("Content-Length");
  return headers;
}
