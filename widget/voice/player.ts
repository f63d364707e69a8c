import type { Speech } from "../../shared/protocol.ts";
import { browserSound, recordedSound, type Sound } from "./sounds.ts";

export interface PlayerEvents {
  onChange(): void;
  /** Nothing is left to play, up to the end of this message. */
  onPlayed(message: string): void;
  onFailure(): void;
}

interface Sentence {
  speech: Speech;
  /** Null if it cannot be heard; unset while it is decoded. */
  sound?: Sound | null;
}

/** Plays sentences in order, and knows how far it has got. A string in its queue is the end of that message. */
export function createPlayer(audio: AudioContext, events: PlayerEvents) {
  let queue: (Sentence | string)[] = [];
  /** The sentence that began last, until its message ends. */
  let latest: Sentence | undefined;
  let isSounding = false;
  let isHeld = true;
  let quietSince = 0;
  let timer: number | undefined;
  /** Where the last sentence that was heard out ends. */
  let reached: { message?: string; offset?: number } = {};

  function advance() {
    clearTimeout(timer);
    while (!isHeld && !isSounding) {
      const [next] = queue;
      if (typeof next === "string") {
        queue.shift();
        latest = undefined;
        reached = { message: next, offset: Number.MAX_SAFE_INTEGER };
        if (queue.length === 0) events.onPlayed(next);
      } else if (next?.sound === null) finish(next, false);
      else {
        if (next?.sound) begin(next, next.sound);
        break;
      }
    }
    events.onChange();
  }

  function begin(sentence: Sentence, sound: Sound) {
    const wait = sentence === latest ? 0 : quietSince + sentence.speech.pauseMs - performance.now();
    if (wait > 0) return void (timer = setTimeout(advance, wait));
    latest = sentence;
    isSounding = true;
    sound.play((isHeard) => {
      if (queue[0] !== sentence) return;
      finish(sentence, isHeard);
      advance();
    });
  }

  function finish({ speech: { message, offset, text } }: Sentence, isHeard: boolean) {
    queue.shift();
    isSounding = false;
    quietSince = performance.now();
    reached = { message, offset: offset + text.length };
    if (!isHeard) events.onFailure();
  }

  function silence() {
    if (isSounding) latest?.sound?.stop();
    isSounding = false;
    quietSince = performance.now();
  }

  return {
    /** The sentence that is playing, has just played, or is next. */
    current: (): Speech | undefined => (latest ?? queue.find((each) => typeof each !== "string"))?.speech,
    caption: () => latest?.speech.text,

    add(speech: Speech, file: ArrayBuffer | undefined) {
      const sentence: Sentence = { speech };
      queue.push(sentence);
      if (speech.source === "audio" && file) {
        void audio
          .decodeAudioData(file)
          .then(
            (buffer) => recordedSound(audio, buffer, speech),
            () => null,
          )
          .then((sound) => {
            sentence.sound = sound;
            advance();
          });
      } else sentence.sound = speech.source === "browser" ? browserSound(speech) : null;
      advance();
    },

    endMessage(message: string) {
      queue.push(message);
      advance();
    },

    /** While it is held, it is silent and keeps its place. */
    hold(next: boolean) {
      if (next === isHeld) return;
      isHeld = next;
      silence();
      advance();
    },

    /** The visitor has had their turn, so a pause counts from now. */
    noteTurn: () => void (quietSince = performance.now()),

    /** Drops everything, and gives how far the visitor had heard. */
    clear() {
      silence();
      const cut = latest === queue[0] ? latest : undefined;
      const position = cut?.sound
        ? { message: cut.speech.message, offset: cut.speech.offset + cut.sound.heard() }
        : reached;
      queue = [];
      latest = undefined;
      reached = {};
      advance();
      return position;
    },
  };
}
