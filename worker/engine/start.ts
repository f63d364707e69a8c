import { LIMITS } from "../../shared/limits.ts";
import type { Refusal } from "../../shared/protocol.ts";
import { addCall } from "./calls.ts";
import type { Program } from "./compile.ts";
import type { EventOf } from "./events.ts";
import { doNext, type Run, trace, updateFacts } from "./run.ts";
import { jsonBytes } from "./size.ts";
import type { Facts, State } from "./state.ts";
import { pick, readVariable, write } from "./variables.ts";

export type Origin = Pick<Facts, "id" | "channel" | "pageUrl" | "preview"> &
  Partial<Pick<Facts, "language" | "user" | "profile">>;

function isLanguageTag(tag: string | undefined): tag is string {
  try {
    return tag !== undefined && Intl.getCanonicalLocales(tag).length === 1;
  } catch {
    return false;
  }
}

/** The state that a `start` event is given to. */
export function initialState({ flow }: Program, origin: Origin): State {
  return {
    seq: 0,
    facts: {
      ...origin,
      language: [origin.language, flow.language].find(isLanguageTag) ?? "en",
      user: origin.user ?? {},
      profile: origin.profile ?? {},
      variables: {},
      trustedUrls: [],
      unknownCalls: [],
      spent: [],
      keptEvents: [],
      ratings: {},
    },
    status: "open",
    main: { node: flow.start, hops: 0, agenda: [], calls: [] },
    avatar: flow.avatar === "none" ? null : flow.avatar === "keep" ? undefined : flow.avatar,
    visit: { id: 0, turns: 0, silences: 0 },
    turn: { entered: [], iterations: 0, held: [] },
    waiting: false,
    backStack: [],
    queue: [],
    offer: [],
    timers: {},
    modelCalls: 0,
    runaways: 0,
    history: { tokens: 0, lastVisitorAt: 0, awaitsReply: false },
    turns: 0,
  };
}

export function start(
  run: Run,
  { variables: given = {}, memory = {}, only }: EventOf<"start">,
): Refusal | undefined {
  const { program, state } = run;
  if (jsonBytes([state.facts.profile, state.facts.user]) > LIMITS.profileBytes) {
    return { code: "too_large", message: `A profile and a user hold ${LIMITS.profileBytes} bytes at most.` };
  }
  const remembered = pick(memory, program.memoryVariables);
  const defaults = [...program.variables].map(
    ([name, variable]) => [name, variable.default ?? null] as const,
  );
  // Memory may have been written under a version whose rules differed.
  const inherited = [...defaults, ...Object.entries(remembered)].flatMap(([name, raw]) => {
    const reading = readVariable(run, name, raw, "program");
    return reading.ok && reading.value !== null ? [[name, reading.value] as const] : [];
  });
  updateFacts(run, { variables: Object.fromEntries(inherited) });
  trace(run, { type: "start", variables: { ...remembered, ...given } });

  for (const [name, value] of Object.entries(given)) {
    const reason = write(run, name, value, "program");
    if (reason) return { code: "invalid_variable", message: `${name}: ${reason}` };
  }
  if (only) addCall(run, { ...only, by: "agent" });
  doNext(run, only ? { do: "close" } : { do: "enter", node: program.flow.start });
  return undefined;
}
