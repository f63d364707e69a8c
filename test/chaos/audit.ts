import { isDeepStrictEqual as isSame } from "node:util";
import { SILENCE_SECONDS, TIMEOUT_SECONDS } from "./flows.ts";
import { check, type World } from "./world.ts";

/** A busy or broken runtime causes these, with no fault of the model's. */
const RUNTIME_FAILURES = ["timeout", "interrupted", "unreachable"];

const withoutEdition = ({ text }) => text.replace(/ ed\d+$/, "");

function auditInputs({ refs }, { messages, trace }) {
  const stored = messages.filter(({ role }) => role === "visitor").map(({ text }) => text);
  const taken = trace.filter(({ type }) => type === "message").map(({ text }) => text);
  for (const [what, list] of Object.entries({ transcript: stored, trace: taken })) {
    for (const ref of refs) {
      const times = list.filter((text) => text === ref).length;
      check(times > 0, "message lost", `${ref} is not in the ${what}.`);
      check(times === 1, "message repeated", `${ref} is in the ${what} ${times} times.`);
    }
    check(isSame(list, refs), "out of order", `The ${what} has ${list.join()}.`);
  }
}

function auditEdition({ oldestEdition }, { messages }) {
  const editions = new Set(messages.flatMap(({ text }) => /(?<= ed)\d+$/.exec(text) ?? []));
  const [edition] = [...editions].map(Number);
  check(editions.size === 1, "version", `It ran on editions ${[...editions].join()}.`);
  check(edition >= oldestEdition, "version", `It began on ${edition} after ${oldestEdition} was published.`);
}

/** Holds what the trace says of a call against what its webhook received. */
function auditCall(world: World, { trace }, tool: string, ref: string) {
  const calls = trace.filter((entry) => entry.tool === tool && entry.params.ref === ref);
  const deliveries = world.upstream.deliveries(tool, ref);
  const subject = `${tool} ${ref}`;
  if (tool === "save") {
    check(new Set(deliveries.map(({ key }) => key)).size <= 1, "sent twice", `${subject} changed its key.`);
  } else {
    // A `once` hook that was plainly refused has its turn again. And the runtime itself repeats a GET whose
    // kept-alive connection closes before any answer.
    const mayFollow = ({ fault, key }, index) =>
      (fault === "status" && (tool === "greet" || tool === "ping")) ||
      (fault === "reset" && tool === "ping" && deliveries[index + 1].key === key);
    check(
      deliveries.slice(0, -1).every(mayFollow),
      "sent twice",
      `${subject}: ${JSON.stringify(deliveries)}`,
    );
  }
  const succeeded = calls.some(({ error }) => !error);
  check(!succeeded || deliveries.length > 0, "call lost", `${subject} is traced as done, and never came.`);
  check(calls.length > 0 || deliveries.length === 0, "call lost", `${subject} came, and is not traced.`);
  world.count(
    "calls of unknown outcome",
    Number(calls.some(({ error }) => error?.code === "outcome_unknown")),
  );
  return calls.length;
}

/** A turn's answers are exactly one for the message and one for its retry: each whole, stopped or an apology. */
function auditAnswers(world: World, { retried }, ref: string, answers, turn) {
  const calls = world.upstream.modelCalls(ref);
  const stops = turn.filter(({ finish }) => finish === "stopped").map(({ text }) => text);
  const failures = turn.filter(({ type }) => type === "error").map(({ error }) => error);
  // A reply that is stopped before its first word leaves no message.
  const expected = 1 + Number(retried.has(ref)) - stops.filter((text) => text === "").length;
  check(answers.length === expected, "answered twice", `${ref} has ${answers.length} answers.`);

  const cut = answers.filter(({ stopped }) => stopped).map(({ text }) => text);
  check(isSame(cut, stops.filter(Boolean)), "wrong answer", `${ref} was stopped at "${stops.join()}".`);
  check(stops.length === 0 || ref.endsWith("stop"), "wrong answer", `Nobody stopped ${ref}.`);
  for (const start of cut) {
    const isWritten = calls.some(({ text }) => text?.startsWith(start));
    check(isWritten, "wrong answer", `No model call began "${start}" for ${ref}.`);
    world.count("replies stopped");
  }

  for (const failure of failures) {
    const hasCause = RUNTIME_FAILURES.includes(failure.code) || calls.some(({ fault }) => fault !== "none");
    check(hasCause, "wrong answer", `${ref} failed with a sound model: ${JSON.stringify(failure)}`);
    world.count(`apologies: ${failure.code}`);
  }
  const isWhole = (answer) => calls.some(({ text, fault }) => text === answer.text && fault === "none");
  const others = answers.filter((answer) => !answer.stopped && !isWhole(answer)).map(({ text }) => text);
  check(others.length === failures.length, "wrong answer", `${ref} got "${others.join()}", not in full.`);
}

function auditAgent(world: World, chat, record) {
  const { id, refs } = chat;
  const { messages, trace } = record;
  for (const [index, ref] of refs.entries()) {
    const asked = messages.find(({ text }) => text === ref);
    const answers = messages.filter((message) => message.answers === asked.id);
    const turn = trace.filter((entry) => entry.turn === index + 1);
    auditAnswers(world, chat, ref, answers, turn);
    for (const { earlier } of world.upstream.modelCalls(ref)) {
      check(
        isSame(earlier, refs.slice(0, index)),
        "wrong answer",
        `Before ${ref} the model saw ${earlier.join()}.`,
      );
    }

    const tool = /pay|save|log/.exec(ref)?.[0];
    const traced = tool && auditCall(world, record, tool, ref);
    if (turn.some(({ type }) => type === "error")) continue;
    check(!tool || traced > 0, "call lost", `${tool} never ran for ${ref}.`);
    check(tool !== "log" || traced === 1, "sent twice", `The hook ran ${traced} times for ${ref}.`);
  }
  const hasReplied = messages.some(({ text }) => text.startsWith("Re "));
  for (const hook of ["greet", "ping"]) {
    check(auditCall(world, record, hook, id) > 0 || !hasReplied, "call lost", `${hook} never ran.`);
  }
  const unasked = messages.filter(({ role, answers }) => role === "agent" && !answers).length - 1;
  check(unasked === 0, "answered twice", `${unasked} replies answer no message.`);
}

/** A scripted flow says exactly this, whatever happens to it. */
function auditScript(invariant, { messages }, expected: string[]) {
  const said = messages.filter(({ role }) => role !== "visitor").map(withoutEdition);
  check(isSame(said, ["Ready", ...expected]), invariant, `It said: ${said.join(" | ")}`);
}

const AUDITS = {
  agent: auditAgent,

  till(world: World, { refs }, record) {
    auditScript(
      "answered twice",
      record,
      refs.map((ref, index) => `Re ${ref} sale ${index + 1}`),
    );
    for (const ref of refs)
      check(auditCall(world, record, "pay", ref) === 1, "call lost", `${ref} was not paid once.`);
  },

  clock(world: World, { refs }, record) {
    auditScript(
      "timer",
      record,
      refs.flatMap((ref) => [`Re ${ref}`, `Re ${ref}`, `Over ${ref}`]),
    );
    for (const ref of refs) {
      const [set, silence, timeout] = record.messages.filter(({ text }) => text.includes(` ${ref} `));
      const isOnTime =
        silence.at - set.at >= SILENCE_SECONDS * 1000 && timeout.at - set.at >= TIMEOUT_SECONDS * 1000;
      check(isOnTime, "timer", `A timer of ${ref} fired early.`);
      world.count("timers", 2);
    }
  },

  desk(world: World, { refs }, record) {
    const round = (ref) => ["Re", "Paid", "Helped", "Back"].map((word) => `${word} ${ref}`);
    auditScript("answered twice", record, refs.flatMap(round));
    const events = record.trace.filter(({ type }) => type === "event").length;
    check(events === refs.length, "message repeated", `${refs.length} events were taken as ${events}.`);
    world.count("transfers", refs.length);
  },
};

async function auditViews(world: World, { client }, { messages }) {
  for (const message of client.heard) {
    const stored = messages.find(({ seq }) => seq === message.seq);
    check(
      isSame(stored, message),
      "message lost",
      `A client was given "${message.text}", which is not stored.`,
    );
  }
  for (const { messages: shown, wrongs, isWhole } of await client.views(messages.at(-1).seq)) {
    check(wrongs.length === 0, "transcript", `A tab showed: ${wrongs.join("; ")}`);
    // A tab that was closed has an unbroken stretch of the transcript.
    const isInStretch = ({ seq }) => seq >= shown[0]?.seq && seq <= shown.at(-1)?.seq;
    const expected = isWhole ? messages : messages.filter(isInStretch);
    check(
      isSame(shown, expected),
      "transcript",
      `A tab shows ${shown.length} of ${expected.length} messages, or others.`,
    );
    world.count("tabs compared");
  }
}

/** The last turn's hooks run after its reply. */
function hooksHaveRun({ flow, refs }, trace) {
  const last = trace.filter(({ turn }) => turn === trace.at(-1).turn);
  const hasFailed = last.findLast(({ type }) => type === "error" || type === "model")?.type === "error";
  if (flow !== "agent" || hasFailed) return true;
  const has = (entries, name) => entries.some(({ tool }) => tool === name);
  return has(trace, "greet") && has(trace, "ping") && (!refs.at(-1).endsWith("log") || has(last, "log"));
}

export async function readRecord(world: World, id: string) {
  const path = `/api/conversations/${id}`;
  return {
    trace: await world.pages(`${path}/trace`, "trace"),
    messages: await world.pages(path, "messages"),
  };
}

/** What is stored, against what was sent and what the model and the webhooks saw. */
export function auditRecord(world: World, chat, record) {
  auditInputs(chat, record);
  auditEdition(chat, record);
  AUDITS[chat.flow](world, chat, record);
}

/** Audits a conversation that has just ended, while its tabs are open and the faults go on. */
export async function auditChat(world: World, chat) {
  const look = async () => {
    const record = await readRecord(world, chat.id);
    return hooksHaveRun(chat, record.trace) && record;
  };
  const record = await world.until("call lost", "the last hooks", look, 400);
  // Counted at the end, when the record is audited again.
  auditRecord({ ...world, count() {} }, chat, record);
  await auditViews(world, chat, record);
  chat.messages = record.messages;
}
