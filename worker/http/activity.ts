import * as v from "valibot";
import { PageSizeSchema, wholeNumber } from "../../shared/api/common.ts";
import { ConversationPageSchema, SEARCH_CHARACTERS } from "../../shared/api/conversation-list.ts";
import { FiguresSchema } from "../../shared/api/figures.ts";
import { StatusSchema } from "../../shared/conversation.ts";
import { resolveAccess } from "../../shared/flow/access.ts";
import { dayOf } from "../objects/days.ts";
import { flowParams, requireFlow } from "./flow-store.ts";
import { type Route, route } from "./route.ts";

const MAX_DAYS = 366;

export const filterEntries = {
  status: v.optional(StatusSchema),
  search: v.optional(v.pipe(v.string(), v.maxLength(SEARCH_CHARACTERS))),
};

/** What visitors have done in a flow. */
export const activityRoutes: Route[] = [
  route({
    method: "GET",
    path: "/api/flows/:id/conversations",
    access: ["operator"],
    summary: "List or search a flow's conversations, newest first",
    description: "Every word of `search` must start a word of the id, the user's id or a message.",
    params: flowParams,
    query: v.object({ ...filterEntries, limit: PageSizeSchema, after: v.optional(wholeNumber(0)) }),
    response: ConversationPageSchema,
    async handle({ env, params: { id }, query: { limit, ...filter } }) {
      const [page] = await Promise.all([
        env.CONVERSATION_INDEXES.getByName(id).list(filter, limit),
        requireFlow(env, id),
      ]);
      return page;
    },
  }),
  route({
    method: "GET",
    path: "/api/flows/:id/figures",
    access: ["admin"],
    summary: "Read a flow's figures, for each UTC day up to today",
    params: flowParams,
    query: v.object({ days: v.optional(wholeNumber(1, MAX_DAYS), "30") }),
    response: FiguresSchema,
    async handle({ env, params: { id }, query }) {
      const [traffic, used, published] = await Promise.all([
        env.CONVERSATION_INDEXES.getByName(id).figures(query.days),
        env.METERS.getByName(id).modelCallsLeased(dayOf(Date.now())),
        env.FLOWS.getByName(id).published(),
        requireFlow(env, id),
      ]);
      const { limits } = published?.access ?? resolveAccess();
      return { ...traffic, budget: { used, limit: limits.modelCallsPerDay } };
    },
  }),
];
