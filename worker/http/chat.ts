import * as v from "valibot";
import { NO_CONVERSATION } from "../objects/conversation/lifecycle.ts";
import { type Caller, CALLER_HEADER, turnAway } from "../objects/conversation/sockets.ts";
import { conversationStub, newConversationStub } from "../objects/conversation/stub.ts";
import { networkOf } from "../objects/rate-windows.ts";
import { flowParams } from "./flow-store.ts";
import { type Route, route } from "./route.ts";

/** A page cannot read why an upgrade failed, so the refusal goes in a frame. */
function unknownConversation(): Response {
  const { 0: client, 1: server } = new WebSocketPair();
  server.accept();
  turnAway(server, NO_CONVERSATION);
  return new Response(null, { status: 101, webSocket: client });
}

export const chatRoutes: Route[] = [
  route({
    method: "GET",
    path: "/chat/:id/socket",
    access: "public",
    summary: "Open a visitor's WebSocket",
    description: "Starts a conversation, or resumes one. The credentials come in the first frame.",
    params: flowParams,
    query: v.object({ conversation: v.optional(v.string()) }),
    status: 101,
    handle({ env, request: { headers, url }, params, query: { conversation } }) {
      const stub =
        conversation === undefined ? newConversationStub(env) : conversationStub(env, conversation);
      if (!stub) return unknownConversation();
      const caller: Caller = {
        flow: params.id,
        origin: headers.get("Origin")?.slice(0, 300) ?? null,
        url: new URL(url).origin,
        address: networkOf(headers.get("CF-Connecting-IP") ?? ""),
        resumes: conversation !== undefined,
      };
      return stub.fetch(url, { headers: { Upgrade: "websocket", [CALLER_HEADER]: JSON.stringify(caller) } });
    },
  }),
];
