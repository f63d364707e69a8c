import { type Flow, FlowSchema } from "../flow/flow.ts";
import type { Problem } from "../problem.ts";
import { readJson } from "./json-text.ts";
import { isWithinLimits, isWorthReading } from "./limits.ts";
import { Report } from "./report.ts";
import { checkAgents } from "./rules/agents.ts";
import { checkCalls } from "./rules/calls.ts";
import { checkChoices } from "./rules/choices.ts";
import { checkConditions } from "./rules/conditions.ts";
import { checkEdges } from "./rules/edges.ts";
import { checkMessages } from "./rules/messages.ts";
import { checkNames } from "./rules/names.ts";
import { checkOrder } from "./rules/order.ts";
import { checkPrompts } from "./rules/prompts.ts";
import { checkReach } from "./rules/reach.ts";
import { checkSettings } from "./rules/settings.ts";
import { checkTools } from "./rules/tools.ts";
import { checkUnset } from "./rules/unset.ts";
import { checkVariables } from "./rules/variables.ts";
import { checkWhen } from "./rules/when.ts";
import { checkSchema } from "./schema.ts";
import { Subject } from "./subject.ts";

export { type JsonReading, locate, type Position, readJson } from "./json-text.ts";
export { formatPath, parsePath, type Path } from "./path.ts";
export { type Name, referencesIn, type Template } from "./references.ts";
export { rename, type Renaming } from "./rename.ts";

export interface Checked {
  /** The document as written. Undefined when any problem is an error. */
  flow: Flow | undefined;
  /** Errors, then warnings. */
  problems: Problem[];
}

const RULES: ((subject: Subject) => void)[] = [
  checkNames,
  checkSettings,
  checkVariables,
  checkConditions,
  checkEdges,
  checkReach,
  checkOrder,
  checkWhen,
  checkAgents,
  checkPrompts,
  checkMessages,
  checkChoices,
  checkTools,
  checkCalls,
  checkUnset,
];

/** Finds every problem in a flow at once. */
export function checkFlow(document: unknown): Checked {
  const report = new Report();
  if (isWithinLimits(document, report)) {
    const subject = new Subject(document, checkSchema(FlowSchema, document, report), report);
    for (const rule of RULES) rule(subject);
  }
  const flow = report.errors.length === 0 ? (document as Flow) : undefined;
  return { flow, problems: [...report.errors, ...report.warnings] };
}

/** Checks a flow file as editors save it. */
export function readFlow(text: string): Checked {
  const report = new Report();
  if (!isWorthReading(text, report)) return { flow: undefined, problems: report.errors };
  const { value, problems } = readJson(text);
  if (value === undefined) return { flow: undefined, problems };
  const checked = checkFlow(value);
  return problems.length > 0 ? { flow: undefined, problems: [...problems, ...checked.problems] } : checked;
}
