// Times voice in Chromium against the real Worker, with providers that answer at once.
// Run: node test/bench/voice.ts
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "../support/browser.ts";
import { MICROPHONE } from "../support/microphone.ts";
import { startModelServer } from "../support/model-server.ts";
import { startServer } from "../support/server.ts";
import { ENDLESS, startSpeechServer, tone, voiceOf } from "../support/speech-server.ts";
import { quantile } from "./figures.ts";

const RUNS = 15;
const END_OF_TURN_MS = 700;
/** The length of the recording. */
const UTTERANCE_MS = 990;

const lines = Array.from({ length: RUNS }, (_, run) => [
  `line${run}`,
  {
    type: "say",
    message: `Line ${run} is scripted.`,
    wait: true,
    edges: [{ to: run + 1 < RUNS ? `line${run + 1}` : "help" }],
  },
]);
const flow = {
  name: "Voice",
  start: "hello",
  voice: voiceOf({ endOfTurnSilenceMs: END_OF_TURN_MS }),
  access: { limits: { messagesPerMinute: 1_000 } },
  nodes: {
    hello: { type: "say", message: "Hello.", wait: true, edges: [{ to: "line0" }] },
    ...Object.fromEntries(lines),
    help: { type: "agent", instructions: "Help.", firstResponse: `${ENDLESS} greeting.` },
  },
};

/** Runs in the page. It notes when the visitor's turn is sent off, and when a message's text arrives. */
function watchSocket() {
  const send = Reflect.get(WebSocket.prototype, "send");
  WebSocket.prototype.send = function (data) {
    if (data.includes?.('"talked"')) window.talkedAt = performance.now();
    this.watched ??= !this.addEventListener("message", (event) => {
      if (event.data.includes?.('"role":"agent"')) window.textAt = performance.now();
      if (event.data.includes?.('"welcome"')) window.conversation = JSON.parse(event.data).conversation;
    });
    send.call(this, data);
  };
}

const [model, speech] = await Promise.all([startModelServer(), startSpeechServer()]);
const server = await startServer({ settings: { ...model.settings, ...speech.settings } });
const browser = await launchBrowser();

/** The same three calls with no Turnpike between them. */
async function providersAlone() {
  const { PROVIDER_SPEECH_BASE_URL: base } = speech.settings;
  const post = async (url, body) => (await fetch(url, { method: "POST", body })).arrayBuffer();
  const form = new FormData();
  form.set("file", new File([tone(4_000)], "speech.wav"));
  model.queue("Yes.");
  const startedAt = performance.now();
  await post(`${base}/audio/transcriptions`, form);
  await post(`${model.url}/chat/completions`, JSON.stringify({ messages: [], stream: true }));
  await post(`${base}/audio/speech`, JSON.stringify({ input: "Yes." }));
  return performance.now() - startedAt;
}

async function measure() {
  await server.putFlow("voice", flow);
  while ((await server.api("GET", "/api/flows/voice/speech")).body.pending) await sleep(50);
  const page = await browser.newPage({ reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(`${MICROPHONE} (${watchSocket.toString()})();`);
  await page.goto(`${server.url}/chat/voice`);
  await page.getByRole("button", { name: "Talk" }).click();
  await page.getByText("Listening").waitFor();
  const sound = async (index) =>
    (await page.waitForFunction((at) => sounds[at], index, { polling: 200 })).jsonValue();
  const count = () => page.evaluate(() => sounds.length);
  const samples = {
    scripted: [],
    text: [],
    bargeIn: [],
    endOfTurn: [],
    firstSound: [],
    providers: [],
    added: [],
  };

  for (let run = 0; run <= RUNS; run++) {
    await page.getByText("Listening").waitFor();
    const next = await count();
    await page.evaluate(() => Turnpike("send", "Next"));
    const { startedAt } = await sound(next);
    // The Worker's clock and the page's are this machine's.
    const { zero, textAt, conversation } = await page.evaluate(() => ({
      zero: Date.now() - performance.now(),
      textAt,
      conversation,
    }));
    const { trace } = (await server.api("GET", `/api/conversations/${conversation}/trace`)).body;
    const enteredAt = trace.findLast(({ type }) => type === "enter").at - zero;
    samples.scripted.push(startedAt - enteredAt);
    samples.text.push(textAt - enteredAt);
  }

  for (let run = 0; run < RUNS; run++) {
    const playing = (await count()) - 1;
    const providers = await providersAlone();
    speech.queue("Where is my order?");
    model.queue({ text: ["On its way. ", `${ENDLESS} details.`] });
    const spokeAt = await page.evaluate(() => utter());
    await sound(playing + 2);
    const { sounds, talkedAt } = await page.evaluate(() => ({ sounds, talkedAt }));
    samples.bargeIn.push(sounds[playing].stoppedAt - spokeAt);
    samples.endOfTurn.push(talkedAt - (spokeAt + UTTERANCE_MS + END_OF_TURN_MS));
    samples.firstSound.push(sounds[playing + 1].startedAt - talkedAt);
    samples.providers.push(providers);
    samples.added.push(samples.endOfTurn[run] + samples.firstSound[run] - providers);
  }
  return samples;
}

function row(samples, target) {
  const at = (share) => Math.round(quantile(samples, share));
  return { "median ms": at(0.5), "90th ms": at(0.9), ...(target && { "target ms": target }) };
}

try {
  const samples = await measure();
  console.table({
    "node entered to scripted audio": row(samples.scripted, 50),
    "  to its text alone": row(samples.text),
    "first syllable to silence": row(samples.bargeIn, 200),
    "end of turn to first sound, less the providers": row(samples.added, 100),
    "  noticing that the pause is over": row(samples.endOfTurn),
    "  from there to the first sound": row(samples.firstSound),
    "  the providers alone": row(samples.providers),
  });
} finally {
  await Promise.all([browser.close(), server.stop(), model.close(), speech.close()]);
}
