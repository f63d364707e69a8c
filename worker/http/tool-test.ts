import { ToolTestResultSchema, ToolTestSchema } from "../../shared/api/conversations.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import { isObject } from "../../shared/json.ts";
import { compile, known } from "../engine/compile.ts";
import { createPorts } from "../objects/conversation/ports.ts";
import { Trial } from "../runtime/trial.ts";
import { ApiError } from "./errors.ts";
import { flowParams, requireDocument, requireFlow } from "./flow-store.ts";
import { accepted } from "./refusals.ts";
import { type Route, route } from "./route.ts";

export const toolTestRoutes: Route[] = [
  route({
    method: "POST",
    path: "/api/flows/:id/tools/:name/test",
    access: ["admin"],
    summary: "Run one tool",
    description: "The call is real. A tool that fails still answers 200, with ok false.",
    params: flowParams,
    body: ToolTestSchema,
    response: ToolTestResultSchema,
    async handle({ env, params: { id, name }, body }) {
      const version = body.version ?? (await requireFlow(env, id)).latest;
      const program = compile(JSON.parse(await requireDocument(env, id, version)) as Flow);
      if (!program.tools.has(name))
        throw new ApiError(404, "tool_not_found", `Flow "${id}" has no tool "${name}".`);

      const { user, profile, ...variables } = body.variables ?? {};
      const origin = {
        id: crypto.randomUUID(),
        channel: "api",
        preview: true,
        user: isObject(user) ? user : {},
        profile: isObject(profile) ? profile : {},
      };
      const now = Date.now();
      const trial = new Trial(program, { ports: createPorts(env, { flow: id, version: 0 }), origin, now });
      accepted(await trial.send({ type: "start", variables, only: { tool: name, args: body.params } }));

      const { request, result, error } = known(
        trial.trace.findLast((entry) => entry.type === "tool"),
        "traced call",
      );
      const trace = trial.trace.filter(({ workflow }) => workflow !== undefined);
      return {
        ok: !error,
        request,
        result,
        error,
        ms: Date.now() - now,
        variables: trial.state.facts.variables,
        trace,
      };
    },
  }),
];
