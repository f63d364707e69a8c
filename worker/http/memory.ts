import * as v from "valibot";
import type { Env } from "../env.ts";
import { hashToken, isToken } from "../objects/conversation/credentials.ts";
import { memoryOf } from "../objects/conversation/ports.ts";
import { findKept } from "./conversations.ts";
import { flowParams, requireFlow } from "./flow-store.ts";
import { type Route, route } from "./route.ts";

const VisitorTokenSchema = v.pipe(
  v.string(),
  v.check<string, string>(isToken, "Use the browser's visitor token, which has 48 hexadecimal digits."),
);

async function eraseMemory(env: Env, flow: string, memoryKey: string): Promise<void> {
  await requireFlow(env, flow);
  await memoryOf(env, { flow, memoryKey })?.erase();
}

export const memoryRoutes: Route[] = [
  route({
    method: "DELETE",
    path: "/api/conversations/:id/memory",
    access: ["admin"],
    summary: "Erase what the flow remembers of a conversation's visitor",
    handle: async ({ env, params }) => (await findKept(env, params.id)).eraseMemory(),
  }),
  route({
    method: "DELETE",
    path: "/api/flows/:id/browsers/:token",
    access: ["admin"],
    summary: "Erase what a flow remembers of a browser",
    params: { ...flowParams, token: VisitorTokenSchema },
    handle: async ({ env, params: { id, token } }) =>
      eraseMemory(env, id, `browser:${await hashToken(token)}`),
  }),
  route({
    method: "DELETE",
    path: "/api/flows/:id/memory/:user",
    access: ["admin"],
    summary: "Erase what a flow remembers of a verified user",
    params: flowParams,
    handle: ({ env, params: { id, user } }) => eraseMemory(env, id, `user:${user}`),
  }),
];
