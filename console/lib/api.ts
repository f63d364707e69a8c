import { isObject, type Json } from "../../shared/json.ts";
import { session, signOut } from "./session.ts";

export class ApiError extends Error {
  /** 0 when no answer came. */
  readonly status: number;
  readonly code: string;
  readonly body: Json | undefined;

  constructor(status: number, body?: Json) {
    const { code, message } = isObject(body) && isObject(body.error) ? body.error : {};
    const fallback = status ? `The server answered with status ${status}.` : "The server cannot be reached.";
    super(typeof message === "string" ? message : fallback);
    this.status = status;
    this.code = typeof code === "string" ? code : "unknown";
    this.body = body;
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

/** For `catch`: a 404 becomes undefined. */
export function ignoreMissing(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}

export interface CallOptions {
  /** Undefined and empty values are left out. */
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Used in place of the session's token. */
  token?: string;
}

/** Tags a path, so that each value stays in its segment: apiPath`/flows/${id}`. */
export function apiPath(pieces: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(pieces, ...values.map(encodeURIComponent));
}

/** Calls a path under /api. A Blob goes as it is, and any other body as JSON. Throws ApiError. */
export async function request(method: string, path: string, body?: unknown, options: CallOptions = {}) {
  const url = new URL(`/api${path}`, location.origin);
  for (const [name, value] of Object.entries(options.query ?? {})) {
    if (value !== undefined && value !== "") url.searchParams.set(name, String(value));
  }
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    body: isJson ? JSON.stringify(body) : body,
    signal: options.signal,
    headers: {
      Authorization: `Bearer ${options.token ?? session.get()?.token}`,
      ...(isJson && { "Content-Type": "application/json" }),
      ...options.headers,
    },
  }).catch((error: unknown) => {
    throw options.signal?.aborted ? error : new ApiError(0);
  });
  if (response.ok) return response;
  if (response.status === 401 && !options.token) signOut();
  throw new ApiError(response.status, await response.json().catch(() => undefined));
}

async function call<T>(...args: Parameters<typeof request>): Promise<T> {
  const response = await request(...args);
  return (response.status === 204 ? undefined : response.json()) as T;
}

/** Give each call its answer's type from shared/. */
export const api = {
  get: <T>(path: string, options?: CallOptions) => call<T>("GET", path, undefined, options),
  post: <T>(path: string, body?: unknown, options?: CallOptions) => call<T>("POST", path, body, options),
  put: <T>(path: string, body?: unknown, options?: CallOptions) => call<T>("PUT", path, body, options),
  delete: <T>(path: string, options?: CallOptions) => call<T>("DELETE", path, undefined, options),
};
