import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "../support/model-server.ts";
import { randomFor } from "./random.ts";

/** A visitor's message is one word: its conversation, its turn, and what the model should do. */
export const REF = /\bc\d+t\d+[a-z]*\b/;

/** The prompt for a retry quotes the message once more. */
const RETRY_CUE = /last message was:\]\s+\w+/;

const MODEL_FAULTS = { none: 92, status: 2, cut: 2, error: 2, stall: 2 };
const WEBHOOK_FAULTS = { none: 85, status: 3, reset: 3, cut: 3, garbled: 3, stall: 3 };

const pause = (ms: number) => ({ pass: () => sleep(ms) });

function cutOff() {
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(new TextEncoder().encode('{"ok":')),
    pull: (controller) => sleep(10).then(() => controller.error(new Error("Cut off."))),
  });
  return new Response(body);
}

const WEBHOOK_ANSWERS = {
  none: () => Response.json({ ok: true }),
  status: () => new Response(null, { status: 500 }),
  reset: () => Promise.reject(new Error("Reset.")),
  cut: cutOff,
  garbled: () => new Response('{"ok":', { headers: { "Content-Type": "application/json" } }),
  stall: () => new Promise(() => {}),
};

/** The model and the webhooks. They fail as the seed says, and keep their own record of what they were sent. */
export async function startUpstream(seed: number, count: (what: string) => void) {
  const server = await startModelServer();
  /** For each message: the model's calls, and the texts that it wrote. */
  const asked = new Map<string, { earlier: string[]; text?: string; fault: string }[]>();
  /** For each webhook and reference: the deliveries. */
  const received = new Map<string, { key: string; fault: string }[]>();
  /** Each request for a person that the inbox announced and heard acknowledged. */
  const announced = new Set<string>();
  const refusedOnce = new Set<string>();

  function note<T>(record: Map<string, T[]>, key: string, entry: T) {
    record.set(key, [...(record.get(key) ?? []), entry]);
  }

  server.respond(({ system, messages }) => {
    // The scripted model would otherwise keep every prompt of the run.
    server.requests.length = 0;
    const refs = messages.flatMap(
      ({ role, text }) => (role === "user" && text.replace(RETRY_CUE, "").match(new RegExp(REF, "g"))) || [],
    );
    const ref = refs.at(-1);
    const attempt = asked.get(ref)?.length ?? 0;
    const random = randomFor(seed, "model", ref, attempt);
    const call = { earlier: refs.slice(0, -1), text: undefined, fault: random.weighted(MODEL_FAULTS) };
    const override = upstream.override?.(ref);
    if (override) call.fault = "none";
    note(asked, ref, call);
    if (call.fault !== "none") count(`model: ${call.fault}`);
    if (call.fault === "status") return { status: random.pick([429, 500, 503]) };

    const turn = messages.slice(
      messages.findLastIndex(({ role, text }) => role === "user" && REF.test(text)),
    );
    const results = turn.filter(({ role }) => role === "tool").map(({ text }) => text);
    // Like a real model, it asks again for a payment that failed with no plain refusal.
    const insists =
      ref.endsWith("pay") && results.length === 1 && /outcome_unknown|bad_response/.test(results[0]);
    const tool = /pay|save/.exec(ref)?.[0];
    const end = call.fault === "none" ? "stop" : call.fault;
    if (tool && (results.length === 0 || insists)) return { calls: [{ name: tool, args: { ref } }], end };

    const words = Array.from({ length: random.between(1, 4) }, () => ` try${attempt}`);
    const chunks = [`Re ${ref}`, ...words, ` ${/\bed\d+/.exec(system)[0]}`];
    if (end !== "stop") chunks.pop();
    call.text = chunks.join("");
    // A reply that the visitor will stop is slow enough for that to come first, most of the time.
    const longestMs = ref.endsWith("stop") ? 200 : 40;
    const text = chunks.flatMap((chunk) => [pause(random.between(0, longestMs)), chunk]);
    return override?.(chunks) ?? { text, end };
  });

  for (const name of ["pay", "save", "log", "greet", "ping"]) {
    server.route(`/${name}`, async (request) => {
      const { ref } = request.body
        ? await request.json()
        : Object.fromEntries(new URL(request.url).searchParams);
      const subject = `${name} ${ref}`;
      const random = randomFor(seed, subject, received.get(subject)?.length ?? 0);
      const fault = random.weighted(WEBHOOK_FAULTS);
      note(received, subject, { key: request.headers.get("Idempotency-Key"), fault });
      count("webhook calls");
      if (fault !== "none") count(`webhook: ${fault}`);
      await sleep(random.between(0, 150));
      return WEBHOOK_ANSWERS[fault]();
    });
  }

  // Only a first attempt fails, since later ones are minutes apart.
  server.route("/inbox", async (request) => {
    const { data } = await request.json();
    const subject = `${data.id} ${data.turns}`;
    const fault = randomFor(seed, subject).weighted({ none: 8, status: 1, reset: 1 });
    if (fault !== "none" && !refusedOnce.has(subject)) {
      refusedOnce.add(subject);
      return WEBHOOK_ANSWERS[fault]();
    }
    announced.add(subject);
    return WEBHOOK_ANSWERS.none();
  });

  const upstream = {
    url: server.url,
    settings: {
      ...server.settings,
      OPENAI_IDLE_SECONDS: "3",
      WEBHOOK_URL: `${server.url}/inbox`,
      WEBHOOK_SECRET: "a secret for the chaos run",
    },
    modelCalls: (ref: string) => asked.get(ref) ?? [],
    deliveries: (name: string, ref: string) => received.get(`${name} ${ref}`) ?? [],
    announced,
    /** May give a function that makes a call's answer from its chunks, in place of the seed's. */
    override: undefined,
    close: () => server.close(),
  };
  return upstream;
}
