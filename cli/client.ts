import * as v from "valibot";
import { ErrorBodySchema } from "../shared/api/common.ts";
import { messageOf } from "../shared/errors.ts";
import type { Problem } from "../shared/problem.ts";
import { CommandError } from "./errors.ts";

/** The server's own refusal. */
export class ApiRefusal extends CommandError {
  readonly status: number;
  readonly problems: Problem[];

  constructor(status: number, { error, problems = [] }: v.InferOutput<typeof ErrorBodySchema>) {
    super(error.code, error.message);
    this.status = status;
    this.problems = problems;
  }
}

interface Sending {
  /** Bytes go as they are, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export class Client {
  readonly url: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    this.url = url;
    this.#token = token;
  }

  async send(method: string, path: string, { body, headers }: Sending = {}): Promise<Response> {
    const response = await fetch(this.url + path, {
      method,
      headers: { Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json", ...headers },
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
      redirect: "manual",
    }).catch((error: Error) => {
      // Only a failed connection has a cause. Other messages quote the header that was refused.
      if (!error.cause)
        throw new CommandError("invalid_token", "The token holds a character that no header may.");
      throw new CommandError(
        "unreachable",
        `${this.url} did not answer (${messageOf(error.cause)}). Is it running?`,
      );
    });
    if (response.ok) return response;
    const refusal = await this.read(ErrorBodySchema, response);
    if (response.status !== 401) throw new ApiRefusal(response.status, refusal);
    throw new CommandError(
      refusal.error.code,
      `${this.url} refused the token. Set ADMIN_TOKEN to that server's.`,
    );
  }

  /** The body as it came, once the schema has accepted it. */
  async read<T>(schema: v.GenericSchema<T, unknown>, response: Response): Promise<T> {
    const body: unknown = await response.json().catch(() => undefined);
    if (v.is(schema, body)) return body;
    throw new CommandError(
      "bad_response",
      `${this.url} answered ${response.status}, but not as Turnpike does.`,
    );
  }

  async call<T>(
    schema: v.GenericSchema<T, unknown>,
    method: string,
    path: string,
    sending?: Sending,
  ): Promise<T> {
    return this.read(schema, await this.send(method, path, sending));
  }

  /** Every page of a list. */
  async pages<T extends { next?: string }>(schema: v.GenericSchema<T, unknown>, path: string): Promise<T[]> {
    const pages: T[] = [];
    let after: string | undefined;
    do {
      const query = new URLSearchParams({ limit: "200", ...(after && { after }) });
      pages.push(await this.call(schema, "GET", `${path}?${query.toString()}`));
    } while ((after = pages.at(-1)?.next));
    return pages;
  }
}

/** A template tag for paths, which keeps each value inside its segment. */
export function at(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** For `catch`: a 404 becomes undefined. */
export function ifAbsent(error: unknown): undefined {
  if (error instanceof ApiRefusal && error.status === 404) return undefined;
  throw error;
}
