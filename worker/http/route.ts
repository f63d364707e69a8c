import * as v from "valibot";
import type { Role } from "../../shared/api/common.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Env } from "../env.ts";
import { decodeText, parseJson, readBytes } from "./body.ts";
import { ApiError, json } from "./errors.ts";

type ParamNames<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

type Schema = v.GenericSchema | undefined;
type Output<S, Otherwise> = S extends v.GenericSchema ? v.InferOutput<S> : Otherwise;

/** What the router and the OpenAPI document know of a route. */
export interface RouteInfo {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With parameters as `:name`. */
  path: string;
  /** The roles that may call it. The admin always may. */
  access: "public" | readonly Role[];
  summary: string;
  description?: string;
  /** Checks on path parameters, which stay strings. */
  params?: Partial<Record<string, v.GenericSchema<string>>>;
  /** An object schema, whose members arrive as strings. */
  query?: Schema;
  /** The request headers that it heeds, with what each does. */
  headers?: Record<string, string>;
  /** A JSON body. */
  body?: Schema;
  /** In place of `body`: the handler gets `bytes`. The schema is for OpenAPI alone. */
  raw?: { type: string; schema?: v.GenericSchema };
  /** `LIMITS.bodyBytes` by default. */
  maxBytes?: number;
  /** Types the handler's result, and describes it in OpenAPI. */
  response?: Schema;
  /** The media types of a response that is not JSON. */
  produces?: readonly string[];
  /** On success: 200 by default, or 204 when the handler returns nothing, and 101 for a WebSocket. Any after the first are for OpenAPI. */
  status?: number | readonly number[];
}

export interface Call {
  request: Request;
  env: Env;
  ctx: ExecutionContext;
  /** Unset only on a public route. */
  role: Role | undefined;
}

export interface Route extends RouteInfo {
  run(call: Call, encodedParams: Record<string, string>): Promise<Response>;
}

interface Declaration<Path extends string, Query, Body, Result> {
  path: Path;
  params?: Partial<Record<ParamNames<Path>, v.GenericSchema<string>>>;
  query?: Query;
  body?: Body;
  response?: Result;
  /** Returns the JSON to send, or a Response, which goes out untouched. */
  handle(
    input: Call & {
      params: Record<ParamNames<Path>, string>;
      query: Output<Query, undefined>;
      body: Output<Body, undefined>;
      /** Empty unless the route has `body` or `raw`. */
      bytes: Uint8Array;
    },
  ): Promise<Output<Result, void> | Response> | Output<Result, void> | Response;
}

/** Declares a route once, for its token check, validation, errors and OpenAPI. */
export function route<
  const Path extends string,
  Query extends Schema = undefined,
  Body extends Schema = undefined,
  Result extends Schema = undefined,
>(
  declaration: Omit<RouteInfo, "path" | "params" | "query" | "body" | "response"> &
    Declaration<Path, Query, Body, Result>,
): Route {
  const info: RouteInfo = declaration;
  return {
    ...info,
    async run(call, encodedParams) {
      const params = readParams(info, encodedParams);
      if (info.status === 101 && call.request.headers.get("Upgrade")?.toLowerCase() !== "websocket") {
        throw new ApiError(426, "upgrade_required", "This address takes WebSocket connections only.");
      }
      const search = () => Object.fromEntries(new URL(call.request.url).searchParams);
      const query = info.query && check(info.query, search(), "query");
      const maxBytes = info.maxBytes ?? LIMITS.bodyBytes;
      const bytes = info.body || info.raw ? await readBytes(call.request, maxBytes) : new Uint8Array();
      const body = info.body && check(info.body, parseJson(decodeText(bytes)), "body");
      const result = await declaration.handle({
        ...call,
        params: params as Record<ParamNames<Path>, string>,
        query: query as Output<Query, undefined>,
        body: body as Output<Body, undefined>,
        bytes,
      });
      if (result instanceof Response) return result;
      const [status] = [info.status].flat();
      return result === undefined ? new Response(null, { status: status ?? 204 }) : json(result, status);
    },
  };
}

function readParams(info: RouteInfo, encoded: Record<string, string>): Record<string, string> {
  const params: Record<string, string> = {};
  for (const [name, text] of Object.entries(encoded)) {
    try {
      params[name] = decodeURIComponent(text);
    } catch {
      throw new ApiError(400, "invalid_request", `path.${name}: The percent-encoding is broken.`);
    }
    const schema = info.params?.[name];
    if (schema) check(schema, params[name], `path.${name}`);
  }
  return params;
}

/** Valibot quotes the value that it refuses, which may be as long as the body. */
const ISSUE_CHARACTERS = 300;

function check(schema: v.GenericSchema, value: unknown, place: string): unknown {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const where = [place, v.getDotPath(issue)].filter(Boolean).join(".");
  const aboutKey = issue.path?.at(-1)?.origin === "key" && issue.type.endsWith("object");
  const keyMessage = issue.expected === "never" ? "There is no such field." : "This is required.";
  const message = `${where}: ${aboutKey ? keyMessage : issue.message}`;
  throw new ApiError(400, "invalid_request", message.slice(0, ISSUE_CHARACTERS));
}
