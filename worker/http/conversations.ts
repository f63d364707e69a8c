import * as v from "valibot";
import { wholeNumber } from "../../shared/api/common.ts";
import {
  PostEventSchema,
  PostMessageSchema,
  StartedSchema,
  StartSchema,
  TracePageSchema,
} from "../../shared/api/conversations.ts";
import { OperatorCommandSchema, ViewSchema } from "../../shared/conversation.ts";
import type { Json } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Env } from "../env.ts";
import { hashToken, newToken, problemWithUserId } from "../objects/conversation/credentials.ts";
import { readPublished } from "../objects/conversation/flow-cache.ts";
import { NO_CONVERSATION, NO_FLOW } from "../objects/conversation/lifecycle.ts";
import {
  type ConversationStub,
  conversationStub,
  newConversationStub,
} from "../objects/conversation/stub.ts";
import { ApiError } from "./errors.ts";
import { flowParams, requireFlow } from "./flow-store.ts";
import { accepted } from "./refusals.ts";
import { type Route, route } from "./route.ts";

const PageQuerySchema = v.object({
  after: v.optional(wholeNumber(0)),
  limit: v.optional(wholeNumber(1, LIMITS.pageSize)),
});

function find(env: Env, id: string): ConversationStub {
  return conversationStub(env, id) ?? accepted<never>(NO_CONVERSATION);
}

/** For reading: a conversation whose flow is deleted, or whose time is up, is erased on the spot. */
export async function findKept(env: Env, id: string): Promise<ConversationStub> {
  const stub = find(env, id);
  return (await stub.review()) ? stub : accepted<never>(NO_CONVERSATION);
}

/** A key leads to one conversation. Another user's, or one in a deleted flow of the same id, is never that one. */
async function stubForKey(env: Env, key: string, scope: { flow: string; generation: number; user?: Json }) {
  if (key.length > LIMITS.idCharacters) {
    throw new ApiError(
      400,
      "invalid_request",
      `Idempotency-Key: Use ${LIMITS.idCharacters} characters at most.`,
    );
  }
  const name = JSON.stringify([scope.flow, scope.generation, scope.user, key]);
  return find(env, await env.CONVERSATION_INDEXES.getByName(scope.flow).conversationIdFor(name));
}

export const conversationRoutes: Route[] = [
  route({
    method: "POST",
    path: "/api/flows/:id/conversations",
    access: ["server"],
    summary: "Start a conversation",
    description: "Answers once the opening turn has settled.",
    params: flowParams,
    headers: { "Idempotency-Key": "The same key twice, for the same user, starts one conversation." },
    body: StartSchema,
    response: StartedSchema,
    status: 201,
    async handle({
      env,
      request,
      role,
      params: { id: flow },
      body: { version: wanted, channel = "api", ...body },
    }) {
      const problem = problemWithUserId(body.user?.id);
      if (problem) throw new ApiError(400, "invalid_request", `body.user.id: ${problem}`);
      if (!body.preview) {
        if (wanted !== undefined)
          throw new ApiError(400, "invalid_request", "Only a preview can name a version.");
        const { version, generation } = accepted((await readPublished(env, flow)) ?? NO_FLOW);
        const key = request.headers.get("Idempotency-Key");
        const stub = key
          ? await stubForKey(env, key, { flow, generation, user: body.user?.id })
          : newConversationStub(env);
        return accepted(await stub.start({ ...body, channel, flow, version }));
      }
      if (role !== "admin") throw new ApiError(403, "forbidden", "A preview needs the admin token.");
      const version = wanted ?? (await requireFlow(env, flow)).latest;
      const token = newToken();
      const opening = { ...body, channel, flow, version, tokenHash: await hashToken(token) };
      return { ...accepted(await newConversationStub(env).start(opening)), token };
    },
  }),
  route({
    method: "POST",
    path: "/api/conversations/:id/messages",
    access: ["server"],
    summary: "Send the visitor's message",
    description:
      "Takes one of text, choice and values. Answers with what the turn added, once it has settled.",
    body: PostMessageSchema,
    response: ViewSchema,
    handle: async ({ env, params, body }) =>
      accepted(
        await find(env, params.id).message({ ...body, type: "message", id: body.id ?? crypto.randomUUID() }),
      ),
  }),
  route({
    method: "POST",
    path: "/api/conversations/:id/events",
    access: ["server"],
    summary: "Post an event",
    description: "It is kept until an edge takes it.",
    body: PostEventSchema,
    response: v.object({ accepted: v.literal(true) }),
    status: 202,
    async handle({ env, params, body: { id, name, data } }) {
      accepted(await find(env, params.id).event({ type: "event", name, data, keep: true }, id));
      return { accepted: true as const };
    },
  }),
  route({
    method: "POST",
    path: "/api/conversations/:id/operator",
    access: ["operator"],
    summary: "Claim a conversation, reply, hand back or close",
    description: "One operator holds a claim; anyone else gets 409 unless they claim with force.",
    body: OperatorCommandSchema,
    response: ViewSchema,
    handle: async ({ env, params, body }) => accepted(await find(env, params.id).operate(body)),
  }),
  route({
    method: "GET",
    path: "/api/conversations/:id",
    access: ["operator"],
    summary: "Read a conversation",
    query: PageQuerySchema,
    response: ViewSchema,
    handle: async ({ env, params, query }) =>
      accepted(await (await findKept(env, params.id)).view(query.after, query.limit)),
  }),
  route({
    method: "GET",
    path: "/api/conversations/:id/trace",
    access: ["admin"],
    summary: "Read what each turn did and why",
    query: PageQuerySchema,
    response: TracePageSchema,
    handle: async ({ env, params, query }) =>
      accepted(await (await findKept(env, params.id)).readTrace(query.after, query.limit)),
  }),
  route({
    method: "DELETE",
    path: "/api/conversations/:id",
    access: ["admin"],
    summary: "Erase a conversation everywhere",
    async handle({ env, params }) {
      if (!(await find(env, params.id).erase())) accepted(NO_CONVERSATION);
    },
  }),
];
