import * as v from "valibot";
import { PageSizeSchema, wholeNumber } from "../../shared/api/common.ts";
import {
  BaseInfoSchema,
  BasePageSchema,
  DocumentIdSchema,
  DocumentOptionsSchema,
  DocumentPageSchema,
  DocumentTextSchema,
  KNOWLEDGE_LIMITS,
  SavedDocumentSchema,
  SearchRequestSchema,
  SearchResultsSchema,
  SourceInfoSchema,
  SourcePageSchema,
  SourceReportSchema,
  SourceRequestSchema,
} from "../../shared/api/knowledge.ts";
import { SlugSchema } from "../../shared/flow/fields.ts";
import { listKeeper } from "../knowledge/base-list.ts";
import type { RefusalCode } from "../knowledge/refusal.ts";
import { ApiError, json } from "./errors.ts";
import { type Route, route } from "./route.ts";

const DEFAULT_RESULTS = 5;
const REFUSAL_STATUS: Partial<Record<RefusalCode, number>> = {
  too_large: 413,
  unknown_type: 415,
  base_full: 409,
};

const PageQuery = v.object({ after: v.optional(v.string(), ""), limit: PageSizeSchema });
const ofBase = { access: ["admin"], params: { id: SlugSchema } } as const;
const ofDocument = {
  path: "/api/knowledge/:id/documents/:doc",
  access: ["admin"],
  params: { id: SlugSchema, doc: DocumentIdSchema },
} as const;
const ofSource = {
  path: "/api/knowledge/:id/sources/:source",
  access: ["admin"],
  params: { id: SlugSchema, source: SlugSchema },
} as const;

function found<T>(value: T | undefined | false, what: string): T {
  if (!value) throw new ApiError(404, "not_found", `There is no such ${what}.`);
  return value;
}

export const knowledgeRoutes: Route[] = [
  route({
    method: "GET",
    path: "/api/knowledge",
    access: ["admin"],
    summary: "List the knowledge bases",
    query: PageQuery,
    response: BasePageSchema,
    async handle({ env, query }) {
      const { rows, next } = await listKeeper(env).listBases(query.after, query.limit);
      const bases = await Promise.all(rows.map(async ({ id }) => env.KNOWLEDGE.getByName(id).info(id)));
      return { bases: bases.filter((base) => base !== undefined), next };
    },
  }),
  route({
    method: "GET",
    path: "/api/knowledge/:id",
    ...ofBase,
    summary: "Show a knowledge base's size",
    response: BaseInfoSchema,
    handle: async ({ env, params: { id } }) =>
      found(await env.KNOWLEDGE.getByName(id).info(id), "knowledge base"),
  }),
  route({
    method: "DELETE",
    path: "/api/knowledge/:id",
    ...ofBase,
    summary: "Delete a knowledge base and all that it holds",
    async handle({ env, params: { id } }) {
      found(await env.KNOWLEDGE.getByName(id).erase(id), "knowledge base");
    },
  }),
  route({
    method: "POST",
    path: "/api/knowledge/:id/search",
    ...ofBase,
    summary: "Search a knowledge base",
    description: "A base that does not exist is empty.",
    body: SearchRequestSchema,
    response: SearchResultsSchema,
    async handle({ env, params, body: { query, limit = DEFAULT_RESULTS } }) {
      return { results: await env.KNOWLEDGE.getByName(params.id).search(query, limit) };
    },
  }),
  route({
    method: "GET",
    path: "/api/knowledge/:id/documents",
    ...ofBase,
    summary: "List a knowledge base's documents",
    query: PageQuery,
    response: DocumentPageSchema,
    handle: async ({ env, params, query }) =>
      env.KNOWLEDGE.getByName(params.id).listDocuments(query.after, query.limit),
  }),
  route({
    method: "PUT",
    ...ofDocument,
    summary: "Add or replace a document",
    description:
      "The body is the file. It is searchable on return. A refusal leaves the previous version in place.",
    query: DocumentOptionsSchema,
    headers: {
      "Content-Type": "The file's type. If this is generic, the ending of the document's id decides.",
    },
    raw: { type: "*/*" },
    maxBytes: KNOWLEDGE_LIMITS.fileBytes,
    response: SavedDocumentSchema,
    status: [200, 201],
    async handle({ env, request, params: { id, doc }, query, bytes }) {
      const file = { name: doc, contentType: request.headers.get("Content-Type"), bytes };
      const saved = await env.KNOWLEDGE.getByName(id).putDocument(id, file, query);
      if (!saved.ok) throw new ApiError(REFUSAL_STATUS[saved.code] ?? 422, saved.code, saved.message);
      return json(saved.value, saved.value.change === "created" ? 201 : 200);
    },
  }),
  route({
    method: "GET",
    ...ofDocument,
    summary: "Show the passages that a document was cut into",
    query: v.object({ after: v.optional(wholeNumber(0), "0"), limit: PageSizeSchema }),
    response: DocumentTextSchema,
    async handle({ env, params: { id, doc }, query }) {
      return found(await env.KNOWLEDGE.getByName(id).getDocument(doc, query.after, query.limit), "document");
    },
  }),
  route({
    method: "DELETE",
    ...ofDocument,
    summary: "Delete a document",
    async handle({ env, params: { id, doc } }) {
      found(await env.KNOWLEDGE.getByName(id).deleteDocument(doc), "document");
    },
  }),
  route({
    method: "GET",
    path: "/api/knowledge/:id/sources",
    ...ofBase,
    summary: "List a knowledge base's sources",
    query: PageQuery,
    response: SourcePageSchema,
    handle: async ({ env, params, query }) =>
      env.KNOWLEDGE.getByName(params.id).listSources(query.after, query.limit),
  }),
  route({
    method: "PUT",
    ...ofSource,
    summary: "Fetch a URL or a sitemap's pages in the background",
    description: "Send it again to refresh the pages and remove those that are no longer listed.",
    body: SourceRequestSchema,
    response: SourceInfoSchema,
    status: 202,
    handle: async ({ env, params: { id, source }, body }) =>
      env.KNOWLEDGE.getByName(id).putSource(id, source, body),
  }),
  route({
    method: "GET",
    ...ofSource,
    summary: "Show a source's progress and failed pages",
    response: SourceReportSchema,
    handle: async ({ env, params: { id, source } }) =>
      found(await env.KNOWLEDGE.getByName(id).getSource(source), "source"),
  }),
  route({
    method: "DELETE",
    ...ofSource,
    summary: "Delete a source and its pages",
    async handle({ env, params: { id, source } }) {
      found(await env.KNOWLEDGE.getByName(id).deleteSource(source), "source");
    },
  }),
];
