import * as v from "valibot";
import { PageSizeSchema, wholeNumber } from "../../shared/api/common.ts";
import { ConversationPageSchema } from "../../shared/api/conversation-list.ts";
import { listFlows } from "./flows.ts";
import { type Route, route } from "./route.ts";

export const inboxRoutes: Route[] = [
  route({
    method: "GET",
    path: "/api/inbox",
    access: ["operator"],
    summary: "List the conversations that wait for a person or have one, newest request first",
    query: v.object({ limit: PageSizeSchema, after: v.optional(wholeNumber(1)) }),
    response: ConversationPageSchema,
    handle: ({ env, query }) => env.INBOX.getByName("inbox").list(query.limit, query.after),
  }),
  {
    ...listFlows,
    path: "/api/inbox/flows",
    access: ["operator"],
    summary: "List the flows whose conversations an operator can open",
  },
  route({
    method: "GET",
    path: "/api/inbox/socket",
    access: "public",
    summary: "Follow the inbox over a WebSocket",
    description: 'The first frame is {"type":"hello","token":…}, with the operators\' token or the admin\'s.',
    status: 101,
    handle: ({ env, request }) => env.INBOX.getByName("inbox").fetch(request),
  }),
];
