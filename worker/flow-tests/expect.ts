import type { Path } from "../../shared/checks/path.ts";
import { isSame } from "../../shared/conditions.ts";
import type { Message } from "../../shared/conversation.ts";
import { type Expectation, listOf } from "../../shared/flow/tests.ts";
import { type Json, own, stringsIn } from "../../shared/json.ts";
import { fold } from "../../shared/values/typed.ts";
import { lookupIn } from "../engine/scope.ts";
import { includes, quote } from "./match.ts";
import type { Finding, Played } from "./player.ts";

/** Words as a visitor reads them, without Markdown's emphasis and escapes. */
const readable = (text: string) => fold(text.replace(/[\\*`]/g, ""));

function wordsOf({ text, attachment }: Message): string {
  if (attachment?.type === "form") {
    return stringsIn([
      text,
      attachment.title,
      attachment.fields.map(({ label, error }) => [label, error]),
    ]).join("\n");
  }
  return stringsIn([text, { ...attachment, type: undefined }]).join("\n");
}

export function toolCallsIn({ trace }: Pick<Played, "trace">) {
  return trace.flatMap((entry) => (entry.type === "tool" ? [{ tool: entry.tool, args: entry.params }] : []));
}

export function quickRepliesIn({ replies }: Played): string[] {
  return replies.at(-1)?.quickReplies?.map(({ label }) => label) ?? [];
}

function mismatch(path: Path, what: string, expected: Json, actual: Json): Finding {
  return {
    path,
    expected,
    actual,
    message: `Expected ${what} ${quote(expected)}, but got ${quote(actual)}.`,
  };
}

function compare(path: Path, what: string, expected: Json, actual: Json = null): Finding[] {
  return isSame(expected, actual) ? [] : [mismatch(path, what, expected, actual)];
}

function contains(wanted: boolean) {
  return (expected: string | string[], { replies }: Played) => {
    const texts = replies.map(wordsOf);
    const said = readable(texts.join("\n"));
    return listOf(expected).flatMap((words, index) =>
      said.includes(readable(words)) === wanted
        ? []
        : mismatch(Array.isArray(expected) ? [index] : [], `${wanted ? "a" : "no"} reply with`, words, texts),
    );
  };
}

/** A misspelt name is always unset, so expecting null of it would always pass. */
function checkVariable(path: string, expected: Json, { scene }: Played): Finding[] {
  const [root = ""] = path.split(".");
  if (scene.program.variables.has(root) || ["user", "profile", "system"].includes(root)) {
    return compare([path], `${path} to be`, expected, lookupIn(scene)(path));
  }
  return [{ path: [path], message: `The flow has no variable "${root}".` }];
}

/** Different tools run side by side, so order counts only among the calls of one. */
function checkTools(expected: NonNullable<Expectation["tools"]>, played: Played): Finding[] {
  const actual = toolCallsIn(played);
  const left = Object.groupBy(actual, ({ tool }) => tool);
  const isMet = ({ tool, args }: (typeof expected)[number]) => {
    const call = own(left, tool)?.shift();
    return call !== undefined && includes(call.args, args);
  };
  return expected.length === actual.length && expected.every(isMet)
    ? []
    : [mismatch([], "the tool calls", expected as Json, actual)];
}

type Wanted = Required<Expectation>;

const CHECKS: { [K in keyof Wanted]: (expected: Wanted[K], played: Played) => Finding[] } = {
  node: (expected, { scene }) => compare([], "the node", expected, scene.state.main.node),
  status: (expected, { scene }) => compare([], "the status", expected, scene.state.status),
  text: contains(true),
  notText: contains(false),
  quickReplies: (expected, played) => compare([], "the quick replies", expected, quickRepliesIn(played)),
  variables: (expected, played) =>
    Object.entries(expected).flatMap(([path, value]) => checkVariable(path, value, played)),
  tools: checkTools,
};

export function unmet(expectation: Expectation, played: Played): Finding[] {
  const check = <K extends keyof Wanted>(key: K, expected: Wanted[K] | undefined) =>
    expected === undefined ? [] : CHECKS[key](expected, played);
  return (Object.keys(CHECKS) as (keyof Wanted)[]).flatMap((key) =>
    check(key, expectation[key]).map((finding) => ({ ...finding, path: ["expect", key, ...finding.path] })),
  );
}
