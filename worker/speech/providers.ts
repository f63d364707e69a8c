import type { SpeechModel } from "../../shared/flow/voice.ts";
import { primaryTag } from "../../shared/language.ts";
import type { Failure } from "../../shared/trace.ts";
import { readAtMost } from "../bytes.ts";
import type { Settings } from "../env.ts";
import { describeFailure, ModelError } from "../models/failure.ts";
import { type Provider, resolveProvider } from "../models/providers.ts";

/** For one sentence or one utterance. A provider's `IDLE_SECONDS` replaces it. */
const DEADLINE_MS = 15_000;
/** A stored row holds 2 MB. */
const AUDIO_BYTES = 1_900_000;

export type Result<T> = { ok: true; value: T } | { ok: false; error: Failure };

export const isSetUp = (settings: Settings, { provider }: SpeechModel) =>
  resolveProvider(settings, provider).ok;

async function call<T>(
  settings: Settings,
  model: SpeechModel,
  cancel: AbortSignal | undefined,
  request: (provider: Provider, signal: AbortSignal) => Promise<T>,
): Promise<Result<T>> {
  const resolved = resolveProvider(settings, model.provider);
  if (!resolved.ok) return resolved;
  const { provider } = resolved;
  // Not `AbortSignal.timeout`, whose timer would outlive the call and keep the object from hibernating.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), provider.idleMs ?? DEADLINE_MS);
  try {
    const signal = cancel ? AbortSignal.any([cancel, late.signal]) : late.signal;
    return { ok: true, value: await request(provider, signal) };
  } catch (error) {
    const cause = late.signal.aborted
      ? new ModelError("timeout", "The provider did not answer in time.")
      : error;
    return { ok: false, error: describeFailure(cause, provider) };
  } finally {
    clearTimeout(timer);
  }
}

async function readAudio({ headers, body }: Response): Promise<ArrayBuffer> {
  const audio = await readAtMost(body, AUDIO_BYTES);
  if (!audio) {
    throw new ModelError("reply_too_large", "One sentence's audio is over 1.9 MB. Set its format to mp3.");
  }
  if (audio.length === 0 || /json|html/.test(headers.get("Content-Type") ?? "")) {
    throw new ModelError("bad_reply", "The provider sent no audio.");
  }
  return audio.buffer as ArrayBuffer;
}

/** An audio file of the text. Never rejects. */
export function synthesize(settings: Settings, model: SpeechModel, input: string, cancel?: AbortSignal) {
  // Through `post`, because the SDK's types insist on names that a server with one voice does not need.
  const body = { input, model: model.model, voice: model.voice, response_format: model.format };
  return call(settings, model, cancel, async ({ client }, signal) =>
    readAudio(await client.post("/audio/speech", { body, signal, headers: { Accept: "*/*" } }).asResponse()),
  );
}

/** The words in a WAV file. Never rejects. */
export function transcribe(settings: Settings, choice: SpeechModel, file: File, phrases: readonly string[]) {
  return call(settings, choice, undefined, async ({ client, isOpenAi }, signal) => {
    const model = choice.model ?? (isOpenAi ? "gpt-transcribe" : "whisper-1");
    const language = choice.language && primaryTag(choice.language);
    const keywords = phrases.length > 0 ? [...phrases] : undefined;
    const hints = model.startsWith("gpt-transcribe")
      ? { languages: language ? [language] : undefined, keywords }
      : { language, prompt: keywords?.join(", ") };
    const reply: unknown = await client.audio.transcriptions.create({ file, model, ...hints }, { signal });
    const { text } = Object(reply) as { text?: unknown };
    if (typeof text === "string") return text;
    throw new ModelError("bad_reply", "The provider sent no JSON with a text.");
  });
}
