import type { NodeOf } from "../../../shared/flow/node.ts";
import { routeText } from "../agent/route.ts";
import { choiceEdge, moveOn, take } from "../edges.ts";
import { fail } from "../failure.ts";
import { submitForm } from "../messages/forms.ts";
import { escapeMarkdown } from "../messages/markdown.ts";
import { phrase } from "../messages/phrases.ts";
import { doNext, type Run, trace } from "../run.ts";
import type { Task, VisitorMessage } from "../state.ts";
import { readVariable, write } from "../variables.ts";
import type { NodeHandler } from "./index.ts";

const DEFAULT_MAX_ATTEMPTS = 3;

type Ask = NodeOf<"ask">;

function putQuestion(run: Run, { message }: Ask): void {
  doNext(run, { do: "say", message, asks: true }, { do: "wait" });
}

function onlyVariable({ collect }: Ask): string | undefined {
  return collect.length === 1 ? collect[0] : undefined;
}

const answerIn = ({ choice, text }: VisitorMessage) => choice ?? text;

function tryAgain(run: Run, node: Ask, reason: string, ...tasks: Task[]): void {
  const { visit } = run.state;
  trace(run, { type: "refused", reason });
  visit.failedAnswers = (visit.failedAnswers ?? 0) + 1;
  if (visit.failedAnswers < (node.maxAttempts ?? DEFAULT_MAX_ATTEMPTS)) doNext(run, ...tasks, { do: "wait" });
  else
    fail(run, {
      code: "max_attempts",
      message: `No valid answer in ${visit.failedAnswers} tries. ${reason}`,
    });
}

export const ask: NodeHandler<"ask"> = {
  enter: putQuestion,
  onSilence: putQuestion,

  onMessage(run, node, message, offer) {
    const edge = choiceEdge(run, message);
    if (edge) return take(run, edge);

    const { askedAt = Infinity } = run.state.visit;
    if (message.offer === undefined && message.seen < askedAt) {
      trace(run, { type: "refused", reason: "Text sent before the question is not its answer." });
      // The transcript should end with the question.
      if (message.seq > askedAt || askedAt === Infinity) return putQuestion(run, node);
      run.state.offer = offer;
      return doNext(run, { do: "wait" });
    }

    if (message.form) {
      const correction = submitForm(run, message);
      if (!correction) return moveOn(run);
      const retry: Task[] =
        node.retryMessage === undefined ? [] : [{ do: "say", message: node.retryMessage }];
      return tryAgain(run, node, "The form has a bad value.", ...retry, { do: "deliver", draft: correction });
    }
    const name = onlyVariable(node);
    if (name !== undefined && write(run, name, answerIn(message), "visitor") === undefined) moveOn(run);
    else routeText(run, message);
  },

  onUnmatched(run, node, message) {
    const name = onlyVariable(node);
    const reading = name === undefined ? undefined : readVariable(run, name, answerIn(message), "visitor");
    const reason = reading?.ok === false ? escapeMarkdown(reading.reason) : phrase(run, "useForm");
    const again = node.retryMessage ?? node.message;
    tryAgain(run, node, reason, { do: "say", message: again, asks: true, prefix: reason });
  },
};
