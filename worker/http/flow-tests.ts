import { RecordedTestSchema, TestReportSchema, TestRequestSchema } from "../../shared/api/flow-tests.ts";
import { resolveAccess } from "../../shared/flow/access.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { TraceEntry } from "../../shared/trace.ts";
import type { Env } from "../env.ts";
import { runTests } from "../flow-tests/index.ts";
import type { Live } from "../flow-tests/player.ts";
import { recordTest } from "../flow-tests/record/index.ts";
import { createKnowledgePort } from "../knowledge/index.ts";
import { createModelPort } from "../models/index.ts";
import type { ConversationStub } from "../objects/conversation/stub.ts";
import { findKept } from "./conversations.ts";
import { ApiError, PRIVATE_HEADERS } from "./errors.ts";
import { flowParams, requireDocument, requireFlow, requireValid } from "./flow-store.ts";
import { accepted } from "./refusals.ts";
import { type Route, route } from "./route.ts";

/** Well inside the time for which proxies and clients wait on a silent connection. */
const HEARTBEAT_MS = 15_000;
/** Hundreds of turns: more than anyone would keep as one test. */
const RECORDED_ENTRIES = 5_000;

/** The real model and knowledge, paid for from the day's budget, whose size the published version sets. */
async function liveFor(env: Env, id: string, flow: Flow): Promise<Live> {
  const { limits } = resolveAccess(flow.access);
  const limit = ((await env.FLOWS.getByName(id).published())?.access.limits ?? limits).modelCallsPerDay;
  const lease = () => env.METERS.getByName(id).leaseModelCalls({ limit, want: 1, needed: true });
  return {
    model: createModelPort(env),
    knowledge: createKnowledgePort(env),
    spend: async (made) => made < limits.modelCallsPerConversation && (await lease()).granted > 0,
  };
}

/** JSON that may take minutes, with blank lines before it to keep the connection open. */
function slowJson(result: Promise<unknown>): Response {
  const encoder = new TextEncoder();
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  // A write fails only when the caller has left.
  const write = (text: string) => writer.write(encoder.encode(text)).catch(() => {});
  const timer = setInterval(() => void write("\n"), HEARTBEAT_MS);
  result
    .finally(() => clearInterval(timer))
    .then((value) => write(JSON.stringify(value)))
    .then(() => writer.close())
    .catch((error: unknown) => writer.abort(error));
  const headers = { ...PRIVATE_HEADERS, "Content-Type": "application/json", "Content-Encoding": "identity" };
  return new Response(readable, { headers });
}

async function readTrace(conversation: ConversationStub) {
  const trace: TraceEntry[] = [];
  let after: number | undefined = 0;
  while (after !== undefined && trace.length < RECORDED_ENTRIES) {
    const page: { trace: TraceEntry[]; next?: number } = accepted(await conversation.readTrace(after));
    // A preview's whole prompts would not fit in memory.
    trace.push(...page.trace.map((entry) => (entry.type === "model" ? { ...entry, prompt: null } : entry)));
    after = page.next;
  }
  return { trace, isWhole: after === undefined };
}

export const flowTestRoutes: Route[] = [
  route({
    method: "POST",
    path: "/api/flows/:id/tests",
    access: ["admin"],
    summary: "Run the tests of a posted flow, or of the newest saved version",
    description: "Answers 200 whether or not they pass. Nothing is saved, and no tool reaches the network.",
    params: flowParams,
    body: TestRequestSchema,
    // A whole flow, and the options beside it.
    maxBytes: LIMITS.flowBytes + LIMITS.bodyBytes,
    response: TestReportSchema,
    async handle({ env, params: { id }, body: { flow: posted, only, live, repeat } }) {
      if (repeat !== undefined && repeat > 1 && !live) {
        throw new ApiError(400, "invalid_request", "body.repeat: Only a live run can be repeated.");
      }
      const text = posted
        ? JSON.stringify(posted)
        : await requireDocument(env, id, (await requireFlow(env, id)).latest);
      const { flow } = requireValid(text);
      if (!live) return runTests(flow, { only });
      return slowJson(runTests(flow, { only, repeat, live: await liveFor(env, id, flow) }));
    },
  }),
  route({
    method: "GET",
    path: "/api/conversations/:id/test",
    access: ["admin"],
    summary: "Turn a conversation into a test",
    description: "The test passes on the version that the conversation ran on. Nothing is saved.",
    response: RecordedTestSchema,
    async handle({ env, params }) {
      const conversation = await findKept(env, params.id);
      const { flow: id, version, variables } = accepted(await conversation.view(0, 1));
      const [document, { trace, isWhole }] = await Promise.all([
        requireDocument(env, id, version),
        readTrace(conversation),
      ]);
      const flow = JSON.parse(document) as Flow;
      const modelReady = createModelPort(env).isReady(flow.model ?? {});
      const { test, notes } = await recordTest({ flow, trace, variables, modelReady });
      return {
        test,
        notes: isWhole ? notes : [...notes, "The conversation is long, so the test covers only its start."],
      };
    },
  }),
];
