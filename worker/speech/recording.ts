import { SAMPLE_RATE, UTTERANCE_SECONDS } from "../../shared/speech.ts";

const BYTES_A_SECOND = SAMPLE_RATE * 2;
/** Providers refuse less than a tenth of a second. */
const SHORTEST_BYTES = BYTES_A_SECOND / 10;
/** How recognisers describe a sound: `[BLANK_AUDIO]`, `(wind)`, `*cough*`. One with a figure is the visitor's. */
const ANNOTATION = /\[[^[\]\d]*\]|\([^()\d]*\)|\*[^*\d]*\*/g;

function wavHeader(bytes: number): Uint8Array {
  const header = new TextEncoder().encode("RIFF....WAVEfmt ....................data....");
  const view = new DataView(header.buffer);
  // The file's size, then: the format's size, PCM in one channel, the rates, 2-byte samples of 16 bits.
  view.setUint32(4, 36 + bytes, true);
  [16, 0x1_0001, SAMPLE_RATE, BYTES_A_SECOND, 0x10_0002].forEach((value, index) =>
    view.setUint32(16 + index * 4, value, true),
  );
  view.setUint32(40, bytes, true);
  return header;
}

/** One utterance as it arrives. It is only ever in memory. */
export class Recording {
  #samples = new Uint8Array(0);
  #bytes = 0;

  add(chunk: ArrayBuffer): void {
    const at = this.#bytes;
    this.#bytes += chunk.byteLength;
    if (this.#isTooLong) return;
    if (this.#bytes > this.#samples.length) {
      const grown = new Uint8Array(Math.min(this.#bytes * 2, UTTERANCE_SECONDS * BYTES_A_SECOND));
      grown.set(this.#samples);
      this.#samples = grown;
    }
    this.#samples.set(new Uint8Array(chunk), at);
  }

  toFile(): File | "too_long" | "no_words" {
    if (this.#isTooLong) return "too_long";
    if (this.#bytes < SHORTEST_BYTES) return "no_words";
    const samples = this.#samples.subarray(0, this.#bytes - (this.#bytes % 2));
    return new File([wavHeader(samples.length), samples], "speech.wav", { type: "audio/wav" });
  }

  get #isTooLong(): boolean {
    return this.#bytes > UTTERANCE_SECONDS * BYTES_A_SECOND;
  }
}

/** The words of a transcript, if it has any. */
export function wordsIn(transcript: string): string | undefined {
  const words = transcript.replace(ANNOTATION, " ").replace(/\s+/g, " ").trim();
  return /[\p{L}\p{N}]/u.test(words) ? words : undefined;
}
