import type { Completion, ModelRequest } from "../engine/model.ts";
import type { Api } from "./api.ts";
import { BodyReader } from "./body.ts";
import { chatReader } from "./chat/reader.ts";
import { chatBody } from "./chat/request.ts";
import { readEvents } from "./events.ts";
import { asModelError, ModelError } from "./failure.ts";
import { post } from "./post.ts";
import type { ApiName } from "./providers.ts";
import { checkForcing, isTextAfterCalls } from "./quirks.ts";
import { Reply } from "./reply.ts";
import { responsesReader } from "./responses/reader.ts";
import { responsesBody } from "./responses/request.ts";
import type { Target } from "./targets.ts";
import type { ThinkOutput } from "./think.ts";
import { type Deadlines, watchStream } from "./watchdog.ts";

const APIS: Record<ApiName, Api> = {
  chat: { path: "/chat/completions", body: chatBody, reader: chatReader },
  responses: { path: "/responses", body: responsesBody, reader: responsesReader },
};

export interface AttemptOptions {
  signal: AbortSignal;
  output: ThinkOutput;
  deadlines: Deadlines;
}

/** One request to one model. Once it has settled, nothing more reaches `output`. */
export function attempt(
  request: ModelRequest,
  target: Target,
  { signal, output, deadlines }: AttemptOptions,
): Promise<Completion | ModelError> {
  const api = APIS[target.provider.api];
  const { promise, resolve } = Promise.withResolvers<Completion | ModelError>();
  const reply = new Reply(output, request.speaks);
  const connection = new AbortController();
  let body: BodyReader | undefined;
  let isSettled = false;

  function settle(error?: ModelError): void {
    if (isSettled) return;
    isSettled = true;
    // After the finish reason only the usage is still to come, which is not worth failing for.
    const isLate = reply.finish && (error?.code === "cut_off" || error?.code === "timeout");
    const hasCalled = error && isTextAfterCalls(error, reply.calls);
    if (hasCalled) reply.finish = "stop";
    try {
      resolve(error && !isLate && !hasCalled ? error : reply.complete(target));
    } catch (thrown) {
      resolve(asModelError(thrown));
    }
  }

  function release(): void {
    watchdog.stop();
    signal.removeEventListener("abort", abort);
  }

  function fail(thrown: unknown): void {
    settle(asModelError(thrown));
    release();
    body?.cancel();
    connection.abort();
  }

  async function stream(): Promise<void> {
    const sent = api.body(request, target);
    const response = await post(target.provider, api.path, sent, connection.signal);
    if (!response.body) return;
    body = new BodyReader(response.body);
    if (isSettled) return body.cancel();
    checkForcing(sent, response);
    const read = api.reader(reply);
    // The reply is handed over at its last event, but the body is read out so that the connection is reused.
    await readEvents(body, {
      event(data) {
        if (isSettled) return;
        watchdog.feed();
        if (read(data)) settle();
      },
      read: () => isSettled || reply.flush(),
      isWaiting: () => isSettled || !reply.hasText,
    });
  }

  const abort = () => fail(aborted());
  const watchdog = watchStream(target.provider.idleMs ?? deadlines.idleMs, deadlines.attemptMs, fail);
  signal.addEventListener("abort", abort);
  stream().then(() => {
    settle();
    release();
  }, fail);
  return promise;
}

export function aborted(): ModelError {
  return new ModelError("aborted", "The call was cancelled.");
}
