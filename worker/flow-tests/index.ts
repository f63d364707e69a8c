import type { TestFailure, TestReport, TestResult } from "../../shared/api/flow-tests.ts";
import { formatPath, type Path } from "../../shared/checks/path.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import { type FlowTest, listOf } from "../../shared/flow/tests.ts";
import { fold } from "../../shared/values/typed.ts";
import { compile, type Program } from "../engine/compile.ts";
import { coverageOf, edgesIn } from "./coverage.ts";
import { unmet } from "./expect.ts";
import { type Finding, type Live, Player } from "./player.ts";

export interface RunOptions {
  only?: string;
  /** Without it, the tests reach nothing outside themselves. */
  live?: Live;
  repeat?: number;
}

/** A Worker may have six connections open, and providers limit their rates. */
const RUNS_AT_ONCE = 4;

const stepsOf = ({ opening = {}, steps = [] }: FlowTest) => [opening, ...steps];

/** Such a stub would never answer, and a code tool would run in its place. */
function strayStubs({ tools }: Program, { stubs = {} }: FlowTest): Finding[] {
  return Object.keys(stubs).flatMap((name) => {
    const type = tools.get(name)?.type;
    const message = type
      ? "A workflow always runs. Stub the tools that it calls."
      : `The flow has no tool "${name}".`;
    return type && type !== "workflow" ? [] : { path: ["stubs", name], message };
  });
}

/** Ends at the first step that fails, since the later ones would only fail because of it. */
async function runOnce(program: Program, test: FlowTest, at: Path, live?: Live) {
  const player = new Player(program, test, live);
  const placed = (inside: Path, findings: Finding[]): TestFailure[] =>
    findings.map((finding) => ({ ...finding, path: formatPath([...at, ...inside, ...finding.path]) }));

  let failures = placed([], strayStubs(program, test));
  for (const [index, step] of stepsOf(test).entries()) {
    if (failures.length > 0) break;
    const played = await player.play(step);
    const findings = played.obstacle ? [played.obstacle] : unmet(step.expect ?? {}, played);
    failures = placed(index === 0 ? ["opening"] : ["steps", index - 1], findings);
  }
  return { failures, messages: player.trial.messages, edges: edgesIn(player.trial.trace) };
}

/** No real model can be made to fail on cue, so a test of that stays scripted. */
function isAboutFailure(test: FlowTest): boolean {
  const replies = stepsOf(test).flatMap(({ model }) => listOf(model));
  return (
    test.given?.modelReady === false ||
    replies.some((reply) => typeof reply !== "string" && (reply.error ?? reply.stopped))
  );
}

async function runTest(program: Program, test: FlowTest, at: Path, options: RunOptions) {
  const live = isAboutFailure(test) ? undefined : options.live;
  const times = test.live && !options.live ? 0 : live ? (options.repeat ?? 1) : 1;
  const runs: Awaited<ReturnType<typeof runOnce>>[] = [];
  while (runs.length < times) {
    const length = Math.min(RUNS_AT_ONCE, times - runs.length);
    runs.push(...(await Promise.all(Array.from({ length }, () => runOnce(program, test, at, live)))));
  }

  const failed = runs.filter(({ failures }) => failures.length > 0);
  const passes = times - failed.length;
  const passRate = times && passes / times;
  const result: TestResult = {
    name: test.name,
    status: times === 0 ? "skipped" : passRate >= ((live && test.passRate) ?? 1) ? "passed" : "failed",
    runs: times,
    passes,
    passRate,
    failures: failed[0]?.failures ?? [],
    transcript: failed[0]?.messages.map(({ role, text }) => ({ role, text })) ?? [],
  };
  return { result, edges: runs.flatMap(({ edges }) => edges) };
}

/** Runs the tests of a flow that has passed the checker. */
export async function runTests(flow: Flow, options: RunOptions = {}): Promise<TestReport> {
  const program = compile(flow);
  const tests: TestResult[] = [];
  const taken = new Set<string>();
  for (const [index, test] of (flow.tests ?? []).entries()) {
    if (!fold(test.name).includes(fold(options.only ?? ""))) continue;
    const { result, edges } = await runTest(program, test, ["tests", index], options);
    tests.push(result);
    for (const edge of edges) taken.add(edge);
  }
  return {
    ok: tests.every(({ status }) => status !== "failed"),
    tests,
    coverage: coverageOf(program, taken),
  };
}
