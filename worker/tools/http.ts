import { messageOf } from "../../shared/errors.ts";
import { isUnrepeatable, type ToolOf } from "../../shared/flow/tool.ts";
import { OUTCOME_UNKNOWN, type ToolOutcome } from "../engine/tool.ts";
import type { ToolCall } from "../runtime/ports.ts";
import { failureOf, ToolError } from "./failure.ts";
import type { Send, ToolHost } from "./host.ts";
import { exchange, type Reply } from "./http/exchange.ts";
import { buildRequest, describeRequest, type Outgoing } from "./http/request.ts";
import { resultOf } from "./http/result.ts";
import { Secrets } from "./http/secrets.ts";

const DEFAULT_TIMEOUT_SECONDS = 10;
/** Enough for an API's own explanation, and little of an HTML error page. */
const MESSAGE_CHARACTERS = 500;

export async function runHttp(tool: ToolOf<"http">, call: ToolCall, host: ToolHost): Promise<ToolOutcome> {
  const secrets = new Secrets(host.settings);
  const trace: Pick<ToolOutcome, "request"> = {};
  try {
    const outgoing = buildRequest(tool, call, secrets);
    trace.request = secrets.maskValue(describeRequest(outgoing));
    const send: Send = outgoing.isAsset ? (request) => host.assets.fetch(request) : (host.fetch ?? fetch);
    return { ...trace, ok: true, result: resultOf(await inTime(tool, outgoing, send), secrets) };
  } catch (error) {
    const failure = failureOf(error);
    // Masked before it is cut, or the cut could leave half a secret.
    const message = secrets.mask(failure.message).slice(0, MESSAGE_CHARACTERS).toWellFormed();
    return { ...trace, ok: false, error: { ...failure, message } };
  }
}

/** One deadline covers every redirect and the whole body. */
async function inTime(tool: ToolOf<"http">, outgoing: Outgoing, send: Send): Promise<Reply> {
  const seconds = tool.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const controller = new AbortController();
  const deadline = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    controller.abort();
    deadline.reject(controller.signal.reason);
  }, seconds * 1000);
  try {
    return await Promise.race([exchange(outgoing, send, controller.signal), deadline.promise]);
  } catch (error) {
    if (error instanceof ToolError) throw error;
    const [code, reason] = controller.signal.aborted
      ? ["timeout", `The server did not finish its answer within ${seconds} s.`]
      : ["network", `The connection failed (${messageOf(error)}).`];
    throw isUnrepeatable(tool)
      ? new ToolError(OUTCOME_UNKNOWN, `${reason} It may have done the work, so the call is not sent again.`)
      : new ToolError(code, reason);
  } finally {
    clearTimeout(timer);
  }
}
