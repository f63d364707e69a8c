import { buffer } from "node:stream/consumers";
import { listen } from "./listen.ts";

const RATE = 8_000;

/** A WAV file of a quiet tone. */
export function tone(ms: number) {
  const samples = Int16Array.from({ length: (RATE * ms) / 1000 }, (_, index) => 2_000 * Math.sin(index / 3));
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(36 + samples.byteLength, 4);
  [16, 0x1_0001, RATE, RATE * 2, 0x10_0002].forEach((value, index) =>
    header.writeUInt32LE(value, 16 + index * 4),
  );
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

/** A sentence that begins with this word sounds for a minute, so that a test can cut into it. */
export const ENDLESS = "Endless";

/**
 * An OpenAI-compatible speech provider that speaks tones and hears what `queue` was given.
 * The model `broken` fails, and `page` answers with HTML. `before` may delay or replace an answer.
 */
export async function startSpeechServer() {
  const transcripts = [];
  const speech = {
    spoken: [],
    heard: [],
    before: undefined,
    queue: (...texts) => transcripts.push(...texts),
    texts: () => speech.spoken.map(({ input }) => input),
    reset() {
      for (const list of [transcripts, speech.spoken, speech.heard]) list.length = 0;
      speech.before = undefined;
    },
  };

  async function answer(path, request) {
    const isSpeech = path === "/v1/audio/speech";
    const fields = isSpeech ? await request.json() : Object.fromEntries(await request.formData());
    (isSpeech ? speech.spoken : speech.heard).push(fields);
    const replaced = await speech.before?.(fields);
    if (replaced instanceof Response) return replaced;
    if (fields.model === "broken") return Response.json({ error: { message: "It broke." } }, { status: 500 });
    if (fields.model === "page")
      return new Response("<p>Sign in", { headers: { "content-type": "text/html" } });
    if (!isSpeech) return Response.json({ text: transcripts.shift() ?? "" });
    return new Response(tone(fields.input.startsWith(ENDLESS) ? 60_000 : 150), {
      headers: { "content-type": "audio/wav" },
    });
  }

  async function relay(incoming, outgoing) {
    const response = await answer(
      incoming.url,
      new Response(await buffer(incoming), { headers: incoming.headers }),
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.bytes());
  }

  const { url, close } = await listen((incoming, outgoing) => {
    relay(incoming, outgoing).catch(() => outgoing.destroy());
  });
  return Object.assign(speech, { close, settings: { PROVIDER_SPEECH_BASE_URL: `${url}/v1` } });
}

/** A flow's `voice` on that provider. */
export const voiceOf = (more = {}) => ({
  tts: [{ provider: "speech", model: "tones", voice: "first" }],
  stt: [{ provider: "speech", model: "ears" }],
  ...more,
});
