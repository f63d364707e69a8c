import { readFileSync } from "node:fs";
import type { Server } from "./server.ts";

export const knowledgeFixture = (name: string) =>
  readFileSync(new URL(`../fixtures/knowledge/${name}`, import.meta.url), "utf8");

/** Calls on one base, by default a new one. */
export function baseOn(server: Server, id: string = crypto.randomUUID()) {
  const call = (method: string, path = "", body?: unknown, headers?: Record<string, string>) =>
    server.api(method, `/api/knowledge/${id}${path}`, body, headers);
  const search = async (query: string, limit?: number) =>
    (await call("POST", "/search", { query, limit })).body.results;
  return {
    id,
    call,
    search,
    get: async (path = "") => (await call("GET", path)).body,
    /** By default with the Content-Type that curl sends. */
    put: (name: string, body: string | Uint8Array, type = "application/x-www-form-urlencoded") =>
      call("PUT", `/documents/${name}`, body, { "content-type": type }),
    texts: async (query: string) => (await search(query)).map(({ text }) => text),
  };
}
