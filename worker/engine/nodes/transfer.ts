import type { NodeOf } from "../../../shared/flow/node.ts";
import { expandText } from "../../../shared/templates.ts";
import { fold } from "../../../shared/values/typed.ts";
import { findEdge, take, takeBack } from "../edges.ts";
import { escapeMarkdown } from "../messages/markdown.ts";
import { phrase } from "../messages/phrases.ts";
import { deliver } from "../messages/send.ts";
import { doNext, type Run } from "../run.ts";
import { lookupIn } from "../scope.ts";
import { setStatus } from "../tasks.ts";
import type { NodeHandler } from "./index.ts";

type Transfer = NodeOf<"transfer">;

/** Sets each word off, so that "with" does not name "IT". Scripts with no case often join their words. */
function spaced(text: string): string {
  return fold(text)
    .replace(/[\p{LC}\p{N}]+/gu, " $& ")
    .replace(/ +/g, " ");
}

/** The entry that the model or the visitor named, else `phone`, else the whole directory. */
function numbersFor({ state }: Run, { phone, directory = {} }: Transfer): [name: string, number: string][] {
  const entries = Object.entries(directory);
  const longestFirst = entries.toSorted(([a], [b]) => b.length - a.length);
  const named = [state.turn.callee, state.lastMessage]
    .map((words = "") => spaced(words))
    .map((words) => longestFirst.find(([name]) => words.includes(spaced(name))))
    .find((entry) => entry !== undefined);
  if (named) return [named];
  return phone === undefined ? entries : [["", phone]];
}

function callLink(run: Run, [name, written]: [string, string]): string {
  const number = expandText(written, lookupIn(run));
  // "(0)" is dialled only from inside the country, and a comma makes a phone pause before an extension.
  const dialled = number
    .replace(/^(\+\d+\W*)\(0\)/, "$1")
    .replace(/(ext\.?|x)(?=\s*\d+$)/i, ",")
    .replace(/[^\d+,]/g, "");
  const link = `[${escapeMarkdown(number)}](tel:${dialled})`;
  return name === "" ? link : `${escapeMarkdown(name)}: ${link}`;
}

function announce(run: Run, { message }: Transfer, then: "proceed" | "wait"): void {
  doNext(run, { do: then });
  if (message !== undefined) doNext(run, { do: "say", message });
}

export function leaveTransfer(run: Run): void {
  const edge = findEdge(run, "default");
  if (edge) take(run, edge);
  else takeBack(run);
}

/** For a timeout with no edge. The request stays in the inbox. */
export function timeOutTransfer(run: Run): void {
  deliver(run, { text: phrase(run, "nobodyCame") });
  if (run.state.backStack.length > 0) return takeBack(run, "timeout");
  // Nothing waited before it, so the start would lead straight back here.
  setStatus(run, "open");
  run.state.timers = {};
}

export const transfer: NodeHandler<"transfer"> = {
  enter: (run, node) => announce(run, node, "proceed"),
  onSilence: (run, node) => announce(run, node, "wait"),

  proceed(run, node) {
    const { state } = run;
    const numbers = numbersFor(run, node);
    if (numbers.length === 0) {
      state.requestedAt ??= run.now;
      setStatus(run, "human");
      return doNext(run, { do: "wait" });
    }
    deliver(run, { text: numbers.map((entry) => callLink(run, entry)).join("\n\n") });
    if (findEdge(run, "default") || state.backStack.length > 0) leaveTransfer(run);
    else doNext(run, { do: "wait" });
  },
};
